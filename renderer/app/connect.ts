// Wires the stores to the main process, once.
import type { StoreApi } from 'zustand'
import type { MenuCommand } from '../../shared/commands.ts'
import { call } from '../api.ts'
import { loadChanges, useChanges } from '../changes/store.ts'
import { useTypedTexts } from '../changes/typed-texts.ts'
import { useDiscover } from '../discover/store.ts'
import { useEditor } from '../editor/store.ts'
import { useReversal } from '../history/announce.ts'
import { useHistory } from '../history/store.ts'
import { closeImport } from '../import/store.ts'
import { closeExport } from '../integrations/export/store.ts'
import { loadLibrary, useLibrary } from '../library/store.ts'
import { closePlan } from '../plan/store.ts'
import { cancel as cancelComposing, usePlayground } from '../playground/store.ts'
import { checkInBackground, loadPlugins, usePlugins } from '../plugins/store.ts'
import { closeProposal } from '../proposal/store.ts'
import { loadReview, useReview } from '../review/store.ts'
import { showToast, useToasts } from '../ui/toasts.ts'
import { runFromMenu } from './commands.ts'
import { forgetLoading, noteLoading } from './loading.ts'
import { remember } from './remember.ts'
import { forgetChanges } from './run-change.ts'
import { loadSession, refresh, useApp } from './store.ts'

const CHECK_EVERY_MS = 6 * 3_600_000

export function connect(): void {
  let stopRemembering: (() => void) | undefined
  let checking: ReturnType<typeof setInterval> | undefined

  useApp.subscribe(({ session, revision }, previous) => {
    if (!session?.home) return
    const isNewHome = session.home !== previous.session?.home
    if (isNewHome) {
      stopRemembering?.()
      forgetHome()
      stopRemembering = remember(session.home)
    }
    const loading = isNewHome || revision !== previous.revision ? reload() : undefined
    // A profile may have been made meanwhile.
    if (revision !== previous.revision) void loadSession()
    if (!isNewHome && session.checksForUpdates === previous.session?.checksForUpdates) return
    clearInterval(checking)
    if (!session.checksForUpdates) return
    checking = setInterval(() => void checkInBackground(), CHECK_EVERY_MS)
    void Promise.resolve(loading).then(checkInBackground)
  })
  const firstSession = loadSession()
  window.satchel.subscribe((event) => {
    if (event.type === 'home-changed') refresh()
    if (event.type === 'session-changed') void loadSession()
    if (event.type === 'engine-stopped') offerRestart()
    // On macOS a command may have opened this very window.
    if (event.type === 'menu') void firstSession.then(() => obeyMenu(event.command))
  })
  // Not every file system reports its changes.
  window.addEventListener('focus', () => useLibrary.getState().list && refresh())
}

async function obeyMenu(command: MenuCommand): Promise<void> {
  if (!useApp.getState().session?.home) return
  // Without the list it would check no plugin, and call them all up to date.
  if (command === 'check-updates') await untilPluginsAreListed()
  runFromMenu(command)
}

async function untilPluginsAreListed(): Promise<void> {
  while (!usePlugins.getState().list) {
    const changed = Promise.withResolvers<unknown>()
    await changed.promise.finally(usePlugins.subscribe(changed.resolve))
  }
}

let underWay: Promise<void> | undefined
let isDueAgain = false

/** One round at a time, since a sync reports changes faster than a large home can be read. */
function reload(): Promise<void> {
  isDueAgain = underWay !== undefined
  return (underWay ??= noteLoading(loadAll()).finally(() => {
    underWay = undefined
    if (isDueAgain) void reload()
  }))
}

/** The Library first, so that it does not wait for the others in the engine. */
async function loadAll(): Promise<void> {
  await loadLibrary()
  const watching = await call('home.watch', undefined)
  await Promise.all([loadPlugins(), loadReview(), loadChanges()])
  // Whatever changed between the first reading and the watching has gone unreported.
  if (watching.ok && watching.value.isNew) await loadLibrary()
}

function offerRestart(): void {
  showToast({
    title: "Satchel's engine has stopped.",
    detail: 'Nothing is lost: a change that was under way is finished or left out whole.',
    isProblem: true,
    action: { label: 'Restart', run: refresh },
  })
}

function forgetHome(): void {
  // A round for the old home is never answered.
  underWay = undefined
  forgetLoading()
  forgetChanges()
  closeImport()
  closePlan()
  closeProposal()
  closeExport()
  cancelComposing()
  const reset = <State>(store: StoreApi<State>): void =>
    store.setState(store.getInitialState(), true)
  reset(usePlayground)
  reset(useLibrary)
  reset(useEditor)
  reset(usePlugins)
  reset(useChanges)
  reset(useTypedTexts)
  reset(useHistory)
  reset(useReversal)
  reset(useReview)
  reset(useDiscover)
  reset(useToasts)
}
