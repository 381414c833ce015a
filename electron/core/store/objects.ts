import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import path from 'node:path'
import { ifExists, SatchelError } from '../errors.ts'
import type { Home } from '../hermes/home.ts'
import { entryAt } from '../paths.ts'
import { sha256 } from './tree.ts'

/** File contents, each stored once under its hash: the bases, and every version replaced. */
export class Objects {
  readonly #root: string
  #isPrepared = false

  constructor(home: Home) {
    this.#root = path.join(home.satchel, 'objects')
  }

  /** Undefined if it is missing or no longer has its hash. */
  get(hash: string): Buffer | undefined {
    const data = hash ? ifExists(() => readFileSync(this.#file(hash))) : undefined
    return data && sha256(data) === hash ? data : undefined
  }

  has(hash: string): boolean {
    return existsSync(this.#file(hash))
  }

  /** The size of every content, by hash. */
  sizes(): Map<string, number> {
    const hashes = ifExists(() => readdirSync(this.#root)) ?? []
    return new Map(hashes.map((hash) => [hash, entryAt(this.#file(hash))?.size ?? 0]))
  }

  delete(hash: string): void {
    rmSync(this.#file(hash), { force: true })
  }

  require(hash: string): Buffer {
    const data = this.get(hash)
    if (data) return data
    throw new SatchelError(
      'damaged',
      `The stored content ${this.#file(hash)} is missing or damaged.`,
      'Restore that folder from a backup. Nothing was changed.',
    )
  }

  /** For content that also lies elsewhere: upstream, or in a live skill. */
  put(hash: string, data: Buffer): void {
    const size = statSync(this.#file(hash), { throwIfNoEntry: false })?.size
    if (size !== data.length) this.#write(hash, data, false)
  }

  /** For what may be the only copy: it is checked, and on the disk before this returns. */
  preserve(hash: string, data: Buffer): void {
    if (!this.get(hash)) this.#write(hash, data, true)
  }

  #write(hash: string, data: Buffer, flush: boolean): void {
    // Users' files may be private, and their copies must not be less so.
    if (!this.#isPrepared) mkdirSync(this.#root, { recursive: true, mode: 0o700 })
    this.#isPrepared = true
    // A write that is cut short has the wrong size and hash, so it counts as missing.
    writeFileSync(this.#file(hash), data, { flush })
  }

  #file(hash: string): string {
    return path.join(this.#root, hash)
  }
}
