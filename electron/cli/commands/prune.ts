import { existsSync } from 'node:fs'
import { byteSize, count } from '../../../shared/words.ts'
import { freeCache, prune as pruneContents } from '../../core/actions/prune.ts'
import { readStorage } from '../../core/history/retention.ts'
import { setAsideRoot } from '../../core/store/carry-over.ts'
import { nameHome } from '../change.ts'
import { EXIT, type Context, type ExitCode, type WriteFlags } from '../context.ts'

export async function prune(
  context: Context,
  { json, dryRun = false, days, dropEdits }: WriteFlags & { days?: number; dropEdits?: boolean },
): Promise<ExitCode> {
  const { home, terminal } = context
  nameHome(context)
  const { expired, onlyCopies } = readStorage(home, days)
  const planned = dropEdits
    ? { files: expired.files + onlyCopies.files, bytes: expired.bytes + onlyCopies.bytes }
    : expired
  const deleted = dryRun ? planned : await pruneContents(home, { dropEdits, keepDays: days })
  const storage = readStorage(home, days)
  const cache = await freeCache(home, { ...context.task, dryRun, keepDays: days })

  if (json) terminal.json({ home: home.root, dryRun, deleted, storage, cache })
  else {
    const what = `${count(deleted.files, 'old file')} (${byteSize(deleted.bytes)})`
    terminal.print(
      `${dryRun ? 'Would delete' : 'Deleted'} ${what}. History takes ${byteSize(storage.bytes)}.`,
    )
    terminal.print(
      cache.freed === 0
        ? `The cache takes ${byteSize(cache.bytes)}, with nothing to free.`
        : `${dryRun ? 'Would free' : 'Freed'} ${byteSize(cache.freed)} of the cache, which leaves ${byteSize(cache.bytes)}.`,
    )
  }
  if (!dropEdits && storage.onlyCopies.files > 0)
    terminal.log(
      'INFO',
      `Old edits that exist nowhere else take ${byteSize(storage.onlyCopies.bytes)}. To delete them too, add --drop-edits.`,
    )
  if (existsSync(setAsideRoot(home)))
    terminal.log('INFO', `What was set aside is never pruned. See ${setAsideRoot(home)}`)
  return EXIT.done
}
