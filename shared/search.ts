/** A test for texts that hold every word of the query, in any order and case. */
export function matcherFor(query: string): (...texts: string[]) => boolean {
  const words = wordsOf(query)
  return (...texts) => {
    if (words.length === 0) return true
    const haystack = texts.join('\n').toLowerCase()
    return words.every((word) => haystack.includes(word))
  }
}

interface Described {
  readonly name: string
  readonly description: string
}

/** Prepares a list for many searches. Skills that match by name come first. */
export function skillSearcher<T extends Described>(
  skills: readonly T[],
  alsoIn: (skill: T) => string = () => '',
): (query: string) => readonly T[] {
  let prepared: { skill: T; name: string; text: string }[] | undefined
  return (query) => {
    const words = wordsOf(query)
    if (words.length === 0) return skills
    prepared ??= skills.map((skill) => ({
      skill,
      name: skill.name.toLowerCase(),
      text: `${skill.name}\n${skill.description}\n${alsoIn(skill)}`.toLowerCase(),
    }))
    const [byName, others]: [T[], T[]] = [[], []]
    for (const { skill, name, text } of prepared) {
      if (words.every((word) => name.includes(word))) byName.push(skill)
      else if (words.every((word) => text.includes(word))) others.push(skill)
    }
    return [...byName, ...others]
  }
}

export function searchSkills<T extends Described>(
  skills: readonly T[],
  query: string,
  alsoIn?: (skill: T) => string,
): readonly T[] {
  return skillSearcher(skills, alsoIn)(query)
}

function wordsOf(query: string): string[] {
  return query.toLowerCase().split(/\s+/).filter(Boolean)
}
