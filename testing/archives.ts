// Archives written byte by byte, since no tool makes the odd and the hostile ones.
import { crc32, deflateRawSync, gzipSync } from 'node:zlib'
import { Header, type HeaderData } from 'tar'
import type { Files, FileSpec } from './files.ts'
import { serve, type LoopbackServer } from './server.ts'

const BLOCK = 512

function partsOf(spec: FileSpec): { data: Buffer; mode: number; link?: string } {
  if (spec === null || typeof spec === 'string' || Buffer.isBuffer(spec))
    return { data: Buffer.from(spec ?? ''), mode: 0o100644 }
  return 'link' in spec
    ? { data: Buffer.from(spec.link), mode: 0o120777, link: spec.link }
    : { data: Buffer.from(spec.executable), mode: 0o100755 }
}

function fields(...values: (readonly [bytes: number, value: number])[]): Buffer {
  return Buffer.concat(
    values.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes)
      field.writeUIntLE(value, 0, bytes)
      return field
    }),
  )
}

/** `claims` replace what each entry truly has. */
export function zipOf(
  files: Files,
  claims: { flags?: number; size?: number; crc?: number; encoding?: BufferEncoding } = {},
): Buffer {
  const [entries, directory]: [Buffer[], Buffer[]] = [[], []]
  let offset = 0
  for (const [path, spec] of Object.entries(files)) {
    const { data, mode } = partsOf(spec)
    const [name, packed] = [Buffer.from(path, claims.encoding), deflateRawSync(data)]
    const { flags = 0, size = data.length, crc = crc32(data) } = claims
    const common = Buffer.concat([
      fields([2, 20], [2, flags], [2, 8], [4, 0], [4, crc]),
      fields([4, packed.length], [4, size], [2, name.length], [2, 0]),
    ])
    const entry = Buffer.concat([fields([4, 0x04034b50]), common, name, packed])
    const place = fields([6, 0], [2, 0], [2, mode], [4, offset])
    directory.push(Buffer.concat([fields([4, 0x02014b50], [2, 0x0314]), common, place, name]))
    entries.push(entry)
    offset += entry.length
  }
  const [listing, count] = [Buffer.concat(directory), entries.length]
  const sizes = fields([2, count], [2, count], [4, listing.length], [4, offset], [2, 0])
  return Buffer.concat([...entries, listing, fields([4, 0x06054b50], [4, 0]), sizes])
}

/** `others` are entries without content, such as hard links. */
export function tgzOf(files: Files, ...others: HeaderData[]): Buffer {
  const entry = (header: HeaderData, data: Buffer = Buffer.alloc(0)): Buffer => {
    const blocks = Buffer.alloc(BLOCK * (1 + Math.ceil(data.length / BLOCK)))
    new Header({ size: data.length, mtime: new Date(0), ...header }).encode(blocks)
    data.copy(blocks, BLOCK)
    return blocks
  }
  const entries = Object.entries(files).map(([path, spec]) => {
    const { data, mode, link } = partsOf(spec)
    return link
      ? entry({ path, type: 'SymbolicLink', linkpath: link })
      : entry({ path, type: 'File', mode: mode & 0o777 }, data)
  })
  const rest = others.map((header) => entry(header))
  return gzipSync(Buffer.concat([...entries, ...rest, Buffer.alloc(2 * BLOCK)]))
}

export function within(folder: string, files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([path, one]) => [`${folder}/${path}`, one]))
}

export interface Site extends LoopbackServer {
  /** By path. It can be changed at any time. */
  readonly pages: Record<string, string | Buffer | { redirect: string } | undefined>
  readonly requests: string[]
}

export async function serveSite(pages: Site['pages'] = {}): Promise<Site> {
  const requests: string[] = []
  const server = await serve(({ url = '' }, response) => {
    const path = decodeURIComponent(url.replace(/\?.*/, ''))
    const page = pages[path]
    requests.push(path)
    if (page === undefined) response.writeHead(404).end()
    else if (typeof page === 'string' || Buffer.isBuffer(page)) response.end(page)
    else response.writeHead(302, { location: page.redirect }).end()
  })
  return { ...server, pages, requests }
}
