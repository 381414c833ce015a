import { SatchelError } from '../base/errors.ts'
import { findPrograms, runProgram, type Finished, type ProgramOptions } from '../base/programs.ts'
import { redactAndTruncate } from '../base/text/quoting.ts'

export function findAdk(): string | undefined {
  return findPrograms('adk')[0]
}

export function runAdk(args: readonly string[], options: ProgramOptions): Promise<Finished> {
  const program = findAdk()
  if (!program)
    throw new SatchelError(
      'not-found',
      "Aither's adk was not found.",
      'Install it with: pipx install awdk',
    )
  return runProgram([program, ...args], {
    ...options,
    variables: { PYTHONUNBUFFERED: '1', PYTHONUTF8: '1' },
  })
}

/** The JSON that a command prints, without the notices that adk may put around it. */
export async function askAdk(args: readonly string[], signal?: AbortSignal): Promise<unknown> {
  const { code, stdout, stderr } = await runAdk(args, { seconds: 45, signal })
  const value = code === 0 ? jsonBetweenNotices(stdout) : undefined
  if (value !== undefined) return value
  const said =
    /^.*error:.*/im.exec(stdout + stderr)?.[0] ?? (stderr || stdout).trim().split('\n').at(-1)
  throw new SatchelError(
    'program-failed',
    `"adk ${args.slice(0, 2).join(' ')}" failed: ${redactAndTruncate(said || 'it printed nothing')}.`,
    "Try it in a terminal, and check that this adk is Aitherium's.",
  )
}

export function jsonBetweenNotices(text: string): unknown {
  for (const json of [
    text,
    /^\{\s*$[^]*?^\}|^\[\s*$[^]*?^\]/m.exec(text)?.[0],
    /^(?:\{.*\}|\[(?:\{.*\})?\])\s*$/m.exec(text)?.[0],
  ]) {
    try {
      return JSON.parse(json ?? '')
    } catch {
      // The next reading may do.
    }
  }
  return undefined
}
