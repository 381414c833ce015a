import { diffArrays } from 'diff'

/** Lines `aStart` up to `aEnd` of the old text became `bStart` up to `bEnd` of the new. */
export interface Hunk {
  readonly aStart: number
  readonly aEnd: number
  readonly bStart: number
  readonly bEnd: number
}

/** The search is quadratic in this. Past it, all between the common start and end is one hunk. */
const MAX_EDITS = 2500

export function diffLines(a: readonly string[], b: readonly string[]): Hunk[] {
  const hunks: Hunk[] = []
  let [aStart, bStart] = [0, 0]
  const matches = commonLines(a, b) ?? commonEnds(a, b)
  for (const [aEnd, bEnd] of [...matches, [a.length, b.length] as const]) {
    if (aEnd > aStart || bEnd > bStart) hunks.push({ aStart, aEnd, bStart, bEnd })
    ;[aStart, bStart] = [aEnd + 1, bEnd + 1]
  }
  return hunks
}

type Match = readonly [inA: number, inB: number]

function commonLines(a: readonly string[], b: readonly string[]): Match[] | undefined {
  // A line that only one side has cannot match. Leaving those out keeps a rewrite cheap.
  const [left, right] = [sharedWith(a, b), sharedWith(b, a)]
  const parts = diffArrays(left.lines, right.lines, { maxEditLength: MAX_EDITS })
  if (!parts) return undefined
  const matches: Match[] = []
  let [i, j] = [0, 0]
  for (const { added, removed, count } of parts) {
    const common = added || removed ? 0 : count
    for (let step = 0; step < common; step += 1)
      matches.push([left.positions[i + step] ?? 0, right.positions[j + step] ?? 0])
    if (!added) i += count
    if (!removed) j += count
  }
  return matches
}

function sharedWith(
  lines: readonly string[],
  other: readonly string[],
): { lines: string[]; positions: number[] } {
  const known = new Set(other)
  const positions = lines.flatMap((line, index) => (known.has(line) ? [index] : []))
  return { lines: lines.filter((line) => known.has(line)), positions }
}

function commonEnds(a: readonly string[], b: readonly string[]): Match[] {
  const { head, tail } = equalEnds(a, b)
  return [
    ...Array.from({ length: head }, (_, n): Match => [n, n]),
    ...Array.from({ length: tail }, (_, n): Match => [a.length - tail + n, b.length - tail + n]),
  ]
}

/** How many lines two texts share at their start, and then at their end. */
export function equalEnds(
  a: readonly string[],
  b: readonly string[],
): { head: number; tail: number } {
  const most = Math.min(a.length, b.length)
  let [head, tail] = [0, 0]
  while (head < most && a[head] === b[head]) head += 1
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail += 1
  return { head, tail }
}
