import { describe, expect, test } from 'vitest'
import { HIDDEN_RULES } from './hidden.ts'
import { RULES } from './rules/index.ts'
import { scanFiles } from './scan.ts'

const rulesIn = (text: string) =>
  scanFiles([{ path: 'SKILL.md', data: Buffer.from(`# Title\n\n${text}\n`) }]).findings.map(
    ({ rule }) => rule,
  )

describe.each([...RULES, ...HIDDEN_RULES])('$id', ({ id, matches, misses }) => {
  test('has cases of both kinds', () => {
    expect(Math.min(matches.length, misses.length)).toBeGreaterThan(0)
  })
  test.each(matches)('matches %j', (text) => expect(rulesIn(text)).toContain(id))
  test.each(misses)('misses %j', (text) => expect(rulesIn(text)).not.toContain(id))
})
