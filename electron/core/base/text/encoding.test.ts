import { expect, test } from 'vitest'
import { decodeText, encodeText, encodingOf } from './encoding.ts'

test.each(['utf-8', 'utf-8-bom', 'utf-16le', 'utf-16be'] as const)(
  'a file saved as %s reads like the clean one, and can be saved alike',
  (encoding) => {
    const text = 'name: Café 🎒\r\n'
    const data = encodeText(text, encoding)
    expect([decodeText(data), encodingOf(data)]).toEqual([text, encoding])
  },
)

test('a file with a stray byte still opens, and is not offered for editing', () => {
  const data = Buffer.from('# caf\u00E9\nKEY=value\n', 'latin1')
  expect([decodeText(data), encodingOf(data)]).toEqual(['# caf\uFFFD\nKEY=value\n', undefined])
})
