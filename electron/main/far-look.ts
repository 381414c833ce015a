import { app } from 'electron'
import type { Task } from '../core/base/task.ts'
import type { Address } from '../core/remote/address.ts'
import { lookAt, type Sighting } from '../core/remote/far-engine.ts'
import { loginShellVariables } from './system-settings.ts'

/** With the programs and the agent that the user's terminal has. */
export async function lookFromHere(address: Address, task: Task): Promise<Sighting> {
  const { HERMES_HOME: _, ...variables } = await loginShellVariables()
  Object.assign(process.env, variables)
  return lookAt(address, app.getAppPath(), task)
}
