// Skills made up for the benchmarks, the same in every run.
import { skill, type Files } from '../testing/files.ts'

/** Numbers from 0 up to 1, by the Park–Miller generator. */
export function seededRandom(seed: number): () => number {
  let state = seed
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647
}

const WORDS =
  'check the build before each release and write down what failed so that a reader can try it again with fewer steps'.split(
    ' ',
  )

/** Markdown in which every third line is blank, as that is what makes a line diff slow. */
export function prose(lines: number, random: () => number): string[] {
  const word = (): string => WORDS[Math.floor(random() * WORDS.length)] ?? ''
  return Array.from({ length: lines }, (_, index) => {
    if (index % 3 === 2) return ''
    return `${index % 30 === 0 ? '## ' : ''}${Array.from({ length: 12 }, word).join(' ')}`
  })
}

/** Each has a SKILL.md of about 4 KB, and every second one a reference file and a script too. */
export function syntheticSkills(amount: number): Files {
  const random = seededRandom(1)
  const files: Files = {}
  for (let number = 0; number < amount; number += 1) {
    const folder = `skills/skill-${number}`
    files[`${folder}/SKILL.md`] = skill(`skill-${number}`, `${prose(90, random).join('\n')}\n`)
    if (number % 2 > 0) continue
    files[`${folder}/references/notes.md`] = `${prose(90, random).join('\n')}\n`
    files[`${folder}/scripts/run.sh`] = { executable: `echo ${number}\n` }
  }
  return files
}
