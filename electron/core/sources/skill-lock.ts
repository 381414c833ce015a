// The lock files of `npx skills`, which say where each of its skills came from.
import { createHash } from 'node:crypto'
import { homedir } from 'node:os'
import path from 'node:path'
import type { Source } from '../../../shared/sources.ts'
import { compareText } from '../../../shared/words.ts'
import { isConfined } from '../base/paths.ts'
import { asFields, asText, readOptionalJson, type Fields } from '../base/text/json.ts'
import type { ContentLookup, Tree } from '../base/tree.ts'
import { githubUrl, hideCredentials, isGitUrl } from './reference.ts'

export interface RecordedSource {
  /** As the lock file spells it, for showing. */
  readonly label: string
  /** Its `sourceType`, such as `github`, `local`, `well-known` or `node_modules`. */
  readonly kind: string
  /** Missing unless it is a repository, a folder, a lone SKILL.md, or a site whose index is known. */
  readonly source?: Source
  /** For `well-known`: the site that has the index. */
  readonly site?: string
  /** The skill's folder in the source, where '' is the root. */
  readonly path?: string
  /** Of that folder as it was installed. See {@link hasLockedHash}. */
  readonly hash?: string
}

/** By the name of the skill's folder. */
export type SkillLock = ReadonlyMap<string, RecordedSource>

const LOCK_FILE = '.skill-lock.json'
const INDEX_FOLDER = /^https?:\/\/.+?\/\.well-known\/(?:agent-)?skills\//
const SHORTHAND = /^[\w-]+\/[\w.-]+$/

/** Both places count, since an app and a shell often differ in their environment. The one in force wins. */
export function globalSkillLock(): SkillLock {
  const state = process.env.XDG_STATE_HOME
  const folders = [
    path.join(homedir(), '.local', 'state', 'skills'),
    path.join(homedir(), '.agents'),
    ...(state ? [path.join(state, 'skills')] : []),
  ]
  return new Map(folders.flatMap((folder) => readLock(path.join(folder, LOCK_FILE))))
}

export function projectSkillLock(project: string): SkillLock {
  return new Map(readLock(path.join(project, 'skills-lock.json')))
}

/**
 * False for the id of a git tree, which it records for GitHub, where the history tells instead, and
 * for the digest of a site's archive.
 */
export function hasLockedHash(
  hash: string | undefined,
  tree: Tree,
  content: ContentLookup,
): boolean {
  const isOfSite = hash?.startsWith('sha256:')
  const [compare, end] = isOfSite ? [compareText, '\0'] : [new Intl.Collator().compare, '']
  const digest = createHash('sha256')
  for (const file of tree.toSorted((a, b) => compare(a.path, b.path)))
    digest
      .update(file.path + end)
      .update(content(file.hash) ?? '')
      .update(end)
  // A site's index may give the digest of a skill that is one file.
  const lone = isOfSite && tree.length === 1 ? tree[0]?.hash : undefined
  return !!hash && [digest.digest('hex'), lone].includes(hash.replace('sha256:', ''))
}

/** The folder that `npx skills` gives a skill of this name. */
function lockedFolderName(name: string): string {
  const words = name.toLowerCase().split(/[^a-z0-9._]+/)
  return words.join('-').replace(/^[.-]+|[.-]+$/g, '') || 'unnamed-skill'
}

/** Its versions differ only in the hashes that they add. */
function readLock(file: string): [string, RecordedSource][] {
  return Object.entries(asFields(readOptionalJson(file).skills)).flatMap(([name, row]) => {
    const recorded = readRow(asFields(row), path.dirname(file))
    const { wellKnownDigest, skillFolderHash, computedHash } = asFields(row)
    const hash = asText(wellKnownDigest ?? skillFolderHash ?? computedHash)
    return recorded ? [[lockedFolderName(name), { ...recorded, ...(hash && { hash }) }]] : []
  })
}

function readRow(row: Fields, base: string): RecordedSource | undefined {
  const url = asText(row.sourceUrl)
  const given = asText(row.source) ?? url
  if (!given) return undefined
  const [label, kind] = [hideCredentials(given), asText(row.sourceType) ?? 'github']
  if (kind === 'well-known') {
    const site = asText(row.sourceBaseUrl) ?? url?.split('/.well-known/')[0]
    const folder = INDEX_FOLDER.exec(url ?? '')?.[0]
    return { label, kind, site, ...(folder && { source: { index: `${folder}index.json` } }) }
  }

  const folder = asText(row.skillPath)
    ?.replaceAll('\\', '/')
    .replace(/(^|\/)SKILL\.md$/i, '')
  const place = folder === '' || (folder && isConfined(folder)) ? { path: folder } : {}
  if (kind === 'local')
    return { label, kind, source: { path: path.resolve(base, given) }, ...place }
  if (url && /^https?:.*\.md$/i.test(url)) return { label, kind, source: { url } }
  const git =
    [url, given].find((address) => address && isGitUrl(address)) ??
    (kind === 'github' && SHORTHAND.test(given) ? githubUrl(given) : undefined)
  const branch = asText(row.ref)
  return { label, kind, ...(git && { source: { git, ...(branch && { branch }) }, ...place }) }
}
