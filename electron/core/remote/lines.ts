// Messages as marked lines, so that whatever a login script prints among them is passed over.
import type { Readable } from 'node:stream'
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib'

export const MARK = '\u001Esatchel:'
const PACKED = '*'
/** What fits in one packet gains nothing. */
const PACK_FROM_LENGTH = 1400
const MAX_MESSAGE_BYTES = 256 * 1024 ** 2

/** Quick, and with a window that spans what is repeated far apart. */
export const PACKING = {
  params: { [constants.BROTLI_PARAM_QUALITY]: 4, [constants.BROTLI_PARAM_LGWIN]: 24 },
}

export function toLine(message: unknown): string {
  const json = JSON.stringify(message)
  if (json.length < PACK_FROM_LENGTH) return `${MARK}${json}\n`
  return `${MARK}${PACKED}${brotliCompressSync(json, PACKING).toString('base64')}\n`
}

function jsonIn(line: string): string {
  if (!line.startsWith(PACKED)) return line
  const packed = Buffer.from(line.slice(1), 'base64')
  return brotliDecompressSync(packed, { maxOutputLength: MAX_MESSAGE_BYTES }).toString()
}

export interface LineListener<Message> {
  /** Nothing checks the type, so take `unknown` from an end that is not trusted. */
  onMessage(message: Message): void
  /** A line that is not ours. */
  onOther?(line: string): void
  /** A message is damaged or too long. No more are read. */
  onDamage(): void
}

/** A line that is cut off is never passed on. */
export function readLines<Message>(input: Readable, listener: LineListener<Message>): void {
  let unfinished = ''
  const giveUp = (): void => {
    input.off('data', read)
    listener.onDamage()
  }
  function read(text: string): void {
    const [first = '', ...others] = text.split('\n')
    const lines = [unfinished + first, ...others]
    unfinished = lines.pop() ?? ''
    if (unfinished.length > MAX_MESSAGE_BYTES) return giveUp()
    for (const line of lines) {
      const at = line.indexOf(MARK)
      if (at === -1) {
        listener.onOther?.(line)
        continue
      }
      let message: Message
      try {
        message = JSON.parse(jsonIn(line.slice(at + MARK.length)))
      } catch {
        return giveUp()
      }
      listener.onMessage(message)
    }
  }
  input.setEncoding('utf8').on('data', read)
}
