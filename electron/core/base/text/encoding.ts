import { isUtf8 } from 'node:buffer'

export interface DecodedText {
  /** Without its byte order mark. */
  readonly text: string
  readonly encoding: 'utf-8' | 'utf-16le' | 'utf-16be'
  readonly bom: boolean
}

/** Reads UTF-8, or UTF-16 with a byte order mark. Undefined for anything else. */
export function decodeText(data: Buffer): DecodedText | undefined {
  const mark = data.toString('hex', 0, 3)
  if (mark.startsWith('fffe') || mark.startsWith('feff')) {
    const encoding = mark.startsWith('fffe') ? 'utf-16le' : 'utf-16be'
    return { text: new TextDecoder(encoding).decode(data), encoding, bom: true }
  }
  if (!isPlainText(data)) return undefined
  const bom = mark === 'efbbbf'
  return { text: data.toString('utf8', bom ? 3 : 0), encoding: 'utf-8', bom }
}

export function encodeText({ text, encoding, bom }: DecodedText): Buffer {
  const data = Buffer.from(bom ? `\uFEFF${text}` : text, encoding === 'utf-8' ? 'utf8' : 'utf16le')
  return encoding === 'utf-16be' ? data.swap16() : data
}

export function isPlainText(data: Buffer): boolean {
  return isUtf8(data) && !data.includes(0)
}

export function lineEndOf(text: string): string {
  return text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n'
}

/** A copy, since a part of a text keeps all of it in memory. */
export function detached(part: string): string {
  return ` ${part}`.slice(1)
}
