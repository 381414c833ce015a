import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { ROOT } from './paths.ts'

/** A failure whose message is all that the user needs: no stack trace is printed. */
export class TaskError extends Error {}

export type Command = readonly [program: string, ...args: string[]]

export const isRoot = process.getuid?.() === 0

export function say(message: string): void {
  console.error(`[setup] ${message}`)
}

export function run([program, ...args]: Command): void {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit' })
  if (status !== 0) {
    throw new TaskError(
      `${[program, ...args].join(' ')} failed: ${error?.message ?? `exit ${status}`}`,
    )
  }
}

/** The command's output, or undefined if it is missing or fails. */
export function capture([program, ...args]: Command): string | undefined {
  const result = spawnSync(program, args, { cwd: ROOT, encoding: 'utf8', maxBuffer: 2 ** 26 })
  return result.status === 0 ? result.stdout : undefined
}

/** A program from `node_modules`, started through Node so that Windows needs no shell. */
export function tool(packageName: string, program: string, ...args: string[]): Command {
  const folder = path.join(ROOT, 'node_modules', packageName)
  const { bin }: { bin: string | Record<string, string> } = JSON.parse(
    readFileSync(path.join(folder, 'package.json'), 'utf8'),
  )
  const script = typeof bin === 'string' ? bin : bin[program]
  if (!script) throw new TaskError(`${packageName} has no program called ${program}`)
  return [process.execPath, path.join(folder, script), ...args]
}

export function reportFailure(work: () => void): void {
  try {
    work()
  } catch (error) {
    if (!(error instanceof TaskError)) throw error
    console.error(`\n${error.message}`)
    process.exitCode = 1
  }
}
