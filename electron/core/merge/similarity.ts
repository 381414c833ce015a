import { PERSONA_HEADING } from '../hermes/rules.ts'
import { splitFrontmatter, splitText } from './text.ts'

/** git's threshold for a rename. */
const ALIKE = 0.5

/** The lines that make a text what it is: not its frontmatter, nor an agent's generated header. */
export function significantLines(data: Buffer | undefined): ReadonlySet<string> {
  const lines = splitText(data)?.lines ?? []
  const body = splitFrontmatter(lines)?.body ?? lines
  const own = body.slice(body.indexOf(PERSONA_HEADING) + 1)
  return new Set(own.map((line) => line.trim()).filter(Boolean))
}

/** From 0 to 1: the share of their text that two files have in common. */
function similarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const weight = (lines: ReadonlySet<string>): number =>
    lines.values().reduce((sum, line) => sum + line.length, 0)
  return (2 * weight(a.intersection(b))) / (weight(a) + weight(b) || 1)
}

export function areAlike(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  return similarity(a, b) >= ALIKE
}

/** The candidate that is most like the original, if any is enough like it. */
export function mostAlike<T>(
  original: ReadonlySet<string>,
  candidates: Iterable<T>,
  essence: (candidate: T) => ReadonlySet<string>,
): T | undefined {
  return [...candidates]
    .map((candidate) => ({ candidate, score: similarity(original, essence(candidate)) }))
    .filter(({ score }) => score >= ALIKE)
    .toSorted((a, b) => b.score - a.score)[0]?.candidate
}
