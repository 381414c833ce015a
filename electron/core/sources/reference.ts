// The addresses of repositories.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { domainToUnicode } from 'node:url'
import type { Source } from '../../../shared/sources.ts'
import { pathHint } from '../base/computer.ts'
import { SatchelError } from '../base/errors.ts'
import { expandTilde } from '../base/paths.ts'
import { imitated } from '../base/text/lookalikes.ts'

const URL_FORM = /^(?:https?|ssh|git|file):\/\/[^-\s]/i
const SCP_FORM = /^(?:[\w.][\w.-]*@)?\w[\w.-]+:(?![:-]|\/\/)\S+$/
const WELL_KNOWN_HOSTS = ['github.com', 'www.github.com', 'raw.githubusercontent.com', 'gitlab.com']

export function refuseLookalikeHost(address: string): void {
  const [, user = '', host = ''] =
    /^(?:\w+:\/\/)?(?:([^/\\?#@]*)@)?([^/\\?#:]+)[/\\?#:]/.exec(address) ?? []
  const name = domainToUnicode(host) || host
  if (!name.includes('.') || WELL_KNOWN_HOSTS.some((known) => `.${name}`.endsWith(`.${known}`)))
    return
  const original =
    WELL_KNOWN_HOSTS.find(
      (known) =>
        user.startsWith(known) ||
        name
          .split(known)
          .slice(1)
          .some((rest) => /^($|[.-])/.test(rest)),
    ) ?? imitated(name, WELL_KNOWN_HOSTS)
  if (!original) return
  throw new SatchelError(
    'bad-source',
    `${name} looks like ${original}, but is another host.`,
    'Check the address. Nothing was fetched. If you do mean it, write its entry in plugin-sync.yaml.',
  )
}

export function missingFolder(folder: string): SatchelError {
  return new SatchelError('not-found', `There is no folder ${folder}.`, pathHint())
}

export function githubUrl(ownerAndRepository: string): string {
  return `https://github.com/${ownerAndRepository.replace(/\.git$/, '')}.git`
}

/** Only git's own transports: `ext::` and its kind would run a program. */
export function isGitUrl(text: string): boolean {
  return URL_FORM.test(text) || SCP_FORM.test(text)
}

export function isLocalUrl(url: string): boolean {
  return /^file:/i.test(url) || path.isAbsolute(url)
}

/** For an address that a source gives: a stranger's must not make Satchel read this machine's repositories. */
export function mayFollow(url: string, isFromLocalSource: boolean): boolean {
  return isLocalUrl(url) ? isFromLocalSource : isGitUrl(url)
}

export function isCommitId(text: string): boolean {
  return /^[0-9a-f]{7,64}$/i.test(text)
}

/** The URL that the `git` key of an entry stands for. A path is relative to one of `bases`. */
export function gitUrlOf(value: string, bases: readonly string[]): string | undefined {
  if (isGitUrl(value)) return value
  const paths = bases.map((base) => path.resolve(base, expandTilde(value)))
  const existing = paths.find((candidate) => existsSync(candidate))
  if (existing) return existing
  if (/^[\w-]+\/[\w.-]+$/.test(value)) return githubUrl(value)
  return /^([~./\\]|[a-z]:[/\\])/i.test(value) ? paths[0] : undefined
}

export function repositoryName(urlOrPath: string): string {
  const trimmed = urlOrPath.replace(/[/\\]*(\.git)?[/\\]*$/, '')
  return trimmed.split(/[/\\:]/).at(-1) ?? ''
}

/** Equal for spellings of one address. On disk, `x` and `x.git` can be two repositories. */
export function sameRepositoryKey(url: string): string {
  const trimmed = hideCredentials(url).replace(/\/+$/, '')
  return isLocalUrl(url) ? trimmed : trimmed.replace(/\.git$/, '')
}

/** Drops the user and password, or token, from every web address in the text. */
export function hideCredentials(text: string): string {
  return text.replace(/\b(https?:\/\/)[^/\\?#\s]+@/gi, '$1')
}

/** The keys of a source that may hold a URL. */
export const ADDRESS_KEYS = ['git', 'url', 'archive', 'index', 'registry'] as const

export function withoutCredentials<T extends Source>(source: T): T {
  const addresses = ADDRESS_KEYS.flatMap((key) =>
    source[key] ? [[key, hideCredentials(source[key])]] : [],
  )
  return { ...source, ...Object.fromEntries(addresses) }
}
