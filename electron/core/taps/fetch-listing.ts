import { joinPath, below, resolveInside } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import type { Fetcher, Snapshot } from '../sources/fetcher.ts'
import { findItems } from '../sources/find-items.ts'
import { barePlugin, readItem, skillAt, type SourceItem } from '../sources/items.ts'
import { timestamp } from '../store/records.ts'
import type { KnownTap } from './file.ts'
import { licenseIn, licenseOf } from './licenses.ts'
import type { TapListing } from './listing.ts'
import { listPlugins } from './plugins.ts'

export async function fetchListing(
  fetcher: Fetcher,
  tap: KnownTap,
  task: Task,
): Promise<TapListing> {
  const snapshot = await fetcher.open(tap.source, task)
  const items = await skillsUnder(snapshot, resolveInside('', tap.path) ?? '')
  const general = await licenseIn(snapshot, '')
  const skills = await Promise.all(
    items.map(async (item) => ({
      name: item.name,
      description: item.description,
      path: item.path,
      license: (await licenseOf(item)) ?? general ?? null,
    })),
  )
  return {
    address: snapshot.label,
    commit: snapshot.commit ?? '',
    sha256: snapshot.download?.sha256,
    fetchedAt: timestamp(),
    skills,
    ...(await listPlugins(fetcher, tap, task)),
  }
}

async function skillsUnder(snapshot: Snapshot, root: string): Promise<SourceItem[]> {
  const { fileSystem } = snapshot
  // As Hermes lists a tap: every folder with a SKILL.md, even where the root has one too.
  const direct = fileSystem
    .children(root)
    .map(([name]) => skillAt(joinPath(root, name)))
    .filter(({ file }) => fileSystem.has(file))
  const scanned = (await findItems(snapshot, root)).items.filter(
    ({ kind, undeclared }) => kind === 'skill' && !undeclared,
  )
  const found = new Map(
    [...scanned, ...direct.filter(({ path: folder }) => !below(folder, root).startsWith('.'))].map(
      (item) => [item.file, item],
    ),
  )
  const plugin = barePlugin(snapshot)
  const items = await Promise.all(found.values().map((item) => readItem(plugin, item)))
  return items.filter(({ fault }) => !fault)
}
