// The addresses that name a download. Some can be told from a repository's only by asking.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Source } from '../../../../shared/sources.ts'
import { attempt, SatchelError } from '../../base/errors.ts'
import { expandTilde, isFolder } from '../../base/paths.ts'
import type { Task } from '../../base/task.ts'
import type { Named, Remotes } from '../address.ts'
import { decodePart, parsePage } from '../pages.ts'
import { hideCredentials, refuseLookalikeHost } from '../reference.ts'
import { ARCHIVE_ENDING } from './archive.ts'
import { isWebAddress, NotThere } from './http.ts'
import { isLocalArchive } from './local.ts'
import { splitPackage } from './npm.ts'
import { findIndex, readIndex, requireListed } from './site-index.ts'
import { skillFolderOf } from './site.ts'

const IN_INDEX_FOLDER = /^(.*\/\.well-known\/(?:agent-)?skills)(?:\/([^/]+)(\/.*)?)?$/
const SKILL_OF_ARCHIVE = /^(\w+:\/\/[^/]+\/[^?#]+\.(?:zip|tgz|tar|tar\.gz))@(?=[^/?#]+$)/i
const FORGES = /^(?:www\.)?(?:(?:github|gitlab|gitea)\.com|codeberg\.org|bitbucket\.org)$/
/** The page of a file in a repository, and its address for the file itself. */
const FILE_PAGE = /^(https:\/\/github\.com\/[^/]+\/[^/]+|.+\/-)\/blob\//

type Kind = 'site' | 'archive' | 'repository' | 'other'

/** An archive on this disk, with the one skill that may follow it after an `@`. */
export function readArchivePath(text: string): Named | undefined {
  const spelled = /^file:\/\//i.test(text) ? (attempt(() => fileURLToPath(text)) ?? text) : text
  const [, before = '', skill] = /^(.+)@([^@\\]+)$/.exec(spelled) ?? []
  for (const [name, asked] of [[spelled], [before, skill]]) {
    const archive = path.resolve(expandTilde(name ?? ''))
    if (isLocalArchive(archive)) return { source: { archive }, skill: asked, notes: [] }
  }
  return undefined
}

/** An archive's name in a folder that exists. Many repositories are called owner/something.skill. */
export function isMissingArchive(text: string): boolean {
  const isRepository = /^[\w-]+\/[^/]+\.(?:skill|plugin)$/i.test(text)
  return (
    ARCHIVE_ENDING.test(text) &&
    !isRepository &&
    !text.includes(':') &&
    isFolder(path.dirname(text)) &&
    !existsSync(text)
  )
}

/** Whether it names a download by its form alone. */
export function isDownloadText(text: string): boolean {
  return (
    /^(?:npm|well-known):/i.test(text) ||
    readArchivePath(text) !== undefined ||
    isMissingArchive(text)
  )
}

/** Undefined for what is to be read as a repository, or as a lone SKILL.md. */
export async function readDownloadAddress(
  text: string,
  remotes: Remotes,
  task: Task,
): Promise<Named | undefined> {
  if (/^npm:/i.test(text)) return { source: splitPackage(text.slice('npm:'.length)), notes: [] }
  const address = text.replace(/^well-known:(\w+:\/\/)?/i, (_, scheme = 'https://') => scheme)
  if (!isWebAddress(address)) return undefined
  refuseLookalikeHost(address)
  const url = new URL(address.replace(SKILL_OF_ARCHIVE, '$1#'))
  const ways: Record<Kind, () => Promise<Named | undefined>> = {
    site: () => readSite(url, task),
    archive: () => readArchiveUrl(url, remotes),
    repository: () => requireRepository(address.replace(/#.*/, ''), remotes),
    other: async () => undefined,
  }
  const kinds: Kind[] = address === text ? kindsOf(url) : ['site']
  const failures = new Map<Kind, SatchelError>()
  const hasEnding = ARCHIVE_ENDING.test(url.pathname)
  for (const kind of kinds) {
    try {
      return await ways[kind]()
    } catch (error) {
      task.signal?.throwIfAborted()
      if (!(error instanceof SatchelError)) throw error
      // Git has settings of its own, with which it may reach a host that Satchel cannot.
      const isUnreachable = error.code === 'network'
      const isOpen = isUnreachable ? hasEnding : error instanceof NotThere || kind === 'repository'
      if (!isOpen) throw isUnreachable ? ([...failures.values()][0] ?? error) : error
      failures.set(kind, error)
    }
  }
  throw (hasEnding ? failures.get('archive') : undefined) ?? [...failures.values()][0]
}

/** What a web address may be, the likeliest first. */
function kindsOf({ origin, hostname, pathname, search }: URL): Kind[] {
  const place = pathname.replace(/\/+$/, '')
  const isOwnerAndName = place.split('/').length === 3
  const [isForge, page] = [FORGES.test(hostname), parsePage(origin + place)]
  if (isForge && isOwnerAndName) return ['other']
  const isFolderPage = page?.place !== undefined && !page.file && !place.includes('/raw/')
  if (ARCHIVE_ENDING.test(place) && !isFolderPage) {
    if (page) return ['archive']
    // Many repositories are called something.skill.
    const mayBeRepository = isOwnerAndName && !search && /\.(?:skill|plugin)$/i.test(place)
    return mayBeRepository ? ['repository', 'archive'] : ['archive', 'repository']
  }
  if (page || isForge || /\.git(?:@|$)/.test(place)) return ['other']
  if (/\.md$/i.test(place)) return IN_INDEX_FOLDER.test(place) ? ['site', 'other'] : ['other']
  if (place.endsWith('/index.json') || IN_INDEX_FOLDER.test(place)) return ['site']
  return place === '' ? ['site', 'repository'] : ['repository', 'site', 'archive']
}

async function requireRepository(git: string, { refsOf }: Remotes): Promise<undefined> {
  if ((await refsOf(git)).length === 0) throw new NotThere(git, 'is no repository, or an empty one')
  return undefined
}

/** It may end in `#sha256=…`, or in `#skill`. */
async function readArchiveUrl(url: URL, { open }: Remotes): Promise<Named> {
  const fragment = decodePart(url.hash.slice(1))
  const sha256 = /^sha256[=:](.+)$/.exec(fragment)?.[1]
  const archive = url.href.replace(/#.*/, '').replace(FILE_PAGE, '$1/raw/')
  const source: Source = { archive, sha256 }
  await open(source)
  return { source, skill: (!sha256 && fragment) || undefined, notes: [] }
}

/** A site, its index, or one of its skills: by its folder, or as `index.json#name`. */
async function readSite(url: URL, task: Task): Promise<Named> {
  const place = url.href.replace(/[?#].*/, '').replace(/\/+$/, '')
  const isIndex = place.endsWith('/index.json')
  const [, folder, own, file] = (!isIndex && IN_INDEX_FOLDER.exec(place)) || []
  const given = isIndex ? place + url.search : folder && `${folder}/index.json`
  const options = { ...task, mayChangeHost: true }
  const index = await (given ? readIndex(given, options) : findIndex(place, options))
  const name = decodePart(own?.replace(ARCHIVE_ENDING, '') ?? (isIndex ? url.hash.slice(1) : ''))
  if (name) requireListed(index, name)
  const unused = [
    file !== '/SKILL.md' && file,
    !isIndex && url.search && '?…',
    !isIndex && url.hash,
  ].filter(Boolean)
  const moved = `${url.host} redirects to ${hideCredentials(index.url.href)}, which is the source.`
  return {
    source: { index: index.url.href, subdir: name ? skillFolderOf(name) : undefined },
    notes: [
      ...unused.map((part) => `"${part}" in the address was not used.`),
      ...(index.url.host === url.host ? [] : [moved]),
    ],
  }
}
