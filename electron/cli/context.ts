import { realpathSync } from 'node:fs'
import path from 'node:path'
import type { Task } from '../core/base/task.ts'
import type { Home } from '../core/hermes/home.ts'
import type { Terminal } from './terminal.ts'

export const EXIT = { done: 0, failed: 1, usage: 2 } as const
export type ExitCode = (typeof EXIT)[keyof typeof EXIT]

/** In place of a command: take one from a Satchel on another machine. */
export const ATTEND = '--attend'

/** What differs for a command that runs for a user on another machine. */
export interface Attendance extends Pick<Task, 'standInFor'> {
  readonly reword: Terminal['reword']
  /** What that user gives to `--hermes-home` for a folder here. */
  readonly addressOf: (folder: string) => string
}

/** What every command is given. */
export interface Context {
  readonly home: Home
  /** By a flag or `HERMES_HOME`, rather than found. */
  readonly isHomeNamed: boolean
  /** Set for a user on another machine, whose own Satchel names the home. */
  readonly attendance?: Attendance
  readonly terminal: Terminal
  readonly task: Task
}

/** The file that this command was started from. */
export function ownScript(): string {
  return realpathSync(process.argv[1] ?? '')
}

/** The folder that holds `dist/`. */
export function appRoot(): string {
  const folder = path.dirname(ownScript())
  return path.resolve(folder, path.basename(folder) === 'bin' ? '..' : '../..')
}

export const DRY_RUN_NOTE = 'This was a dry run: nothing was changed.'
export const RELOAD_NOTE = 'A running Hermes sees this after /reload-skills or a restart.'

export interface ReportFlags {
  readonly json?: boolean
}

export interface WriteFlags extends ReportFlags {
  readonly dryRun?: boolean
}
