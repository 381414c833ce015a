import { isScreen, type MenuCommand } from '../../shared/commands.ts'
import { call } from '../api.ts'
import { chooseBackup, chooseProfile, startBackup } from '../backup/store.ts'
import { showBundles } from '../bundles/store.ts'
import { writeNewSkill } from '../editor/store.ts'
import { reverse } from '../history/announce.ts'
import { startImport } from '../import/store.ts'
import { startMoveIn } from '../move-in/store.ts'
import { checkForUpdates } from '../plugins/store.ts'
import { showSets } from '../sets/store.ts'
import { copyText } from '../ui/CopyButton.tsx'
import { topDialog } from '../ui/dialog-stack.ts'
import { DOUBLE_PRESS_MS } from '../ui/second-press.ts'
import { recentProblems, showProblem } from '../ui/toasts.ts'
import { showScreen, useApp } from './store.ts'

export function runCommand(command: MenuCommand): void {
  if (isScreen(command)) return showScreen(command)
  switch (command) {
    case 'find':
      return [...(topDialog() ?? document).querySelectorAll<HTMLInputElement>('input[type=search]')]
        .at(-1)
        ?.select()
    case 'palette':
      return useApp.setState({ showsPalette: true })
    case 'import':
      return startImport()
    case 'move-in':
      return void startMoveIn()
    case 'back-up':
      return void startBackup()
    case 'open-backup':
      return void chooseBackup()
    case 'like-profile':
      return chooseProfile()
    case 'new-skill':
      return writeNewSkill()
    case 'sets':
      return showSets()
    case 'bundles':
      return showBundles()
    case 'undo-last':
      return undoLast()
    case 'diagnostics':
      return void copyDiagnostics()
    case 'check-updates':
      showScreen('plugins')
      return void checkForUpdates()
  }
}

let lastUndoAt = -Infinity

/** The menu takes its shortcut before the page sees the keys, so a double press is caught here. */
function undoLast(): void {
  const isSecondPress = performance.now() - lastUndoAt < DOUBLE_PRESS_MS
  lastUndoAt = performance.now()
  if (!isSecondPress) void reverse({ type: 'undo' })
}

/** A dialog has the user's attention, and may hold their text. */
export function runFromMenu(command: MenuCommand): void {
  if (!topDialog() || command === 'find' || command === 'diagnostics') runCommand(command)
}

export async function copyDiagnostics(): Promise<void> {
  const result = await call('home.diagnostics', { problems: recentProblems() })
  if (result.ok) await copyText(result.value, 'Copied the diagnostics, without secrets')
  else showProblem(result.problem)
}
