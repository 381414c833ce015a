import { hasComposer, refreshLauncher } from '../core/hooks/launcher.ts'
import { ownScript, type Context } from './context.ts'

/** So that the composer plugin, if the home has it, starts this very Satchel. */
export async function refreshComposer({ home, task }: Context): Promise<void> {
  if (!hasComposer(home)) return
  refreshLauncher(home, ownScript())
  await (await import('../core/app/carried-engine.ts')).refreshCarriedEngine(home, task)
}
