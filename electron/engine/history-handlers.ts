import type { EngineChannel, Handlers } from '../../shared/ipc.ts'
import { freeCache, prune } from '../core/actions/prune.ts'
import { reverse } from '../core/actions/reverse.ts'
import { applyChange } from '../core/actions/run.ts'
import type { Task } from '../core/base/task.ts'
import { sideOf } from '../core/changes/edited-skill.ts'
import type { Home } from '../core/hermes/home.ts'
import { listHistory, readOperation } from '../core/history/operations.ts'
import { planKeepDays, readStorage } from '../core/history/retention.ts'
import { HistorySearch } from '../core/history/search.ts'
import { cacheBytes } from '../core/requests/cache-upkeep.ts'
import { Objects } from '../core/store/objects.ts'

export function historyHandlers(home: Home): Handlers<EngineChannel & `history.${string}`, Task> {
  const objects = new Objects(home)
  const content = (hash: string): Buffer | undefined => objects.get(hash)
  const search = new HistorySearch(home)
  return {
    'history.list': ({ key }) => listHistory(home, key),
    'history.search': ({ query }) => search.find(query),
    'history.entry': ({ id, key }) => readOperation(home, id, key),
    'history.contents': ({ before, after }) => ({
      before: sideOf(before, content),
      after: sideOf(after, content),
    }),
    'history.reverse': ({ request, confirmed }) => reverse(home, request, confirmed),
    'history.storage': () => readStorage(home),
    async 'history.setKeepDays'({ days }) {
      const committed = await applyChange(home, () => planKeepDays(home, days))
      await prune(home)
      return committed
    },
    'history.dropOldEdits': () => prune(home, { dropEdits: true }),
    'history.cacheBytes': () => cacheBytes(home),
    'history.freeCache': (_, task) => freeCache(home, task),
  }
}
