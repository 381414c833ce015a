import { z } from 'zod'
import { takes } from './ipc-call.ts'
import { nothing, texts } from './ipc-inputs.ts'
import type { Survey } from './move-in.ts'
import type { Plan } from './plan.ts'

export const MOVE_IN_CALLS = {
  'moveIn.survey': takes(nothing).gives<Survey>(),
  /** It is applied as any plan is. */
  'moveIn.plan': takes(z.object({ ids: texts })).gives<{ id: string; plan: Plan }>(),
}
