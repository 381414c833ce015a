import type { MOVE_IN_CALLS } from '../../shared/ipc-move-in.ts'
import type { Handlers } from '../../shared/ipc.ts'
import type { Task } from '../core/base/task.ts'
import type { Home } from '../core/hermes/home.ts'
import { planMoveIn } from '../core/move-in/plan.ts'
import { surveyComputer } from '../core/move-in/survey.ts'
import type { OnScreen } from './on-screen.ts'

export function moveInHandlers(
  home: Home,
  onScreen: OnScreen,
): Handlers<keyof typeof MOVE_IN_CALLS, Task> {
  return {
    'moveIn.survey': () => surveyComputer(home),
    'moveIn.plan': ({ ids }, task) =>
      onScreen.showPlan((now) => planMoveIn(home, { type: 'move-in', ids }, now), task),
  }
}
