// The user's own Hermes, for what only it can tell: whether it loads a plugin, and what its model says.
import { existsSync, readFileSync, statSync } from 'node:fs'
import path from 'node:path'
import { SatchelError } from '../base/errors.ts'
import { realLocation } from '../base/paths.ts'
import { findPrograms, runProgram } from '../base/programs.ts'
import type { Task } from '../base/task.ts'
import { asFields, type Fields } from '../base/text/json.ts'
import { rootOf, type Home } from './home.ts'
import { pythonSource } from './python-sources.ts'

const PATIENCE_SECONDS = 90
const PYTHON = process.platform === 'win32' ? 'python.exe' : 'python'
const SCRIPTS = process.platform === 'win32' ? 'Scripts' : 'bin'

/** The Python that Hermes is installed in. */
export function findHermesPython(home: Home): string | undefined {
  const root = rootOf(home.root)
  const beside = (program: string): string => path.join(path.dirname(program), PYTHON)
  return [
    ...findPrograms('hermes').flatMap((program) => {
      const real = realLocation(program)
      // A script names its interpreter, and the installer's wrapper names the real script.
      const named =
        statSync(real).size < 4096
          ? /(?:^#!|exec )"?(\/[^"\n]*?\/(?:python[\d.]*|hermes))\b/m.exec(
              readFileSync(real, 'utf8'),
            )?.[1]
          : undefined
      return [...(named ? [named.endsWith('hermes') ? beside(named) : named] : []), beside(real)]
    }),
    ...['venv', '.venv'].map((venv) => path.join(root, 'hermes-agent', venv, SCRIPTS, PYTHON)),
  ].find((python) => existsSync(python))
}

/** Calls a function of `hermes-plugins/probe.py`. */
export async function askHermes(
  home: Home,
  question: 'complete' | 'trust' | 'verify' | 'version',
  input: object,
  { signal }: Task = {},
): Promise<Fields> {
  const python = findHermesPython(home)
  if (!python)
    throw new SatchelError(
      'not-found',
      'Hermes was not found.',
      'Put its "hermes" command on PATH.',
    )
  // -P keeps the working folder out of the import path.
  const { stdout, stderr } = await runProgram(
    [python, '-P', '-c', pythonSource('probe.py'), question],
    {
      input: JSON.stringify(input),
      variables: { HERMES_HOME: home.root },
      seconds: PATIENCE_SECONDS,
      signal,
    },
  )
  try {
    return asFields(JSON.parse(stdout.trim().split('\n').at(-1) ?? ''))
  } catch {
    throw new SatchelError(
      'unexpected',
      `Hermes failed: ${stderr.trim().split('\n').at(-1)}`,
      'Check that "hermes" starts in a terminal.',
    )
  }
}
