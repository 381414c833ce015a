import type { EngineChannel, Handlers } from '../../shared/ipc.ts'
import { applyChange } from '../core/actions/run.ts'
import type { Task } from '../core/base/task.ts'
import { Catalogue } from '../core/discover/catalogue.ts'
import { lookInside } from '../core/discover/complete.ts'
import type { Home } from '../core/hermes/home.ts'
import { tendCaches } from '../core/requests/cache-upkeep.ts'
import { planRemoveTap, prepareTap } from '../core/taps/prepare.ts'
import { readTapSkill } from '../core/taps/reading.ts'
import { listTaps, refreshTaps } from '../core/taps/taps.ts'

export function tapHandlers(home: Home): Handlers<EngineChannel & `taps.${string}`, Task> {
  const catalogue = new Catalogue(home)
  return {
    async 'taps.list'() {
      const problems = await catalogue.complete()
      return { taps: listTaps(home), problems }
    },
    async 'taps.search'({ query, ...options }) {
      await catalogue.complete()
      return catalogue.search(query, options)
    },
    async 'taps.add'({ repo }, task) {
      const outcome = await applyChange(home, () => prepareTap(home, repo, task), task)
      task.onProgress?.({ message: 'Working out how well it will work' })
      await catalogue.complete()
      await tendCaches(home, false)
      return outcome
    },
    'taps.remove': ({ repo }) => applyChange(home, () => planRemoveTap(home, repo)),
    async 'taps.refresh'(_, task) {
      const problems = await refreshTaps(home, task)
      await catalogue.complete()
      await tendCaches(home, false)
      return problems
    },
    'taps.read': (skill, task) => readTapSkill(home, skill, task),
    'taps.lookInside': (plugin, task) => lookInside(home, plugin, task),
  }
}
