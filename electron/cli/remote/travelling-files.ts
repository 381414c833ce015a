// The files of this computer that a command on a remote home reads or writes.
import { readdirSync, renameSync, rmdirSync } from 'node:fs'
import path from 'node:path'
import type { Command } from 'commander'
import { backupFileName } from '../../../shared/backup.ts'
import { isBackupFile } from '../../core/backup/file.ts'
import { SatchelError } from '../../core/base/errors.ts'
import { expandTilde, isFolder, statsAt } from '../../core/base/paths.ts'
import type { Sighting } from '../../core/remote/far-engine.ts'
import { readParcel } from '../../core/remote/parcels.ts'
import { download, outbox, placeOfUpload, upload } from '../../core/remote/transfers.ts'
import type { RemoteContext } from './dispatch.ts'
import type { StandIn } from './messages.ts'
import { pathArguments, type PathArgument } from './path-arguments.ts'

const LOOKS_LIKE_A_PATH = /^([./\\~]|[a-z]:[/\\])/i

/** For each path in the arguments, what takes its place there, or null if it stays as it is. */
export async function sendFiles(
  context: RemoteContext,
  sighting: Sighting,
  command: Command,
): Promise<(StandIn | null)[]> {
  const { dryRun, remotePaths } = command.optsWithGlobals<{
    dryRun?: boolean
    remotePaths?: boolean
  }>()
  const standIns: (StandIn | null)[] = []
  for (const argument of pathArguments(command))
    standIns.push(remotePaths ? null : await standInFor(context, sighting, argument, dryRun))
  return standIns
}

async function standInFor(
  { terminal, task }: RemoteContext,
  sighting: Sighting,
  { given, role }: PathArgument,
  dryRun = false,
): Promise<StandIn | null> {
  const { machine } = sighting.look.home
  const here = path.resolve(expandTilde(given))
  const name = path.basename(here)
  if (role === 'new-folder') return outboxFor(sighting, here, 'folder')
  if (role === 'new-backup')
    return outboxFor(sighting, isFolder(here) ? path.join(here, backupFileName()) : here, 'file')
  if (role === 'entry' && /^[^./\\~][^/\\]*$/.test(given)) return null
  if (role === 'far' || !given || !statsAt(here)) {
    if (LOOKS_LIKE_A_PATH.test(given) || (given && statsAt(here)))
      terminal.log('INFO', `${given} is taken as a path on ${machine}, not on this computer.`)
    return null
  }
  // It would be a whole home, with its secrets.
  if (role === 'backup' && isFolder(here))
    throw new SatchelError(
      'bad-input',
      `${given} is a folder on this computer, and not a backup.`,
      'Make a backup of that home, and name the file.',
    )
  if (role !== 'source' || dryRun) {
    terminal.log('INFO', `Reading ${given} from this computer. No copy stays on ${machine}.`)
    const updates = role === 'source' ? placeOfUpload(sighting, here) : undefined
    return { type: 'loan', name, here, updates, members: await readParcel(here, task) }
  }
  terminal.log(
    'INFO',
    `Uploading ${given} from this computer to ${machine}. Later changes get there when you run this again.`,
  )
  return { type: 'upload', there: await upload(sighting, here, task) }
}

function outboxFor(sighting: Sighting, here: string, kind: 'file' | 'folder'): StandIn {
  requireFree(here, kind)
  return { type: 'outbox', there: outbox(sighting, path.basename(here)), here, kind }
}

/** What a local command replaces, History keeps. It cannot keep what lies on another machine. */
function requireFree(here: string, kind: 'file' | 'folder'): void {
  if (!statsAt(here)) return
  if (kind === 'file' ? isBackupFile(here) : isFolder(here) && readdirSync(here).length === 0)
    return
  throw new SatchelError(
    'in-the-way',
    `${here} exists on this computer, and the download would replace it.`,
    `Name a new ${kind}, or with --remote-paths one on the other machine.`,
  )
}

/** `written` are the outboxes that the command has filled. */
export async function fetchFiles(
  { terminal, task }: RemoteContext,
  sighting: Sighting,
  standIns: readonly (StandIn | null)[],
  written: readonly string[],
): Promise<void> {
  for (const standIn of standIns) {
    if (standIn?.type !== 'outbox' || !written.includes(standIn.there)) continue
    const { there, here, kind } = standIn
    requireFree(here, kind)
    const saved = await download(sighting, { from: there, to: here, kind }, task)
    // The empty folder that was named stays the same one: it may be somebody's working folder.
    if (saved !== here) {
      for (const name of readdirSync(saved))
        renameSync(path.join(saved, name), path.join(here, name))
      rmdirSync(saved)
    }
    terminal.log('INFO', `Downloaded to ${here} on this computer.`)
  }
}
