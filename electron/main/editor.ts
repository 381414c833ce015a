import path from 'node:path'
import { shell } from 'electron'
import { errorMessage, SatchelError } from '../core/base/errors.ts'
import { launchProgram } from '../core/base/programs.ts'
import { readPreferences } from './preferences.ts'

/** The system's own way to open a script would be to run it, so only these go that way. */
const PROSE = /\.(md|markdown|txt)$/i

const TEXT_EDITORS: Partial<Record<NodeJS.Platform, readonly string[]>> = {
  darwin: ['open', '-t'],
  win32: ['notepad.exe'],
}

export async function openInEditor(given: string): Promise<void> {
  const file = path.resolve(given)
  const { editor } = readPreferences()
  const chosen = editor?.endsWith('.app') ? ['open', '-a', editor] : editor && [editor]
  const [program, ...args] = chosen || (TEXT_EDITORS[process.platform] ?? [])
  const failure = program
    ? await launchProgram([program, ...args, file]).then(() => '', errorMessage)
    : PROSE.test(file)
      ? await shell.openPath(file)
      : 'No editor is chosen for files of this kind.'
  if (failure)
    throw new SatchelError(
      'not-found',
      `${file} could not be opened. ${failure}`,
      'Choose an editor in Settings.',
    )
}
