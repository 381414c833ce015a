import type { Handlers } from '../../shared/ipc.ts'
import type { LOCK_CALLS } from '../../shared/ipc-lock.ts'
import { plain } from '../core/actions/prepared.ts'
import { run } from '../core/actions/run.ts'
import type { Task } from '../core/base/task.ts'
import { configPathOf } from '../core/config/file.ts'
import type { Home } from '../core/hermes/home.ts'
import type { Library } from '../core/library/library.ts'
import { lockStatus } from '../core/lock/drift.ts'
import { planLock, planUnlock } from '../core/lock/locking.ts'

export function lockHandlers(
  home: Home,
  library: Library,
): Handlers<keyof typeof LOCK_CALLS, Task> {
  return {
    // The window asks for the Library first whenever it reloads, so that view is fresh.
    'lock.status': () => lockStatus(home, () => library.view),
    async 'lock.set'({ isOn }, task) {
      const plan = plain(() => (isOn ? planLock : planUnlock)(home, configPathOf(home)))
      const { view, outcome } = await run(home, plan, task)
      return { ...outcome, notes: view.notes ?? [] }
    },
  }
}
