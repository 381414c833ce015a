// Wires the stores to the main process, once.
import type { MenuCommand } from '../../shared/ipc.ts'
import { loadChanges, useChanges } from '../changes/store.ts'
import { useDiscover } from '../discover/store.ts'
import { useReversal } from '../history/announce.ts'
import { useHistory } from '../history/store.ts'
import { closeImport, startImport } from '../import/store.ts'
import { closeExport } from '../integrations/export/store.ts'
import { loadLibrary, useLibrary } from '../library/store.ts'
import { closePlan, usePlan } from '../plan/store.ts'
import { cancel as cancelComposing, usePlayground } from '../playground/store.ts'
import { checkForUpdates, loadPlugins, usePlugins } from '../plugins/store.ts'
import { closeProposal } from '../proposal/store.ts'
import { loadReview, useReview } from '../review/store.ts'
import { useToasts } from '../ui/toasts.ts'
import { loadSession, refresh, showScreen, useApp } from './store.ts'

export function connect(): void {
  useApp.subscribe((state, previous) => {
    const isNewHome = state.session?.home !== previous.session?.home
    if (isNewHome) forgetHome()
    if (state.session?.home && (isNewHome || state.revision !== previous.revision)) {
      void loadLibrary()
      void loadPlugins()
      void loadChanges()
      void loadReview()
    }
  })
  window.satchel.subscribe((event) => {
    if (event.type === 'home-changed') refresh()
    if (event.type === 'menu' && useApp.getState().session?.home) runCommand(event.command)
  })
  // Not every file system reports its changes.
  window.addEventListener('focus', refresh)
  void loadSession()
}

function forgetHome(): void {
  closeImport()
  closePlan()
  closeProposal()
  closeExport()
  cancelComposing()
  usePlayground.setState(usePlayground.getInitialState(), true)
  useLibrary.setState(useLibrary.getInitialState(), true)
  usePlugins.setState(usePlugins.getInitialState(), true)
  useChanges.setState(useChanges.getInitialState(), true)
  useHistory.setState(useHistory.getInitialState(), true)
  useReversal.setState(useReversal.getInitialState(), true)
  useReview.setState(useReview.getInitialState(), true)
  useDiscover.setState(useDiscover.getInitialState(), true)
  useToasts.setState(useToasts.getInitialState(), true)
}

function runCommand(command: MenuCommand): void {
  if (command === 'find') {
    return [...document.querySelectorAll<HTMLInputElement>('input[type=search]')].at(-1)?.select()
  }
  if (usePlan.getState().flow) return undefined
  if (command === 'import') return startImport()
  showScreen(command === 'check-updates' ? 'plugins' : command)
  return command === 'check-updates' ? void checkForUpdates() : undefined
}
