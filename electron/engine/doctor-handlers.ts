import type { EngineChannel, Handlers } from '../../shared/ipc.ts'
import { refreshCarriedEngine } from '../core/app/carried-engine.ts'
import type { Task } from '../core/base/task.ts'
import { Doctor } from '../core/doctor/doctor.ts'
import type { Home } from '../core/hermes/home.ts'
import type { Library } from '../core/library/library.ts'
import type { OnScreen } from './on-screen.ts'

export function doctorHandlers(
  home: Home,
  library: Library,
  onScreen: OnScreen,
): Handlers<EngineChannel & `doctor.${string}`, Task> {
  const doctor = new Doctor(home, library)
  return {
    async 'doctor.examine'(_, task) {
      await refreshCarriedEngine(home, task)
      return doctor.examine(task)
    },
    'doctor.tryInHermes': (_, task) => doctor.tryInHermes(task),
    'doctor.propose': ({ ids }, task) =>
      onScreen.propose((now) => doctor.planFixes(ids, now), task),
  }
}
