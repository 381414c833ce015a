// A package's tarball, fetched by the user's own npm, and so with their registry and login.
import { readdirSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import type { NpmPackage } from '../../../../shared/sources.ts'
import { attempt, SatchelError } from '../../base/errors.ts'
import { LIMITS } from '../../base/limits.ts'
import {
  hasProxyVariable,
  inertNpmVariables,
  networkFault,
  npmWords,
  pathFor,
} from '../../base/npm.ts'
import { findPrograms, runProgram, type Finished } from '../../base/programs.ts'
import type { Task } from '../../base/task.ts'
import { temporaryFolder } from '../../base/temporary-folder.ts'
import { hideCredentials } from '../reference.ts'
import { isSecure, isWebAddress, tooLarge } from './http.ts'
import { readLocalArchive } from './local.ts'

const SECONDS = 300
const MEASURE_MS = 100
const NAME = /^(?:@[a-z\d][\w.-]*\/[\w.-]+|[a-z\d][\w.-]*)$/i
const RANGE = /^[\w^~<>=*][\w.^~<>=*|+ -]*$/
/** npm reads such a name or version as a file on this machine. */
const TARBALL = /\.(?:tgz|tar|tar.gz)\s*$/i

/** npm would also take a folder, a repository or a URL, and those can run code or read this machine. */
export function packageFault({ name, version, registry }: NpmPackage): string | undefined {
  if (!NAME.test(name) || TARBALL.test(name)) return `"${name}" is not the name of an npm package.`
  if (version && (!RANGE.test(version) || TARBALL.test(version)))
    return `"${version}" is not a version, a range or a tag.`
  if (registry && !(isWebAddress(registry) && isSecure(new URL(registry))))
    return `The registry "${hideCredentials(registry)}" is not an https address.`
  return undefined
}

/** `name` or `name@range`. */
export function splitPackage(text: string): { npm: string; version?: string } {
  const [, npm = text, version] = /^(.[^@]*)@(.+)$/.exec(text) ?? []
  return { npm, version }
}

export async function fetchPackage(
  wanted: NpmPackage,
  task: Task,
  mostBytes: number = LIMITS.downloadBytes,
): Promise<Buffer> {
  const fault = packageFault(wanted)
  if (fault) throw new SatchelError('bad-source', fault, 'For example: npm:@team/kit@^1.2')
  const { name, version = 'latest', registry } = wanted
  const [program] = findPrograms('npm')
  if (!program)
    throw new SatchelError(
      'not-found',
      `The package ${name} needs npm, which was not found.`,
      'Install Node.js, which comes with npm, then try again.',
    )
  using folder = temporaryFolder()
  // Or npm would take the settings of a project further up.
  writeFileSync(path.join(folder.path, 'package.json'), '{}')
  const spec = `${name}@${version}`
  const cache = path.join(folder.path, 'cache')
  using limit = limitFilesIn(cache, spec, mostBytes)
  const npm = (args: readonly string[], proxy?: string): Promise<Finished> =>
    runProgram([program, '--no-update-notifier', ...args], {
      cwd: folder.path,
      seconds: SECONDS,
      signal: AbortSignal.any([limit.signal, ...(task.signal ? [task.signal] : [])]),
      variables: {
        ...inertNpmVariables(folder.path),
        ...(proxy && { HTTPS_PROXY: proxy }),
        PATH: pathFor(program),
        NO_COLOR: '1',
      },
    })
  const usualRegistry = async (): Promise<string> =>
    (await npm(['config', 'get', 'registry'])).stdout.trim()
  const proxy = hasProxyVariable()
    ? undefined
    : await task.proxyFor?.(registry ?? (await usualRegistry()))
  const flags = ['--ignore-scripts', '--cache=cache', '--pack-destination=.']
  const { code, stderr } = await npm(['pack', ...flags, ...registryFlags(wanted), spec], proxy)
  const tarball = readdirSync(folder.path).find((file) => file.endsWith('.tgz'))
  if (code !== 0 || !tarball) throw explain(spec, stderr)
  return readLocalArchive(path.join(folder.path, tarball), spec)
}

/** npm has no limit of its own, but writes a download to its cache as it arrives. */
function limitFilesIn(
  cache: string,
  spec: string,
  mostBytes: number,
): Disposable & { signal: AbortSignal } {
  const controller = new AbortController()
  const isAnyTooLarge = (): boolean =>
    readdirSync(cache, { recursive: true, encoding: 'utf8' }).some(
      (file) => statSync(path.join(cache, file)).size > mostBytes,
    )
  const timer = setInterval(() => {
    if (attempt(isAnyTooLarge)) controller.abort(tooLarge(spec, mostBytes))
  }, MEASURE_MS)
  return { signal: controller.signal, [Symbol.dispose]: () => clearInterval(timer) }
}

/** A registry that the user has set for the scope would otherwise come first. */
function registryFlags({ name, registry }: NpmPackage): string[] {
  if (!registry) return []
  const scope = /^@[^/]+/.exec(name)?.[0]
  return [`--registry=${registry}`, ...(scope ? [`--${scope}:registry=${registry}`] : [])]
}

function explain(spec: string, output: string): SatchelError {
  const cause = networkFault(output)
  if (cause)
    return new SatchelError(
      'network',
      `npm could not download ${spec} (${cause}).`,
      "Check your connection, and the registry and proxy in npm's settings, then try again.",
    )
  if (/\b(?:E404|ETARGET|ENOVERSIONS)\b/.test(output))
    return new SatchelError(
      'not-found',
      `The registry has no ${spec}.`,
      'Check the name and version. For a private package, run "npm login" first.',
    )
  if (/\b(?:E40[13]|ENEEDAUTH)\b/.test(output))
    return new SatchelError(
      'no-access',
      `The registry does not let you have ${spec}.`,
      'Run "npm login" for that registry, then try again.',
    )
  return new SatchelError(
    'program-failed',
    `npm could not fetch ${spec}: ${npmWords(hideCredentials(output)) || 'it gave no reason'}.`,
    'Try it in a terminal, with "npm view".',
  )
}
