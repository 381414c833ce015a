import { wholeSourceOf } from '../../../../shared/sources.ts'
import { shortCommit } from '../../../../shared/words.ts'
import { SatchelError } from '../../base/errors.ts'
import { readItem, type SourceItem } from '../../sources/items.ts'
import type { PlanningContext } from '../../sync/planner.ts'
import { ItemFiles } from '../../sync/translate/item-files.ts'
import { relistTapsAt } from '../../taps/taps.ts'
import type { Located } from './entries.ts'

/** Discover shows a tap as it was last fetched. If the skill has changed since, it shows that first. */
export async function requireAsShown(
  { entry, item }: Located,
  commit: string,
  { cache: { home }, fetcher, task }: PlanningContext,
): Promise<void> {
  const { snapshot } = item.plugin
  if ((snapshot.commit ?? snapshot.download?.sha256) === commit) return
  const source = snapshot.download
    ? { ...wholeSourceOf(entry), sha256: commit }
    : { git: snapshot.label, commit }
  const digestOf = async (version: SourceItem): Promise<string> =>
    (await ItemFiles.of(version)).sourceDigest()
  const shown = await fetcher
    .open(source, task)
    .then((then) => readItem({ ...item.plugin, snapshot: then }, item))
    .then(digestOf)
    .catch(() => task.signal?.throwIfAborted())
  if (shown === (await digestOf(item))) return

  await relistTapsAt(home, fetcher, snapshot.label, task)
  throw new SatchelError(
    'refused',
    `${item.name} has changed since ${snapshot.download ? 'version' : 'commit'} ${shortCommit(commit)}, which you were shown.`,
    'Nothing was installed. Discover now shows the new version: look at it, and install again.',
  )
}
