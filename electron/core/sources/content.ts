import { deserialize, serialize } from 'node:v8'
import { deflateRawSync, inflateRawSync } from 'node:zlib'
import { decodeText, type DecodedText } from '../text/encoding.ts'
import { parseMarkdown, type MarkdownDocument } from '../text/frontmatter.ts'

/** The Markdown file that defines an item. */
export interface ItemContent {
  readonly data: Buffer
  readonly decoded: DecodedText
  readonly document: MarkdownDocument
}

/** All that is needed to have the content again without parsing its YAML twice. */
interface Parts {
  readonly data: Buffer
  readonly encoding: Omit<DecodedText, 'text'>
  readonly head: Omit<MarkdownDocument, 'body'>
  readonly bodyStart: number
}

/** Compressed, but for the one item in hand: a source may have ten thousand. */
export class PackedContent implements ItemContent {
  static #inHand?: { owner: PackedContent } & ItemContent
  readonly #packed: Uint8Array

  constructor(data: Buffer, { text, ...encoding }: DecodedText) {
    const { body, ...head } = parseMarkdown(text)
    const parts: Parts = { data, encoding, head, bodyStart: text.length - body.length }
    // Copied, here and below, since zlib's result is a slice of a larger buffer.
    this.#packed = new Uint8Array(deflateRawSync(serialize(parts), { level: 1 }))
  }

  get data(): Buffer {
    return this.#take().data
  }

  get decoded(): DecodedText {
    return this.#take().decoded
  }

  get document(): MarkdownDocument {
    return this.#take().document
  }

  #take(): ItemContent {
    if (PackedContent.#inHand?.owner !== this) {
      const { data, encoding, head, bodyStart }: Parts = deserialize(inflateRawSync(this.#packed))
      const text = decodeText(data)?.text ?? ''
      PackedContent.#inHand = {
        owner: this,
        data: Buffer.from(data),
        decoded: { ...encoding, text },
        document: { ...head, body: text.slice(bodyStart) },
      }
    }
    return PackedContent.#inHand
  }
}
