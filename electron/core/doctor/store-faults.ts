// What a change of Satchel's own could not finish.
import { existsSync } from 'node:fs'
import path from 'node:path'
import type { Problem } from '../../../shared/problem.ts'
import { toProblem } from '../base/errors.ts'
import type { Home } from '../hermes/home.ts'
import { readDatabase } from '../store/database.ts'
import { journalFile } from '../store/journal.ts'
import type { Leftover } from '../store/leftovers.ts'
import { retryLeftovers, type ObserveOptions } from '../store/observe.ts'
import { directoryOf } from '../store/place.ts'
import type { PlacedFault } from './fault.ts'

/** Gives whatever is unfinished another try first. */
export async function storeFaults(home: Home, task: ObserveOptions): Promise<PlacedFault[]> {
  if (!existsSync(journalFile(home))) return []
  let leftovers: readonly Leftover[] = []
  let obstacle: Problem | undefined
  try {
    const quietly = { ...task, onWarning: undefined }
    if (!task.dryRun) leftovers = await retryLeftovers(home, quietly)
  } catch (error) {
    task.signal?.throwIfAborted()
    obstacle = toProblem(error)
  }
  const [unfinished, last] = readDatabase(home, (database) => [
    database.unfinished(),
    database.operation(database.revision()),
  ])
  const fault = (
    severity: PlacedFault['severity'],
    place: string,
    message: string,
    advice?: string,
  ): PlacedFault => ({
    code: 'unfinished-change',
    severity,
    path: place,
    name: path.basename(place),
    message,
    advice,
    fix: null,
  })

  const faults = leftovers.map(({ folder, stranded, problem: { message, hint } }) =>
    stranded
      ? fault('error', directoryOf(home, stranded.key), message, hint)
      : fault('info', folder, `What a change left behind cannot be deleted. ${message}`, hint),
  )
  if (unfinished) {
    const message = `"${unfinished.title}" was interrupted, and is not finished. ${obstacle?.message ?? ''}`
    faults.push(fault('error', home.satchel, message.trim(), obstacle?.hint))
  } else if (obstacle) {
    const message = `Satchel can change nothing in this home. ${obstacle.message}`
    faults.push(fault('info', home.satchel, message, obstacle.hint))
  }
  for (const { key, problem } of last?.isLate ? (last.failures ?? []) : []) {
    const message = `"${last?.title}" was interrupted, and then failed. ${problem.message}`
    faults.push(fault('warning', directoryOf(home, key), message, problem.hint))
  }
  return faults
}
