// Remembers which upstream files gave which tree, so that an unchanged item is not translated again.
import path from 'node:path'
import * as z from 'zod/mini'
import { attempt } from '../base/errors.ts'
import { replaceFile } from '../base/files.ts'
import { sha256 } from '../base/hash.ts'
import { readOwnJson } from '../base/text/json.ts'
import type { Tree } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import { digestOf } from '../store/marks.ts'

/** Names the code that translates; the build sets it. Code that is run from source has none. */
declare const CORE_DIGEST: string | undefined

export function translatorVersion(): string | null {
  return typeof CORE_DIGEST === 'string' ? CORE_DIGEST : null
}

/** By entry, a digest of each pair of inputs and result. A pair never goes stale, it only goes unused. */
const STORED = z.record(z.string(), z.array(z.string()))

export class KnownTranslations {
  readonly #file: string
  readonly #met = new Map<string, string[]>()
  #stored?: z.infer<typeof STORED>
  #pairs?: ReadonlySet<string>

  constructor(home: Home) {
    this.#file = path.join(home.satchel, 'translations.json')
  }

  has(inputs: string, result: Tree): boolean {
    this.#pairs ??= new Set(Object.values(this.#read()).flat())
    return this.#pairs.has(pairOf(inputs, result))
  }

  add(entry: string, inputs: string, result: Tree): void {
    const pairs = this.#met.get(entry) ?? []
    this.#met.set(entry, pairs)
    pairs.push(pairOf(inputs, result))
  }

  /** Keeps the pairs of this plan in place of their entries' earlier ones. It only saves time. */
  save(removedEntries: readonly string[]): void {
    if (this.#met.size + removedEntries.length === 0) return
    const stored = this.#read()
    const kept = [...Object.entries(stored), ...this.#met].filter(
      ([entry]) => !removedEntries.includes(entry),
    )
    const text = JSON.stringify(Object.fromEntries(kept))
    if (text !== JSON.stringify(stored)) attempt(() => replaceFile(this.#file, text))
  }

  #read(): z.infer<typeof STORED> {
    return (this.#stored ??= readOwnJson(this.#file, STORED) ?? {})
  }
}

function pairOf(inputs: string, result: Tree): string {
  return sha256(`${translatorVersion()} ${digestOf(result)} ${inputs}`).slice(0, 24)
}
