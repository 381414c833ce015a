// Finding rtk. Two unrelated programs have the same name, so it has to show what it can do.
import { devNull } from 'node:os'
import path from 'node:path'
import { SatchelError, toProblem } from '../../base/errors.ts'
import { expandTilde } from '../../base/paths.ts'
import { findPrograms, runProgram } from '../../base/programs.ts'

const SECONDS = 5
const SAMPLE = Array.from(
  { length: 30 },
  (_, line) => `notes.txt:${line + 1}:a line with a match\n`,
).join('')

const INSTALL_COMMANDS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install rtk',
  win32: 'winget install rtk-ai.rtk',
}
export const INSTALL_COMMAND =
  INSTALL_COMMANDS[process.platform] ?? 'cargo install --git https://github.com/rtk-ai/rtk'

/** Undefined if it is the right program. */
export async function faultOfRtk(program: string): Promise<string | undefined> {
  if (findPrograms(program).length === 0) return `${program} is gone, or cannot be run.`
  try {
    const variables = { HOME: devNull, XDG_DATA_HOME: devNull, RTK_TELEMETRY_DISABLED: '1' }
    const { stdout } = await runProgram([program, 'pipe', '-f', 'grep'], {
      input: SAMPLE,
      seconds: SECONDS,
      variables,
    })
    return stdout.startsWith('30 matches')
      ? undefined
      : `${program} has no working "pipe": it is another program of that name, or older than 0.37.`
  } catch (error) {
    return toProblem(error).message
  }
}

/** The first that works: the recorded one, or one on PATH or in a usual place. */
export async function findRtk(
  recorded?: string,
): Promise<{ program: string | null; problem?: string }> {
  let problem: string | undefined
  for (const program of new Set([...(recorded ? [recorded] : []), ...findPrograms('rtk')])) {
    const fault = await faultOfRtk(program)
    if (!fault) return { program, problem: recorded && recorded !== program ? problem : undefined }
    problem ??= fault
  }
  return { program: null, problem }
}

export async function requireRtk({
  chosen,
  recorded,
}: {
  chosen?: string
  recorded?: string
}): Promise<string> {
  const file = chosen && path.resolve(expandTilde(chosen))
  const fault = file && (await faultOfRtk(file))
  const { program, problem } = file
    ? { program: fault ? null : file, problem: fault }
    : await findRtk(recorded)
  if (program) return program
  throw new SatchelError(
    'not-found',
    problem ?? 'rtk was not found.',
    `Choose its file, or install it with: ${INSTALL_COMMAND}`,
  )
}
