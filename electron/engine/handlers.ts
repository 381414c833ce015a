import { randomUUID } from 'node:crypto'
import type { EngineChannel, Handlers } from '../../shared/ipc.ts'
import { chooseConfigFile, configPathOf } from '../core/config/file.ts'
import { SatchelError } from '../core/errors.ts'
import type { Home } from '../core/hermes/home.ts'
import { Library } from '../core/library/library.ts'
import { listSkillFiles, readSkillFile } from '../core/library/skill-files.ts'
import { claudeCodePlugins } from '../core/sources/claude-code.ts'
import { applyPlan } from '../core/sync/apply.ts'
import { moveOldClones } from '../core/sync/old-clones.ts'
import { makePlan, type PreparedPlan } from '../core/sync/plan.ts'
import { listPlugins } from '../core/sync/plugins.ts'
import type { Task } from '../core/task.ts'
import { changesHandlers } from './changes-handlers.ts'
import { historyHandlers } from './history-handlers.ts'
import { hookHandlers } from './hook-handlers.ts'
import { interopHandlers } from './interop-handlers.ts'
import { playgroundHandlers } from './playground-handlers.ts'
import { Proposals } from './proposals.ts'
import { reviewHandlers } from './review-handlers.ts'
import { rtkHandlers } from './rtk-handlers.ts'
import { SourceBrowser } from './source-browser.ts'

export function createHandlers(home: Home): Handlers<EngineChannel, Task> {
  const library = new Library(home)
  const browser = new SourceBrowser(home)
  const proposals = new Proposals(home)
  /** The plan on screen. The page gets its description, and applies it by id. */
  let shown: { id: string; prepared: PreparedPlan } | undefined

  return {
    'home.info': () => ({ path: home.root, configFile: configPathOf(home) }),
    'home.chooseConfig': ({ path }) => chooseConfigFile(home, path),

    'library.list': () => library.list(),
    'library.files': ({ directory }) => listSkillFiles(library.require(directory)),
    'library.read': ({ directory, file }) => readSkillFile(library.require(directory), file),

    'plugins.list': () => listPlugins(home),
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
      return { id: shown.id, plan: prepared.plan }
    },
    async 'plan.apply'({ id, accept }, task) {
      if (shown?.id !== id)
        throw new SatchelError('stale', 'This plan is out of date.', 'Make the plan again.')
      const { prepared } = shown
      shown = undefined
      return applyPlan(prepared, { ...task, accept })
    },

    ...changesHandlers(home),
    ...historyHandlers(home),
    ...reviewHandlers(home, library),
    ...playgroundHandlers(home, library),
    ...hookHandlers(home, proposals),
    ...rtkHandlers(home),
    ...interopHandlers(home, proposals),
  }
}
