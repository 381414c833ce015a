// What is opened: a file, or another home of this computer.
import path from 'node:path'
import { BACKUP_ENDING } from '../../../shared/backup.ts'
import { isRemoteAddress } from '../../../shared/remote.ts'
import { someOf } from '../../../shared/words.ts'
import { SatchelError } from '../base/errors.ts'
import { expandTilde, isFolder, realLocation } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import { findHomes, homeAt, looksLikeHome, type Home } from '../hermes/home.ts'
import { collectBackup } from './collect.ts'
import { readBackup } from './file.ts'
import type { Backup } from './format.ts'

export interface Origin {
  readonly backup: Backup
  /** The path of the file or home. */
  readonly label: string
  /** For titles. */
  readonly name: string
}

export async function readOrigin(home: Home, from: string, task: Task): Promise<Origin> {
  const label = path.resolve(expandTilde(from))
  if (!isFolder(label))
    return { backup: await readBackup(label), label, name: path.basename(label, BACKUP_ENDING) }
  const other = homeAt(label)
  if (realLocation(label) === realLocation(home.root))
    throw new SatchelError('bad-input', `${label} is this very home.`, 'Name another one.')
  if (!looksLikeHome(other))
    throw new SatchelError('bad-input', `${label} is not a Hermes home.`, 'Check the path.')
  const name = profileAt(home, label) ?? path.basename(label)
  return { backup: (await collectBackup(other, task)).backup, label, name }
}

/** The folder that a word stands for. The name of a profile comes before a folder of that name. */
export function folderOfHome(home: Home, word: string): string {
  if (isRemoteAddress(word))
    throw new SatchelError(
      'bad-input',
      'Only a home on the same machine can be read directly, and not one at an address.',
      'Run backup create with that address as --hermes-home, and open the file.',
    )
  const profiles = findHomes(home.root)
  const folder = profiles.find(({ profile }) => profile === word)?.path ?? expandTilde(word)
  if (isFolder(folder)) return path.resolve(folder)
  throw new SatchelError(
    'not-found',
    `There is no profile or folder "${word}".`,
    `The profiles are: ${someOf(profiles.map(({ profile }) => profile)) || 'none'}.`,
  )
}

/** Set if the folder is another profile of the same Hermes, and so the user's own. */
export function profileAt(home: Home, folder: string): string | undefined {
  return findHomes(home.root).find((one) => realLocation(one.path) === realLocation(folder))
    ?.profile
}
