import { z } from 'zod'
import { takes } from './ipc-call.ts'
import { nothing } from './ipc-inputs.ts'
import type { LockStatus } from './lock.ts'
import type { Committed } from './plan.ts'

export const LOCK_CALLS = {
  'lock.status': takes(nothing).gives<LockStatus>(),
  /** Writes it from the home as it is, or deletes it. */
  'lock.set': takes(z.object({ isOn: z.boolean() })).gives<
    Committed & { readonly notes: readonly string[] }
  >(),
}
