import { isUtf8 } from 'node:buffer'
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js'

export type Encoding = 'utf-8' | 'utf-8-bom' | 'utf-16le' | 'utf-16be'

/** The one way from bytes to text, as browsers do it: UTF-8, unless a byte order mark says UTF-16. */
export function decodeText(data: Buffer): string {
  return legacyHookDecode(data)
}

/** How a file was saved, so that an edit can save it alike. Undefined if decoding it loses bytes. */
export function encodingOf(data: Buffer): Encoding | undefined {
  const marked = getBOMEncoding(data)
  if (marked && marked !== 'utf-8') return marked
  if (!isUtf8Text(data)) return undefined
  return marked ? 'utf-8-bom' : 'utf-8'
}

export function encodeText(text: string, encoding: Encoding): Buffer {
  if (encoding === 'utf-8') return Buffer.from(text)
  const data = Buffer.from(`\uFEFF${text}`, encoding === 'utf-8-bom' ? 'utf8' : 'utf16le')
  return encoding === 'utf-16be' ? data.swap16() : data
}

export function isText(data: Buffer): boolean {
  return encodingOf(data) !== undefined
}

/** The only text that Hermes reads. */
export function isUtf8Text(data: Buffer): boolean {
  return isUtf8(data) && !data.includes(0)
}

export function lineEndOf(text: string): string {
  return text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n'
}

/** A copy, since a part of a text keeps all of it in memory. */
export function copyString(part: string): string {
  return ` ${part}`.slice(1)
}
