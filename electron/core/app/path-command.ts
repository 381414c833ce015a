// Puts `satchel` on PATH, as a small script that starts the command line of this very app.
import { chmodSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import type { PathCommand } from '../../../shared/homes.ts'
import { batchScript } from '../base/batch-script.ts'
import { SatchelError } from '../base/errors.ts'
import { readIfExists, replaceFile } from '../base/files.ts'
import { statsAt } from '../base/paths.ts'
import { folderPath } from '../base/programs.ts'

const IS_WINDOWS = process.platform === 'win32'
const MARK = 'Written by the Satchel app.'

/** Neither place needs an administrator, and Windows always has its one on PATH. */
function commandFile(): string {
  return IS_WINDOWS
    ? path.join(process.env.LOCALAPPDATA ?? homedir(), 'Microsoft', 'WindowsApps', 'satchel.cmd')
    : path.join(homedir(), '.local', 'bin', 'satchel')
}

export function pathCommand(): PathCommand {
  const file = commandFile()
  const isOurs = statsAt(file)?.isFile() && readIfExists(file)?.includes(MARK)
  return {
    file,
    state: isOurs ? 'installed' : statsAt(file) ? 'foreign' : 'absent',
    isOnPath: folderPath().some((folder) => path.resolve(folder) === path.dirname(file)),
  }
}

/** `script` is the command line's own. */
export function setPathCommand(script: string, isWanted: boolean): void {
  const { file, state } = pathCommand()
  if (state === 'foreign')
    throw new SatchelError(
      'in-the-way',
      `${file} exists, and this app did not write it.`,
      'Move it away first.',
    )
  if (!isWanted) return rmSync(file, { force: true })
  const words = [process.execPath, script] as const
  const text = IS_WINDOWS
    ? batchScript(MARK, words, process.env)
    : `#!/bin/sh\n# ${MARK}\nELECTRON_RUN_AS_NODE=1 exec ${words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ')} "$@"\n`
  if (readIfExists(file)?.toString() === text) return
  replaceFile(file, text)
  chmodSync(file, 0o755)
}

/** Points it at this app again, which may have been moved or upgraded. */
export function refreshPathCommand(script: string): void {
  try {
    if (pathCommand().state === 'installed') setPathCommand(script, true)
  } catch {
    // Settings reports what is in the way, when the user tries there.
  }
}
