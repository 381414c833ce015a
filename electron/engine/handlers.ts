import type { EngineChannel, Handlers } from '../../shared/ipc.ts'
import type { Plan } from '../../shared/plan.ts'
import type { Discovery } from '../../shared/sources.ts'
import { applyChange } from '../core/actions/run.ts'
import { diagnostics } from '../core/app/diagnostics.ts'
import type { HermesFollower } from '../core/app/hermes-follower.ts'
import { LiveHome } from '../core/app/live-home.ts'
import { refreshPathCommand, pathCommand, setPathCommand } from '../core/app/path-command.ts'
import type { Task } from '../core/base/task.ts'
import { configPathOf, planConfigFile } from '../core/config/file.ts'
import type { Home } from '../core/hermes/home.ts'
import type { Library } from '../core/library/library.ts'
import { makePlan } from '../core/requests/make-plan.ts'
import { listPlugins, reportCompatibility } from '../core/requests/plugins.ts'
import { entriesWithUpdates } from '../core/requests/updates.ts'
import { claudeCodePlugins } from '../core/sources/claude-code-marketplaces.ts'
import { isExtensionPart } from '../core/sources/unsupported.ts'
import { planMoveClones } from '../core/sync/old-clones.ts'
import { activityHandlers } from './activity-handlers.ts'
import { backupHandlers } from './backup-handlers.ts'
import { changesHandlers } from './changes-handlers.ts'
import { checkHandlers } from './check-handlers.ts'
import { CLI_SCRIPT } from './cli-script.ts'
import { doctorHandlers } from './doctor-handlers.ts'
import { extensionHandlers } from './extension-handlers.ts'
import { holdComposer } from './held-composer.ts'
import { hermesHandlers } from './hermes-handlers.ts'
import { historyHandlers } from './history-handlers.ts'
import { hookHandlers } from './hook-handlers.ts'
import { interopHandlers } from './interop-handlers.ts'
import { libraryHandlers } from './library-handlers.ts'
import { lockHandlers } from './lock-handlers.ts'
import { moveInHandlers } from './move-in-handlers.ts'
import { playgroundHandlers } from './playground-handlers.ts'
import { OnScreen } from './on-screen.ts'
import { reviewHandlers } from './review-handlers.ts'
import { rtkHandlers } from './rtk-handlers.ts'
import { setHandlers } from './set-handlers.ts'
import { SourceBrowser } from './source-browser.ts'
import { tapHandlers } from './tap-handlers.ts'

export function createHandlers(
  home: Home,
  library: Library,
  follower: HermesFollower,
  onHomeChange: () => void,
): Handlers<EngineChannel, Task> {
  const live = new LiveHome(home, library)
  const browser = new SourceBrowser(home)
  const onScreen = new OnScreen(home)
  const composer = holdComposer(home)

  return {
    'home.info': () => ({ path: home.root, configFile: configPathOf(home) }),
    'home.chooseConfig': async ({ path }) => {
      await applyChange(home, () => planConfigFile(home, path))
    },
    'home.watch'() {
      const isNew = live.watch(onHomeChange)
      if (isNew) refreshPathCommand(CLI_SCRIPT)
      return { isNew }
    },
    'home.lookAfresh': () => live.lookAfresh(),
    'home.diagnostics': ({ problems }) => diagnostics(home, problems),
    'command.status': () => pathCommand(),
    'command.set': ({ isWanted }) => setPathCommand(CLI_SCRIPT, isWanted),

    // The window asks for the Library first whenever it reloads, so that view is fresh.
    'plugins.list': () => listPlugins(home, () => library.view),
    'plugins.compatibility': () => reportCompatibility(home, library.view),
    'plugins.updates': (_, task) => entriesWithUpdates(home, task),
    'plugins.moveClones': () => applyChange(home, () => planMoveClones(home)),

    'source.claudeCode': () => claudeCodePlugins(),
    'source.discover': async ({ ref }, task) =>
      withoutExtensionParts(await browser.discover(ref, task)),
    'source.forecast': ({ ref }, task) => browser.forecast(ref, task),
    'source.preview': ({ ref, path }, task) => browser.preview(ref, path, task),

    async 'plan.make'({ request }, task) {
      const isFromBrowser = request.type === 'import' || request.type === 'select'
      const fetcher = isFromBrowser ? browser.fetcher : undefined
      const { id, plan } = await onScreen.showPlan(
        (now) => makePlan(home, request, { ...now, fetcher }),
        task,
      )
      return { id, plan: withoutUnchanged(plan) }
    },
    'plan.apply': ({ id, accept }, task) => onScreen.apply(id, accept, task),

    ...libraryHandlers(home, library, live, onScreen),
    ...moveInHandlers(home, onScreen),
    ...backupHandlers(home, onScreen),
    ...doctorHandlers(home, library, onScreen),
    ...changesHandlers(home, live),
    ...hermesHandlers(home, follower),
    ...activityHandlers(home),
    ...historyHandlers(home),
    ...reviewHandlers(home, library),
    ...tapHandlers(home),
    ...playgroundHandlers(home, library, composer),
    ...checkHandlers(home, library, composer, onScreen),
    ...setHandlers(home, library, live),
    ...lockHandlers(home, library),
    ...hookHandlers(home, onScreen),
    ...extensionHandlers(home),
    ...rtkHandlers(home),
    ...interopHandlers(home, onScreen),
  }
}

/** The page tells of hooks and servers by themselves, and not as something left out. */
function withoutExtensionParts(discovery: Discovery): Discovery {
  const plugins = discovery.plugins.map((plugin) => ({
    ...plugin,
    leftOut: plugin.leftOut.filter((part) => !isExtensionPart(part)),
  }))
  return { ...discovery, plugins }
}

/** The page lists no unchanged item, and thousands would keep it busy. A failed entry is told by having no items. */
function withoutUnchanged(plan: Plan): Plan {
  const entries = plan.entries.map((entry) =>
    entry.problems.length > 0
      ? entry
      : {
          ...entry,
          items: entry.items.filter(({ action, problem }) => action !== 'unchanged' || problem),
        },
  )
  return { ...plan, entries }
}
