import { shortCommit } from '../../../../shared/words.ts'
import { SatchelError } from '../../base/errors.ts'
import { readItem, type SourceItem } from '../../sources/items.ts'
import type { PlanningContext } from '../../sync/planner.ts'
import { ItemFiles } from '../../sync/translate/item-files.ts'
import { relistTapsAt } from '../../taps/taps.ts'
import type { Located } from './entries.ts'

/** Discover shows a tap as it was last fetched. If the skill has changed since, it shows that first. */
export async function requireAsShown(
  { item }: Located,
  commit: string,
  { cache: { home }, fetcher, task }: PlanningContext,
): Promise<void> {
  const { snapshot } = item.plugin
  if (snapshot.commit === commit) return
  const digestOf = async (version: SourceItem): Promise<string> =>
    (await ItemFiles.of(version)).sourceDigest()
  const shown = await fetcher
    .open({ git: snapshot.label, commit }, task)
    .then((then) => readItem({ ...item.plugin, snapshot: then }, item))
    .then(digestOf)
    .catch(() => task.signal?.throwIfAborted())
  if (shown === (await digestOf(item))) return

  await relistTapsAt(home, fetcher, snapshot.label, task)
  throw new SatchelError(
    'refused',
    `${item.name} has changed since commit ${shortCommit(commit)}, which you were shown.`,
    'Nothing was installed. Discover now shows the new version: look at it, and install again.',
  )
}
