import type { Prepare } from '../core/actions/prepared.ts'
import { run, type RunResult, type RunOptions } from '../core/actions/run.ts'
import type { Context, WriteFlags } from './context.ts'

/** How every command that writes runs its change. */
export function runChange<View>(
  context: Context,
  { dryRun }: WriteFlags,
  prepare: Prepare<View>,
  options?: RunOptions<View>,
): Promise<RunResult<View>> {
  nameHome(context)
  return run(context.home, prepare, { ...context.task, ...options, dryRun })
}

export function nameHome({ home, attendance, terminal }: Context): void {
  if (!attendance) terminal.log('INFO', `Hermes home: ${home.root}`)
}
