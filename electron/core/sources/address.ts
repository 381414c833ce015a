// One address or path, as a user gives it.
import { existsSync, statSync } from 'node:fs'
import path from 'node:path'
import type { Source } from '../../../shared/sources.ts'
import { SatchelError } from '../base/errors.ts'
import { expandTilde, isFolder } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import { isClaudeConfigFolder } from './claude-code.ts'
import { isMissingArchive, readArchivePath, readDownloadAddress } from './downloads/addresses.ts'
import { ARCHIVE_ENDING } from './downloads/archive.ts'
import { missingFile } from './downloads/local.ts'
import { decodePart, isGiteaFilePage, parsePage } from './pages.ts'
import {
  githubUrl,
  hideCredentials,
  isCommitId,
  isGitUrl,
  missingFolder,
  refuseLookalikeHost,
} from './reference.ts'

const SHORTHAND = /^([\w-]+)\/(?!\.+(?:$|\/))([\w.-]+?)(?:\.git)?(?:\/([^@#]*))?(?:([@#])(.+))?$/
const PATH_START = /^(?:[~./\\]|[a-z]:[/\\])/i
const WITHOUT_SCHEME = /^(?:www\.)?(?:(?:github|gitlab|gitea)\.com|codeberg\.org)\//i
const SKILLS_SH =
  /^(?:(?:https?:\/\/)?(?:www\.)?skills\.sh(?:\/|$)|skills-sh\/(?=[^/]+\/.))([^?#]*)(.*)$/i
const REPOSITORY_FILE = /^https:\/\/(?:(?:www\.)?github|raw\.githubusercontent)\.com\/|\/-\/blob\//i
/** What a site adds to its own links, and which selects no content. */
const DECORATION = /^(?:tab|ref_type|plain|raw|display|utm_\w+)(?:=|$)/

/** What an address names. */
export interface Named {
  readonly source: Source
  readonly skill?: string
  /** The branches and tags, if the skill follows an `@` and so may be one of them mistyped. */
  readonly refs?: readonly string[]
  /** For the page of a file: its name. The source is its folder. */
  readonly file?: string
  /** The parts of the address that had no effect. */
  readonly notes: readonly string[]
}

/** A repository's branches and tags, on which the meaning of some addresses depends. */
type RefsOf = (git: string) => Promise<readonly string[]>

export interface Remotes {
  readonly refsOf: RefsOf
  /** Throws if there is no such source. */
  readonly open: (source: Source) => Promise<unknown>
}

export async function readAddress(
  input: string,
  remotes: Remotes,
  task: Task = {},
): Promise<Named> {
  const { refsOf } = remotes
  const text = input.trim().replace(/^(["'<])(.*)["'>]$/, '$2')
  const local = path.resolve(expandTilde(text))
  const archive = readArchivePath(text)
  if (archive) return archive
  if (text && existsSync(local)) return { source: localSource(local), notes: [] }

  if (isMissingArchive(text)) throw missingFile(local)
  const inFolder = await readFolderSuffix(text, refsOf)
  if (inFolder) return inFolder

  const [, listed, extra = ''] = SKILLS_SH.exec(text) ?? []
  if (listed !== undefined) return fromSkillsSh(text, listed, extra)
  const [, owner, repository, subdir, sign, name] = SHORTHAND.exec(text) ?? []
  if (owner && repository) {
    const source = { git: githubUrl(`${owner}/${repository}`), subdir: subdir || undefined }
    return name ? withSuffix(source, `${sign}${name}`, refsOf) : { source, notes: [] }
  }

  const address = WITHOUT_SCHEME.test(text) ? `https://${text}` : text
  refuseLookalikeHost(address)
  const download = await readDownloadAddress(address, remotes, task)
  if (download) return download
  if (isLoneFileUrl(address)) return { source: { url: address }, notes: [] }
  if (isGitUrl(address)) return fromUrl(address, refsOf)
  if (PATH_START.test(text))
    throw ARCHIVE_ENDING.test(text) ? missingFile(local) : missingFolder(local)
  throw new SatchelError(
    'bad-source',
    `"${hideCredentials(text)}" is not a repository or a folder.`,
    'Give owner/repo, a git URL, the address of a page, a folder, an archive, or an install command from a README.',
  )
}

/** A folder with `@skill`, or a repository on this disk with `#branch`. */
async function readFolderSuffix(text: string, refsOf: RefsOf): Promise<Named | undefined> {
  // The longest first, since the folder's own path may have these signs too.
  for (const { index } of [...text.matchAll(/(?<=[^/\\])[@#](?=.)/g)].toReversed()) {
    const [folder, suffix] = [path.resolve(expandTilde(text.slice(0, index))), text.slice(index)]
    if (!PATH_START.test(text) || !isFolder(folder)) continue
    const source = localSource(folder)
    return source.git || suffix.includes('#')
      ? withSuffix({ git: folder }, suffix, refsOf)
      : { source, skill: suffix.slice(1), notes: [] }
  }
  return undefined
}

export function isSkillsShLink(text: string): boolean {
  return SKILLS_SH.test(text)
}

/** The URL of a Markdown file that is no page of a repository, so that only the file can be had. */
function isLoneFileUrl(address: string): boolean {
  const file = address.replace(/[?#].*$/, '')
  if (!/^https?:.*\.md$/i.test(file)) return false
  refuseLookalikeHost(address)
  return !REPOSITORY_FILE.test(file) && !isGiteaFilePage(file)
}

async function fromUrl(address: string, refsOf: RefsOf): Promise<Named> {
  const [, start = '', query, fragment] = /^([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s.exec(address) ?? []
  const [, base = '', at] =
    /^(https:\/\/github\.com\/[^/]+\/[^/@]+|(?:\w+:\/\/[^/]*\/|(?!\w+:\/\/)).+\.git)(@[^:]+)$/.exec(
      start,
    ) ?? ['', start]
  const bare = base.replace(/\/+$/, '')
  const page = parsePage(bare)
  const git = page?.git ?? (query ? `${base}?${query}` : base)
  const unused = [
    ...(page?.unused ? [`/${page.unused}`] : []),
    ...(page && query ? query.split('&') : [])
      .filter((pair) => !DECORATION.test(pair))
      .map((pair) => `?${pair.replace(/=.*/, '=…')}`),
  ]
  const place = page?.place ? splitPlace(page.place, await refsOf(git)) : { commit: page?.commit }
  const source = { git, ...place }
  const suffix = fragment ? `#${decodePart(fragment)}` : undefined
  // On a web page, a fragment is a heading unless the repository has such a branch.
  const isHeading =
    suffix !== undefined &&
    (Boolean(at ?? place.branch ?? place.commit) ||
      (/^https?:/i.test(bare) &&
        !bare.endsWith('.git') &&
        !suffix.includes('@') &&
        !isCommitId(suffix.slice(1)) &&
        !(await refsOf(git)).includes(suffix.slice(1))))
  const used = at ?? (isHeading ? undefined : suffix)
  const named = used ? await withSuffix(source, used, refsOf) : { source }
  const notes = [...unused, ...(isHeading ? [suffix] : [])].map(
    (part) => `"${part}" in the address was not used: it selects no branch or folder.`,
  )
  return { ...named, file: page?.file, notes }
}

/** `#branch`, `#branch@skill`, or `@name`, which is a skill unless there is such a branch or tag. */
async function withSuffix(
  source: Source & { readonly git: string },
  suffix: string,
  refsOf: RefsOf,
): Promise<Named> {
  const [name, refs] = [suffix.slice(1), await refsOf(source.git)]
  const at = (ref: string): Source =>
    isCommitId(ref) && !refs.includes(ref) ? { ...source, commit: ref } : { ...source, branch: ref }
  if (refs.includes(name) || name === 'HEAD' || isCommitId(name))
    return { source: at(name), notes: [] }
  const [, ref = name, skill] = /^#(.+)@(.+)$/.exec(suffix) ?? []
  if (suffix.startsWith('#')) return { source: at(ref), skill, notes: [] }
  const [, own = name, branch] = /^(.+?)#(.+)$/.exec(name) ?? []
  return {
    source: branch ? at(branch) : source,
    skill: own,
    refs: branch ? undefined : refs,
    notes: [],
  }
}

function splitPlace(place: string, refNames: readonly string[]): Source {
  const [first = ''] = place.split('/')
  const ref = refNames
    .filter((name) => `${place}/`.startsWith(`${name}/`))
    .reduce((longest, name) => (name.length > longest.length ? name : longest), '')
  const subdir = place.slice((ref || first).length + 1) || undefined
  return !ref && isCommitId(first) ? { commit: first, subdir } : { branch: ref || first, subdir }
}

function fromSkillsSh(text: string, listed: string, extra: string): Named {
  const [owner = '', repository = '', ...inside] = listed.split('/').filter(Boolean).map(decodePart)
  if (!/^[\w-]+$/.test(owner) || owner === 'site' || !/^(?!\.+$)[\w.-]+$/.test(repository))
    throw new SatchelError(
      'bad-source',
      `${text} names no repository on GitHub.`,
      'Give the link of a skill or of its repository, as in skills.sh/owner/repo/skill.',
    )
  return {
    source: { git: githubUrl(`${owner}/${repository}`) },
    skill: inside.join('/') || undefined,
    notes: extra ? [`"${extra}" in the address was not used.`] : [],
  }
}

function localSource(local: string): Source {
  const folder = statSync(local).isDirectory() ? local : path.dirname(withoutEntryFile(local))
  const isBareRepository = ['HEAD', 'objects'].every((name) => existsSync(path.join(folder, name)))
  if (isBareRepository) return { git: folder }
  if (isClaudeConfigFolder(folder)) return { path: folder, only: 'personal' }
  return { path: folder.replace(/[/\\]\.claude-plugin$/, '') }
}

function withoutEntryFile(file: string): string {
  if (/^(SKILL\.md|plugin\.json|marketplace\.json)$/.test(path.basename(file))) return file
  throw new SatchelError(
    'bad-source',
    `${file} is a file.`,
    'Choose the folder of a plugin or skill, or a .zip, .skill or .tar.gz.',
  )
}
