// Wires the stores to the main process, once.
import type { StoreApi } from 'zustand'
import type { MenuCommand } from '../../shared/commands.ts'
import { useActivity } from '../activity/store.ts'
import { call, parseAnswer } from '../api.ts'
import { useChanges } from '../changes/store.ts'
import { useTypedTexts } from '../changes/typed-texts.ts'
import { useDiscover } from '../discover/store.ts'
import { useEditor } from '../editor/store.ts'
import { useReversal } from '../history/announce.ts'
import { useHistory } from '../history/store.ts'
import { closeImport, useImport } from '../import/store.ts'
import { closeExport, renewExport } from '../integrations/export/store.ts'
import { useLibrary } from '../library/store.ts'
import { closeBackup } from '../backup/store.ts'
import { closeMoveIn, offerMoveIn, useMoveIn } from '../move-in/store.ts'
import { closePlan, renewPlan } from '../plan/store.ts'
import { cancel as cancelComposing, usePlayground } from '../playground/store.ts'
import { checkInBackground, usePlugins } from '../plugins/store.ts'
import { closeProposal, renewProposal } from '../proposal/store.ts'
import { closeFileDialogs } from '../remote/files.ts'
import { useReview } from '../review/store.ts'
import { showProblem, showToast, useToasts } from '../ui/toasts.ts'
import { runFromMenu } from './commands.ts'
import { windowTitle } from './home-names.ts'
import {
  answerTo,
  forgetQueries,
  presumeAnswer,
  reloadQueries,
  untilLoaded,
  watchQuery,
} from './queries.ts'
import { remember } from './remember.ts'
import { forgetChanges } from './run-change.ts'
import { loadSession, refresh, useApp } from './store.ts'

const CHECK_EVERY_MS = 6 * 3_600_000

/** Each connection has a new engine, which knows no plan on screen. The home may have changed too. */
function catchUp(): void {
  refresh()
  renewPlan()
  renewExport()
  renewProposal()
}

export function connect(): void {
  let stopRemembering: (() => void) | undefined
  let checking: ReturnType<typeof setInterval> | undefined

  useApp.subscribe(({ session, revision }, previous) => {
    if (session !== previous.session) document.title = windowTitle(session)
    if (!session || (!session.home && !previous.session?.home)) return
    const isNewHome = session.home !== previous.session?.home
    if (isNewHome) {
      stopRemembering?.()
      forgetHome()
      if (!session.home) return clearInterval(checking)
      stopRemembering = remember(session.home)
      watchHome()
      if (session.remote) watchAhead()
      // The demo is no place for the user's own things.
      if (!session.sampleSource) void offerMoveIn()
    }
    if (revision !== previous.revision) {
      reloadQueries()
      // A profile may have been made meanwhile.
      void loadSession()
    }
    if (!isNewHome && session.checksForUpdates === previous.session?.checksForUpdates) return
    clearInterval(checking)
    if (!session.checksForUpdates) return
    checking = setInterval(() => void checkInBackground(), CHECK_EVERY_MS)
    void untilLoaded().then(checkInBackground)
  })
  const firstSession = loadSession()
  window.satchel.subscribe((event) => {
    if (event.type === 'home-changed') refresh()
    if (event.type === 'session-changed' || event.type === 'connection') void loadSession()
    if (event.type === 'connection' && event.connection.state === 'connected') catchUp()
    if (event.type === 'engine-stopped') offerRestart()
    // After the session, whose home starts with no messages.
    if (event.type === 'home-refused') void firstSession.then(() => showProblem(event.problem))
    // On macOS a command may have opened this very window.
    if (event.type === 'menu') void firstSession.then(() => obeyMenu(event.command))
  })
  // Not every file system reports its changes.
  window.addEventListener('focus', () => {
    if (answerTo('library.list', undefined)) void call('home.lookAfresh', undefined).then(refresh)
  })
}

async function obeyMenu(command: MenuCommand): Promise<void> {
  if (!useApp.getState().session?.home) return
  // Without the list it would check no plugin, and call them all up to date.
  if (command === 'check-updates' && !answerTo('plugins.list', undefined)) await untilLoaded()
  runFromMenu(command)
}

/** What the sidebar and the commands need at any time. The Library first, so that it waits for no other. */
function watchHome(): void {
  void showLastLibrary()
  watchQuery('library.list', undefined)
  watchQuery('home.watch', undefined, () => {
    const watching = answerTo('home.watch', undefined)
    // Whatever changed between the first reading and the watching has gone unreported.
    if (watching?.ok && watching.value.isNew) reloadQueries()
  })
  for (const list of ['plugins.list', 'review.list', 'changes.list', 'activity.count'] as const)
    watchQuery(list, undefined)
}

/** Each is the first of three calls that wait for one another, and a round trip may be long. */
function watchAhead(): void {
  watchQuery('history.list', {})
  for (const list of ['taps.list', 'activity.changes', 'activity.writes'] as const)
    watchQuery(list, undefined)
}

async function showLastLibrary(): Promise<void> {
  const home = useApp.getState().session?.home
  const last = await call('app.lastLibrary', undefined)
  const earlier = last.ok && last.value ? parseAnswer<'library.list'>(last.value) : undefined
  if (earlier?.ok && useApp.getState().session?.home === home)
    presumeAnswer('library.list', undefined, earlier)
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
  forgetQueries()
  closeImport()
  closeMoveIn()
  closeBackup()
  closePlan()
  closeProposal()
  closeExport()
  closeFileDialogs()
  cancelComposing()
  const reset = <State>(store: StoreApi<State>): void =>
    store.setState(store.getInitialState(), true)
  // The request was typed, and is as good for this home.
  usePlayground.setState(({ request }) => ({ ...usePlayground.getInitialState(), request }), true)
  useImport.setState({ ownTicks: undefined })
  reset(useMoveIn)
  reset(useLibrary)
  reset(useEditor)
  reset(usePlugins)
  reset(useChanges)
  reset(useTypedTexts)
  reset(useActivity)
  reset(useHistory)
  reset(useReversal)
  reset(useReview)
  reset(useDiscover)
  reset(useToasts)
  forgetChanges()
}
