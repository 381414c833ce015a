import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { diffLines } from '../../../shared/line-diff.ts'
import { mergeLines, type Merged } from './lines.ts'
import { mergeText, splitText } from './text.ts'

/** The merged text, with each conflict as «mine|theirs». */
function merge(base: string | undefined, mine: string, theirs: string, path = 'SKILL.md'): string {
  const [old, own, latest] = [base, mine, theirs].map((text) =>
    text === undefined ? undefined : splitText(Buffer.from(text)),
  )
  if (!own || !latest) throw new Error('Not text')
  const { segments, toBytes } = mergeText(path, old, own, latest)
  const lines = segments.flatMap((one) =>
    'lines' in one ? one.lines : `«${one.mine.join('/')}|${one.theirs.join('/')}»`,
  )
  return toBytes(lines).toString()
}

const side = (merged: Merged, which: 'mine' | 'theirs') =>
  merged.flatMap((one) => ('lines' in one ? one.lines : one[which]))
const lines = fc.array(fc.constantFrom('a', 'b', 'c', 'd', 'e', ''), { maxLength: 12 })

describe('lines', () => {
  test.each([
    ['apart', 'a\nb\nc\n', 'A\nb\nc\n', 'a\nb\nC\n', 'A\nb\nC\n'],
    ['the same on both sides', 'a\nb\n', 'A\nb\n', 'A\nb\nc\n', 'A\nb\nc\n'],
    ['on one line', 'a\nb\nc\n', 'a\nM\nc\n', 'a\nT\nc\n', 'a\n«M|T»\nc\n'],
    ['an edit against a deletion', 'a\nb\nc\n', 'a\nM\nc\n', 'a\nc\n', 'a\n«M|»\nc\n'],
    ['both at the end', 'a\n', 'a\nM\n', 'a\nT\n', 'a\n«M|T»\n'],
    ['a lost final newline', 'a\nb\nc\n', 'A\nb\nc', 'a\nb\nc\nd\n', 'A\nb\nc\nd'],
    ['CRLF and a BOM', 'a\nb\nc\n', '\uFEFFA\r\nb\r\nc\r\n', 'a\nb\nC\n', '\uFEFFA\r\nb\r\nC\r\n'],
    ['without a base', undefined, 'a\nM\nc\n', 'a\nc\nT\n', 'a\n«M|»\nc\n«|T»\n'],
  ])('changes %s', (_, base, mine, theirs, expected) => {
    expect(merge(base, mine, theirs)).toBe(expected)
  })

  test('a diff turns one text into the other', async () => {
    await fc.assert(
      fc.property(lines, lines, (a, b) => {
        const patched = [...a]
        for (const { aStart, aEnd, bStart, bEnd } of diffLines(a, b).toReversed())
          patched.splice(aStart, aEnd - aStart, ...b.slice(bStart, bEnd))
        expect(patched).toEqual(b)
      }),
      { seed: 3, numRuns: 2000 },
    )
  })

  test('a diff too tangled to search is still right', () => {
    const a = Array.from({ length: 4000 }, (_, n) => String(n))
    expect(diffLines(['top', ...a, 'end'], ['top', ...a.toReversed(), 'end'])).toEqual([
      { aStart: 1, aEnd: 4001, bStart: 1, bEnd: 4001 },
    ])
  })

  test('a one-sided change is taken, and neither side loses a line that only it has', async () => {
    await fc.assert(
      fc.property(lines, lines, lines, fc.nat(), (base, mine, theirs, at) => {
        expect(mergeLines(base, mine, base)).toEqual(mine.length > 0 ? [{ lines: mine }] : [])
        expect(side(mergeLines(base, base, theirs), 'mine')).toEqual(theirs)
        const merged = mergeLines(
          base,
          mine.toSpliced(at % 12, 0, 'M'),
          theirs.toSpliced(at % 7, 0, 'T'),
        )
        expect(side(merged, 'mine').filter((line) => line === 'M')).toHaveLength(1)
        expect(side(merged, 'theirs').filter((line) => line === 'T')).toHaveLength(1)
      }),
      { seed: 3, numRuns: 2000 },
    )
  })
})

describe('frontmatter', () => {
  const fenced = (yaml: string) => `---\n${yaml}\n---\nBody\n`
  test.each([
    ['neighbouring keys', 'a: 1\nb: 1', 'a: 2\nb: 1', 'a: 1\nb: 2', 'a: 2\nb: 2'],
    ['keys added at one place', 'a: 1', 'a: 1\nm: 1', 'a: 1\nt: 1', 'a: 1\nt: 1\nm: 1'],
    ['a key deleted beside an edit', 'a: 1\nb: 1', 'b: 1', 'a: 1\nb: 2', 'b: 2'],
    ['reordered keys', 'a: 1\nb: 1', 'b: 1\na: 1', 'a: 2\nb: 1', 'b: 1\na: 2'],
    [
      'nested keys',
      'm:\n  h:\n    a: 1\n    b: 1',
      'm:\n  h:\n    a: 2\n    b: 1',
      'm:\n  h:\n    a: 1\n    b: 2',
      'm:\n  h:\n    a: 2\n    b: 2',
    ],
    ['a new value against new quotes', 'd: one\n  two', 'd: mine', 'd: "one two"', 'd: mine'],
    ['new quotes against a new value', 'd: one', "d: 'one'", 'd: theirs', 'd: theirs'],
    ['numbers that are equal, and not the same', 'v: 1.1', 'v: 1.10', 'v: 1.2', '«v: 1.10|v: 1.2»'],
    ['one key', 'a: 1\nb: 1', 'a: 2\nb: 1', 'a: 3\nb: 2', '«a: 2|a: 3»\nb: 2'],
    [
      'one key added in two places',
      'a: 1\nb: 1',
      'x: 1\na: 1\nb: 1',
      'a: 1\nb: 1\nx: 2',
      '«x: 1|x: 2»\na: 1\nb: 1',
    ],
    ['a comment against a new value', 'a: 1', 'a: 1 # why', 'a: 2', '«a: 1 # why|a: 2»'],
    ['an anchor dropped and used', 'a: &x 1', 'a: &x 1\nb: *x', 'a: 2', '«a: &x 1/b: *x|a: 2»'],
  ])('%s', (_, base, mine, theirs, expected) => {
    expect(merge(fenced(base), fenced(mine), fenced(theirs))).toBe(fenced(expected))
  })
})
