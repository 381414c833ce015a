import { realpathSync } from 'node:fs'
import type { Task } from '../core/base/task.ts'
import type { Home } from '../core/hermes/home.ts'
import type { Terminal } from './terminal.ts'

export const EXIT = { done: 0, failed: 1, usage: 2 } as const
export type ExitCode = (typeof EXIT)[keyof typeof EXIT]

/** What every command is given. */
export interface Context {
  readonly home: Home
  /** By a flag or `HERMES_HOME`, rather than found. */
  readonly isHomeNamed: boolean
  readonly terminal: Terminal
  readonly task: Task
}

/** The file that this command was started from. */
export function ownScript(): string {
  return realpathSync(process.argv[1] ?? '')
}

export const RELOAD_NOTE = 'A running Hermes sees this after /reload-skills or a restart.'

export interface ReportFlags {
  readonly json?: boolean
}

export interface WriteFlags extends ReportFlags {
  readonly dryRun?: boolean
}
