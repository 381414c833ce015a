import { randomUUID } from 'node:crypto'
import type { EngineChannel, Handlers } from '../../shared/ipc.ts'
import type { Plan } from '../../shared/plan.ts'
import { diagnostics } from '../core/app/diagnostics.ts'
import { keepPathCommand, pathCommand, setPathCommand } from '../core/app/path-command.ts'
import { watchHome } from '../core/app/watch.ts'
import { SatchelError } from '../core/base/errors.ts'
import type { Task } from '../core/base/task.ts'
import { chooseConfigFile, configPathOf } from '../core/config/file.ts'
import type { Home } from '../core/hermes/home.ts'
import type { Library } from '../core/library/library.ts'
import { makePlan, type PreparedPlan } from '../core/requests/make-plan.ts'
import { listPlugins } from '../core/requests/plugins.ts'
import { entriesWithUpdates } from '../core/requests/updates.ts'
import { claudeCodePlugins } from '../core/sources/claude-code.ts'
import { applyPlan } from '../core/sync/apply.ts'
import { moveOldClones } from '../core/sync/old-clones.ts'
import { changesHandlers } from './changes-handlers.ts'
import { CLI_SCRIPT } from './cli-script.ts'
import { historyHandlers } from './history-handlers.ts'
import { hookHandlers } from './hook-handlers.ts'
import { interopHandlers } from './interop-handlers.ts'
import { libraryHandlers } from './library-handlers.ts'
import { playgroundHandlers } from './playground-handlers.ts'
import { Proposals } from './proposals.ts'
import { reviewHandlers } from './review-handlers.ts'
import { rtkHandlers } from './rtk-handlers.ts'
import { SourceBrowser } from './source-browser.ts'

export function createHandlers(
  home: Home,
  library: Library,
  onHomeChange: () => void,
): Handlers<EngineChannel, Task> {
  let watcher: Disposable | undefined
  const browser = new SourceBrowser(home)
  const proposals = new Proposals(home)
  /** The plan on screen. The page gets its description, and applies it by id. */
  let shown: { id: string; prepared: PreparedPlan } | undefined

  return {
    'home.info': () => ({ path: home.root, configFile: configPathOf(home) }),
    'home.chooseConfig': ({ path }) => chooseConfigFile(home, path),
    'home.watch'() {
      if (watcher) return { isNew: false }
      watcher = watchHome(home, onHomeChange)
      keepPathCommand(CLI_SCRIPT)
      return { isNew: true }
    },
    'home.diagnostics': ({ problems }) => diagnostics(home, problems),
    'command.status': () => pathCommand(),
    'command.set': ({ isWanted }) => setPathCommand(CLI_SCRIPT, isWanted),

    'plugins.list': () => listPlugins(home),
    'plugins.updates': (_, task) => entriesWithUpdates(home, task),
    'plugins.moveClones': () => moveOldClones(home),

    'source.claudeCode': () => claudeCodePlugins(),
    'source.discover': ({ ref }, task) => browser.discover(ref, task),
    'source.preview': ({ ref, path }, task) => browser.preview(ref, path, task),

    async 'plan.make'({ request }, task) {
      const isFromBrowser = request.type === 'import' || request.type === 'select'
      const prepared = await makePlan(home, request, {
        ...task,
        fetcher: isFromBrowser ? browser.fetcher : undefined,
      })
      task.signal?.throwIfAborted()
      shown = { id: randomUUID(), prepared }
      return { id: shown.id, plan: withoutUnchanged(prepared.plan) }
    },
    async 'plan.apply'({ id, accept }, task) {
      if (shown?.id !== id)
        throw new SatchelError('stale', 'This plan is out of date.', 'Make the plan again.')
      const { prepared } = shown
      shown = undefined
      return applyPlan(prepared, { ...task, accept })
    },

    ...libraryHandlers(home, library, proposals),
    ...changesHandlers(home),
    ...historyHandlers(home),
    ...reviewHandlers(home, library),
    ...playgroundHandlers(home, library),
    ...hookHandlers(home, proposals),
    ...rtkHandlers(home),
    ...interopHandlers(home, proposals),
  }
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
