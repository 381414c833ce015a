// Which version of a download an entry gets, given the one that it has.
import { existsSync } from 'node:fs'
import { locationOf, type Download, type Source } from '../../../../shared/sources.ts'
import { SatchelError } from '../../base/errors.ts'
import type { Catalog } from '../catalog.ts'
import { readItem } from '../items.ts'
import { hideCredentials } from '../reference.ts'
import { isWebAddress } from './http.ts'
import { archiveAddress } from './open.ts'
import { isSuccessor, type KnownItem } from './succession.ts'

export interface LastDownloads {
  /** What the entry was last synced from: its own source first, then its plugin's. */
  readonly downloads?: readonly Download[]
  /** The marketplace is pinned where it was then, so its plugins stay too. */
  readonly isHeld?: boolean
}

/** People empty their downloads folder, and get other files of the same name. Neither is an update. */
export async function readFollowing(
  source: Source,
  { downloads: [last] = [], baseFolder }: LastDownloads & { readonly baseFolder: string },
  read: (version: Source) => Promise<Catalog>,
): Promise<Catalog> {
  if (!source.archive || source.sha256 || !last) return read(source)
  if (hideCredentials(archiveAddress(source.archive, baseFolder)) !== last.address) {
    const catalog = await read(source)
    const note = `${catalog.snapshot.label} takes the place of ${last.address}.`
    return { ...catalog, notes: [...catalog.notes, note] }
  }
  if (isWebAddress(last.address)) return read(source)
  const readKept = (): Promise<Catalog> => read({ ...source, sha256: last.sha256 })
  if (!existsSync(last.address)) return readKept()
  const fresh = await read(source).catch((error: unknown) => {
    // It no longer has the entry's plugin or folder.
    if (!(error instanceof SatchelError && error.code === 'not-found')) throw error
  })
  if (fresh && fresh.snapshot.download?.sha256 === last.sha256) return fresh
  const kept = await readKept().catch((error: unknown) => {
    if (!(error instanceof SatchelError)) throw error
  })
  if (!kept) return read(source)
  if (fresh && isSuccessor(await itemsIn(kept), fresh.plugins, await itemsIn(fresh))) return fresh
  const note = `${last.address} now holds something else, so Satchel goes on with its own copy.`
  return { ...kept, notes: [...kept.notes, note] }
}

/** For a plugin that a marketplace lists as an archive or a package. */
export function heldDownload(source: Source, { downloads, isHeld }: LastDownloads): Source {
  const label = hideCredentials(locationOf(source)?.address ?? '')
  const last = isHeld && !source.sha256 && downloads?.find(({ address }) => address === label)
  return last ? { ...source, sha256: last.sha256, version: last.version } : source
}

function itemsIn({ plugins }: Catalog): Promise<KnownItem[]> {
  return Promise.all(
    plugins.flatMap((plugin) =>
      plugin.items.map(async (found) => {
        const { name } = await readItem(plugin, found)
        return { plugin: plugin.name, name }
      }),
    ),
  )
}
