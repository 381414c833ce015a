// The plain copy of a large commit has only the items that are installed from it.
import { readdirSync } from 'node:fs'
import path from 'node:path'
import { bytesOnDisk } from '../../base/disk-use.ts'
import { attempt } from '../../base/errors.ts'
import { sha256 } from '../../base/hash.ts'
import { nativePath } from '../../base/paths.ts'
import { BlobReader } from './blob-reader.ts'
import { repositoryIn, withCacheLock } from './cache-folder.ts'
import { copiedFrom, copyPart, WHOLE_COPY_BYTES } from './checkout.ts'
import { listCommit } from './commit-file-system.ts'
import { filesOfItems, type Need } from './needed-files.ts'

/** Writes the plain copies that were too large to be made whole. */
export async function completeCopies(folder: string, needs: readonly Need[]): Promise<void> {
  const stale = copiesOf(needs).filter(
    ({ copy, commit, name }) => copiedFrom(copy) !== name && !copiedFrom(copy)?.startsWith(commit),
  )
  if (stale.length === 0) return
  const write = async (): Promise<void> => {
    const repository = repositoryIn(folder)
    await using reader = new BlobReader(repository)
    for (const { copy, commit, name, items } of stale) {
      // The whole copy may have been under way.
      if (copiedFrom(copy)?.startsWith(commit)) continue
      const files = await filesOfItems(await listCommit(repository, commit), items, reader)
      await copyPart(copy, name, files, reader)
    }
  }
  await withCacheLock(folder, write, {})
}

function copiesOf(needs: readonly Need[]) {
  return [...Map.groupBy(needs, ({ copy }) => copy)].flatMap(([copy, own]) => {
    const commit = own[0]?.commit
    if (!copy || !commit) return []
    const items = own.flatMap(({ item }) => item ?? [])
    return { copy, commit, items, name: `part ${sha256(JSON.stringify([commit, items]))}` }
  })
}

/** Copies that no item leads into, and in a large one the files of no item. */
export async function unneededCopies(
  folder: string,
  needs: readonly Need[],
  reader: BlobReader,
): Promise<string[]> {
  const copies = new Map(copiesOf(needs).map((one) => [one.copy, one]))
  const unneeded: string[] = []
  for (const name of readdirSync(folder)) {
    const [label] = /^(?:default|ref-\w+|[0-9a-f]{7,12})(?=$|\.)/i.exec(name) ?? []
    const location = path.join(folder, name)
    if (label && !copies.has(path.join(folder, label))) unneeded.push(location)
    const { items } = copies.get(location) ?? {}
    const commit = items && copiedFrom(location)
    if (!items || commit?.startsWith('part ')) continue
    const shown = commit ?? copies.get(location)?.commit ?? ''
    const entries = await listCommit(repositoryIn(folder), shown).catch(() => undefined)
    if (!entries || bytesOnDisk(location) <= WHOLE_COPY_BYTES) continue
    const files = await filesOfItems(entries, items, reader)
    const wanted = new Set(files.map((file) => nativePath(location, file.path)))
    unneeded.push(`${location}.commit`, `${location}.index`, ...outside(location, wanted))
  }
  return unneeded
}

/** The fewest files and folders whose removal leaves only `wanted` in a folder. */
function outside(folder: string, wanted: ReadonlySet<string>): string[] {
  const holders = new Set<string>()
  for (const file of wanted)
    for (let one = path.dirname(file); one.length > folder.length; one = path.dirname(one))
      holders.add(one)
  return [folder, ...holders]
    .flatMap((holder) =>
      (attempt(() => readdirSync(holder)) ?? []).map((name) => path.join(holder, name)),
    )
    .filter((location) => !holders.has(location) && !wanted.has(location))
}
