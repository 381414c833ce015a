import { diffLines, type Hunk } from '../../shared/line-diff.ts'

/** Past this, a hunk is marked whole. */
const MAX_REFINED_LENGTH = 20_000
/** Below this share of common text, marks on single words would be noise. */
const MIN_COMMON = 0.3

/** Character ranges that differ: found by lines, as a merge finds them, then narrowed to words. */
export function changedRanges(a: string, b: string): Hunk[] {
  return rangesBy(/[^\n]*\n|[^\n]+/g, a, b).flatMap((lines) => {
    const [old, latest] = [a.slice(lines.aStart, lines.aEnd), b.slice(lines.bStart, lines.bEnd)]
    if (!old || !latest || old.length + latest.length > MAX_REFINED_LENGTH) return [lines]
    const words = joinOverSpaces(rangesBy(/[\p{sc=Han}]|[\p{L}\p{N}_]+|[^]/gu, old, latest), old)
    const removed = words.reduce((sum, { aStart, aEnd }) => sum + aEnd - aStart, 0)
    if (old.length - removed < MIN_COMMON * Math.min(old.length, latest.length)) return [lines]
    return words.map((word) => ({
      aStart: lines.aStart + word.aStart,
      aEnd: lines.aStart + word.aEnd,
      bStart: lines.bStart + word.bStart,
      bEnd: lines.bStart + word.bEnd,
    }))
  })
}

function rangesBy(token: RegExp, a: string, b: string): Hunk[] {
  const [left, right] = [a.match(token) ?? [], b.match(token) ?? []]
  const [inA, inB] = [offsetsOf(left), offsetsOf(right)]
  return diffLines(left, right).map(({ aStart, aEnd, bStart, bEnd }) => ({
    aStart: inA[aStart] ?? 0,
    aEnd: inA[aEnd] ?? 0,
    bStart: inB[bStart] ?? 0,
    bEnd: inB[bEnd] ?? 0,
  }))
}

function offsetsOf(tokens: readonly string[]): number[] {
  let offset = 0
  return [0, ...tokens.map(({ length }) => (offset += length))]
}

function joinOverSpaces(ranges: readonly Hunk[], a: string): Hunk[] {
  const joined: Hunk[] = []
  for (const range of ranges) {
    const last = joined.at(-1)
    if (last && /^ +$/.test(a.slice(last.aEnd, range.aStart)))
      joined[joined.length - 1] = { ...last, aEnd: range.aEnd, bEnd: range.bEnd }
    else joined.push(range)
  }
  return joined
}
