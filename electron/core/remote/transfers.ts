// Files to and from a home's `satchel/transfers/`. Each has a connection to itself, so no call waits.
import { randomUUID } from 'node:crypto'
import { readdirSync, rmSync, statSync } from 'node:fs'
import { hostname } from 'node:os'
import path from 'node:path'
import { z } from 'zod'
import { attempt, SatchelError } from '../base/errors.ts'
import { readIfExists } from '../base/files.ts'
import { sha256 } from '../base/hash.ts'
import type { Task } from '../base/task.ts'
import { decodeText } from '../base/text/encoding.ts'
import { configPathOf } from '../config/file.ts'
import type { Home } from '../hermes/home.ts'
import { TRANSFERS } from '../sources/fetcher.ts'
import { readDatabase } from '../store/database.ts'
import { readState } from '../store/state.ts'
import { machineOf } from './address.ts'
import type { Sighting } from './far-engine.ts'
import { handOver, receive } from './far-transfers.ts'
import { PARCEL_LIMITS, readParcel, saveFile, saveFolder, tooLarge } from './parcels.ts'
import { runThere } from './run-there.ts'

/** What was uploaded over a connection that was lost may still be on screen. */
export const TRANSFERS_KEPT_MS = 24 * 3_600_000

const MEMBERS = z
  .array(
    z.union([
      z.object({ file: z.string(), data: z.string(), isExecutable: z.boolean() }),
      z.object({ file: z.string(), link: z.string() }),
    ]),
  )
  .max(PARCEL_LIMITS.files)
  .nullable()

/** The same file or folder of this computer always takes the same place, and so updates its entry. */
export function placeOfUpload({ there }: Sighting, source: string): string {
  const origin = sha256(`${hostname()} ${source}`).slice(0, 16)
  return path.posix.join(there.root, TRANSFERS, origin, path.basename(source))
}

/** Gives its path there. */
export async function upload(sighting: Sighting, given: string, task: Task = {}): Promise<string> {
  const { address } = sighting
  const source = path.resolve(given)
  const name = path.basename(source)
  const message = `Sending ${name} to ${machineOf(address)}`
  task.onProgress?.({ message })
  const place = placeOfUpload(sighting, source)
  const folder = path.posix.dirname(place)
  const argument = { folder, name, members: await readParcel(source, task) }
  const onSent = (fraction: number): void => task.onProgress?.({ message, fraction })
  await runThere(address, { work: receive, argument, answer: z.null(), onSent }, task)
  return place
}

/** A path there that ends in `name`, at which to write what is to be downloaded. */
export function outbox({ there }: Sighting, name: string): string {
  const plain = name.replaceAll(/\/|^\.+$/g, '-')
  return path.posix.join(there.root, TRANSFERS, randomUUID(), plain)
}

export interface Download {
  /** An outbox, which is gone afterwards. */
  readonly from: string
  /** A file replaces what is there. A folder is always new, and gets a number if this is taken. */
  readonly to: string
  readonly kind: 'file' | 'folder'
}

/** Gives its path here. */
export async function download(
  { address, there }: Sighting,
  { from, to, kind }: Download,
  task: Task = {},
): Promise<string> {
  const way = path.posix.relative(path.posix.join(there.root, TRANSFERS), from)
  if (!/^[\da-f-]{36}\/[^/]+$/.test(way))
    throw new SatchelError('bad-input', `${from} is not meant for download.`, 'Export it again.')
  const name = path.posix.basename(from)
  task.onProgress?.({ message: `Fetching ${name} from ${machineOf(address)}` })
  const argument = { from: path.posix.resolve(from), ...PARCEL_LIMITS }
  const members = await runThere(address, { work: handOver, argument, answer: MEMBERS }, task)
  if (!members) throw tooLarge(name)
  return kind === 'file' ? saveFile(members, to) : saveFolder(members, path.resolve(to))
}

/** On the home's own machine: deletes the transfers of that age that never were an entry's source. */
export function sweepTransfers(home: Home, isDue: (madeAt: number) => boolean): void {
  // What cannot be read or deleted now waits for the next sweep.
  attempt(() => {
    const folder = path.join(home.root, TRANSFERS)
    const due = readdirSync(folder).filter((id) => isDue(statSync(path.join(folder, id)).mtimeMs))
    if (due.length === 0) return
    const config = decodeText(readIfExists(configPathOf(home)) ?? Buffer.alloc(0))
    const records = JSON.stringify([...readState(home).entries.values()])
    const unnamed = due.filter((id) => !config.includes(id) && !records.includes(id))
    for (const id of unnamed)
      if (!readDatabase(home, (database) => database.hasHadEntryWith(id)))
        rmSync(path.join(folder, id), { recursive: true, force: true })
  })
}
