import type { Committed } from '../../shared/plan.ts'
import type { Terminal } from './terminal.ts'

/** Logs what failed, and what else the user should know. True if anything failed. */
export function logOutcome(
  terminal: Terminal,
  { missed, notices = [] }: Omit<Committed, 'operation'>,
): boolean {
  for (const notice of notices) terminal.log('WARNING', notice)
  for (const { key, problem } of missed) terminal.problem(problem, key)
  return missed.length > 0
}
