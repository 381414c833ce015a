// What a tap holds, kept in a disposable file so that searching needs no network.
import path from 'node:path'
import * as z from 'zod/mini'
import type { Compatibility } from '../../../shared/compatibility.ts'
import { ITEM_KINDS, type Source } from '../../../shared/sources.ts'
import type { Tap } from '../../../shared/taps.ts'
import { replaceFile } from '../base/files.ts'
import { sha256 } from '../base/hash.ts'
import { isFields, readOwnJson } from '../base/text/json.ts'
import type { Home } from '../hermes/home.ts'

const NAMED = { name: z.string(), description: z.string() }
const LISTED = {
  ...NAMED,
  path: z.string(),
  license: z.nullable(z.string()),
  compatibility: z.optional(z.custom<Compatibility>(isFields)),
}

const PLUGIN = z.object({
  ...LISTED,
  keywords: z.array(z.string()),
  remote: z.nullable(z.string()),
  contents: z.nullable(
    z.array(z.object({ ...NAMED, kind: z.enum([...ITEM_KINDS, 'hooks', 'server']) })),
  ),
})

const TAP_LISTING = z.object({
  /** As the records of its items have it. Missing from an earlier release's, which has no plugins. */
  address: z.optional(z.string()),
  commit: z.string(),
  /** For a site or an archive, what `commit` is for a repository. */
  sha256: z.optional(z.string()),
  fetchedAt: z.string(),
  skills: z.array(z.object(LISTED)),
  /** The folder that its plugins were read from. */
  root: z.prefault(z.string(), ''),
  plugins: z.prefault(z.array(PLUGIN), []),
  leftOut: z.prefault(z.array(z.object({ what: z.string(), why: z.string() })), []),
  /** Compatibility is added afterwards, by a layer that can translate. */
  isAssessed: z.optional(z.boolean()),
})

export type TapListing = z.output<typeof TAP_LISTING>
export type ListedPlugin = z.output<typeof PLUGIN>

export function listingFile(home: Home, { repo, path: folder }: Tap): string {
  return path.join(
    home.satchel,
    'taps',
    `${sha256(`${repo.toLowerCase()} ${folder}`).slice(0, 16)}.json`,
  )
}

export function cachedListing(home: Home, tap: Tap): TapListing | undefined {
  return readOwnJson(listingFile(home, tap), TAP_LISTING)
}

/** The source as it was listed, which needs no network while the cache has it. */
export function asListed(
  source: Source,
  { commit, sha256: id }: { commit?: string | null; sha256?: string } = {},
): Source {
  return { ...source, commit: commit || undefined, sha256: id }
}

export function cacheListing(home: Home, tap: Tap, listing: TapListing): void {
  replaceFile(listingFile(home, tap), JSON.stringify(listing))
}
