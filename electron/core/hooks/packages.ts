// Installs the Node packages that a plugin has locked, and runs none of its code or theirs.
import { existsSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { SatchelError } from '../base/errors.ts'
import { hashOfFile } from '../base/files.ts'
import {
  hasProxyVariable,
  inertNpmVariables,
  networkFault,
  npmWords,
  pathFor,
} from '../base/npm.ts'
import { findPrograms, runProgram, type Finished } from '../base/programs.ts'
import type { Task } from '../base/task.ts'
import { readOptionalJson } from '../base/text/json.ts'
import { requirePlainPackages } from './package-lock.ts'
import { MANIFEST, MODULES, PackageStage } from './package-stage.ts'

/** In Claude Code's order. Yarn and pnpm are missing since a project can make them run its code. */
const LOCK_FILES = ['bun.lock', 'bun.lockb', 'npm-shrinkwrap.json', 'package-lock.json']
const RECEIPT = '.satchel-packages.json'
const SECONDS = 300
const OUT_OF_DATE = /are in sync|lockfile had changes|lockfile is frozen/i

type Manager = 'npm' | 'bun'

/** The lock file that counts among a plugin's paths, which are relative to its root. */
export function lockFileIn(paths: readonly string[]): string | undefined {
  return paths.includes(MANIFEST) ? LOCK_FILES.find((name) => paths.includes(name)) : undefined
}

/** True too without a lock file, since nothing is left to install then. */
export function hasPackages(folder: string): boolean {
  const lock = lockFileAt(folder)
  if (!lock) return true
  return readOptionalJson(path.join(folder, MODULES, RECEIPT)).of === versionOf(folder, lock)
}

/** Unless it succeeds, the folder stays as it was. Does nothing without a lock file. */
export async function installPackages(folder: string, task: Task): Promise<void> {
  const lock = lockFileAt(folder)
  if (!lock) return
  task.signal?.throwIfAborted()
  const manager = lock.startsWith('bun') ? 'bun' : 'npm'
  if (manager === 'npm') requirePlainPackages(path.join(folder, lock))
  const program = requireProgram(manager, lock)
  const version = versionOf(folder, lock)
  task.onProgress?.({ message: `Installing packages with ${manager}` })
  await using stage = await PackageStage.beside(folder, lock)
  const { args, variables } = manager === 'npm' ? npmCall(stage.path) : BUN_CALL
  const finished = await runProgram([program, ...args], {
    cwd: stage.path,
    seconds: SECONDS,
    signal: task.signal,
    variables: {
      ...variables,
      ...(await proxyVariables(path.join(folder, lock), task)),
      PATH: pathFor(program),
      NO_COLOR: '1',
    },
  }).catch((error: unknown) => {
    if (!(error instanceof SatchelError) || task.signal?.aborted) throw error
    throw new SatchelError(
      error.code,
      `The plugin's packages were not installed: ${error.message}`,
      `Check your connection and that ${manager} works in a terminal, then try again.`,
    )
  })
  if (finished.code !== 0) throw explain(manager, lock, finished)
  await stage.deliver({ name: RECEIPT, text: JSON.stringify({ of: version }) })
}

interface Call {
  readonly args: readonly string[]
  readonly variables: Readonly<Record<string, string>>
}

const BUN_CALL: Call = {
  // With the other linker, which workspaces get by default, Bun 1.3 hangs when there is no network.
  args: ['install', '--frozen-lockfile', '--ignore-scripts', '--linker=hoisted'],
  variables: { GIT_ALLOW_PROTOCOL: 'https', GIT_TERMINAL_PROMPT: '0' },
}

/** Not with `--prefix`, which would make the plugin's `etc/npmrc` npm's global settings. */
function npmCall(stage: string): Call {
  return {
    args: ['ci', '--ignore-scripts', '--no-audit', '--no-fund', '--no-update-notifier'],
    variables: inertNpmVariables(stage),
  }
}

function lockFileAt(folder: string): string | undefined {
  return lockFileIn([MANIFEST, ...LOCK_FILES].filter((name) => existsSync(path.join(folder, name))))
}

function versionOf(folder: string, lock: string): string {
  return [MANIFEST, lock].map((name) => hashOfFile(path.join(folder, name))).join(' ')
}

function requireProgram(manager: Manager, lock: string): string {
  const [program] = findPrograms(manager)
  if (program) return program
  throw new SatchelError(
    'not-found',
    `The plugin's ${lock} needs ${manager}, which was not found.`,
    `Install ${manager === 'npm' ? 'Node.js, which comes with npm' : 'Bun'}, then try again.`,
  )
}

/** The user's own variables and npm settings come first. */
async function proxyVariables(lock: string, { proxyFor }: Task): Promise<Record<string, string>> {
  if (!proxyFor || hasProxyVariable()) return {}
  const url = /"resolved":\s*"(https:[^"]+)"/.exec(readFileSync(lock, 'utf8'))?.[1]
  const proxy = url && (await proxyFor(url))
  return proxy ? { HTTPS_PROXY: proxy } : {}
}

function explain(manager: Manager, lock: string, { code, stdout, stderr }: Finished): SatchelError {
  const output = stderr.trim() || stdout.trim()
  if (OUT_OF_DATE.test(output))
    return new SatchelError(
      'bad-manifest',
      `The plugin's ${lock} does not match its ${MANIFEST}.`,
      'Ask its author to update the lock file, or pin an earlier commit.',
    )
  const cause = networkFault(output)
  if (cause)
    return new SatchelError(
      'network',
      `${manager} could not download the plugin's packages (${cause}).`,
      `Check your connection, and the registry and proxy in ${manager}'s settings, then try again.`,
    )
  return new SatchelError(
    'program-failed',
    `${manager} could not install the plugin's packages: ${npmWords(output) || `exit code ${code}`}.`,
    "Try again, or tell the plugin's author. Only your own registry settings are used, not the plugin's.",
  )
}
