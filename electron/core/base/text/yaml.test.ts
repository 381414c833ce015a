import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseAnyMapping, parseMapping, parseSimpleMapping, yamlText } from './yaml.ts'

const PIECES = [
  ...'ab Z1.:#-"\'\\[]{}&*!|>%@,?\t~é'.split(''),
  'yes',
  'No',
  'true',
  'null',
  'e5',
  ': ',
  ' #',
]
const awkward = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 6 })

test('the quick reader agrees with the full parser wherever it answers', async () => {
  let answered = 0
  const line = fc
    .tuple(fc.constantFrom('name', 'on', 'a-b', 'y'), awkward)
    .map(([key, value]) => `${key}: ${value}\n`)
  await fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 2 }), (lines) => {
      const quick = parseSimpleMapping(lines.join(''))
      if (!quick) return
      answered += 1
      expect(quick).toEqual(parseAnyMapping(lines.join('')))
    }),
    { seed: 1, numRuns: 20_000 },
  )
  expect(answered).toBeGreaterThan(500)
})

test('any text reads back as it was written', async () => {
  await fc.assert(
    fc.property(fc.oneof(awkward, fc.string({ unit: 'binary' })), (text) => {
      expect(parseMapping(`key: ${yamlText(text)}\n`)).toEqual({ key: text })
    }),
    { seed: 1, numRuns: 2000 },
  )
})
