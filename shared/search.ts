/** A test for texts that hold every word of the query, in any order and case. */
export function matcherFor(query: string): (...texts: string[]) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean)
  return (...texts) => {
    if (words.length === 0) return true
    const haystack = texts.join('\n').toLowerCase()
    return words.every((word) => haystack.includes(word))
  }
}

/** Skills that match by name come first. */
export function searchSkills<T extends { name: string; description: string }>(
  skills: readonly T[],
  query: string,
  alsoIn: (skill: T) => string = () => '',
): T[] {
  const matches = matcherFor(query)
  const found = skills.filter((skill) => matches(skill.name, skill.description, alsoIn(skill)))
  return [
    ...found.filter(({ name }) => matches(name)),
    ...found.filter(({ name }) => !matches(name)),
  ]
}
