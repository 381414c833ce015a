// An archive, an npm package or a site's skills, as a snapshot.
import path from 'node:path'
import type { Download, DownloadLocation } from '../../../../shared/sources.ts'
import { attempt, SatchelError } from '../../base/errors.ts'
import { sha256 } from '../../base/hash.ts'
import { LIMITS } from '../../base/limits.ts'
import { expandTilde, nameOf } from '../../base/paths.ts'
import type { Task } from '../../base/task.ts'
import { decodeText } from '../../base/text/encoding.ts'
import { fieldText, parseMarkdown } from '../../base/text/frontmatter.ts'
import { asFields, asText, parseJson } from '../../base/text/json.ts'
import type { Home } from '../../hermes/home.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import type { Snapshot } from '../fetcher.ts'
import { decodePart } from '../pages.ts'
import { hideCredentials } from '../reference.ts'
import { unpackArchive, withoutVersion, type Archive } from './archive.ts'
import { fromBundle } from './bundle.ts'
import { download, isWebAddress } from './http.ts'
import { keep, plainCopyOf, readKept, writePlainCopy } from './kept.ts'
import { readLocalArchive } from './local.ts'
import { membersFileSystem, type Member } from './members.ts'
import { fetchPackage } from './npm.ts'
import { fetchSite } from './site.ts'

export interface OpenOptions extends Task {
  readonly baseFolder: string
  readonly temporary?: boolean
  readonly skipCheckout?: boolean
  /** Versions to take in place of the newest. */
  readonly downloads?: readonly Download[]
}

export function isSha256(text: string): boolean {
  return /^[\da-f]{64}$/i.test(text)
}

export function archiveAddress(archive: string, baseFolder: string): string {
  return isWebAddress(archive) ? archive : path.resolve(baseFolder, expandTilde(archive))
}

export async function openDownload(
  home: Home,
  given: DownloadLocation,
  options: OpenOptions,
): Promise<Snapshot> {
  const address =
    given.type === 'archive' ? archiveAddress(given.address, options.baseFolder) : given.address
  const isFile = path.isAbsolute(address)
  const label = hideCredentials(address)
  const earlier = options.downloads?.find((one) => one.address === label)
  const location = { ...given, address, ...(earlier?.version && { version: earlier.version }) }
  const wanted = (given.sha256 ?? earlier?.sha256)?.toLowerCase()
  if (wanted && !isSha256(wanted))
    throw new SatchelError('bad-source', `"${wanted}" is not a SHA-256.`, 'Give 64 hex digits.')

  const kept = wanted ? readKept(home, wanted) : undefined
  if (!kept) options.onProgress?.({ message: `${isFile ? 'Reading' : 'Fetching'} ${label}` })
  const { data, notes } = kept ? { data: kept, notes: [] } : await fetchBytes(location, options)
  const id = sha256(data)
  if (wanted && id !== wanted)
    throw new SatchelError(
      'bad-source',
      `${label} is not what was asked for: its SHA-256 is ${id}, not ${wanted}.`,
      'Nothing of it was used. If it has changed on purpose, its "sha256" has to be corrected.',
    )
  const content: Archive =
    location.type === 'index' ? fromBundle(data) : await unpackArchive(data, label, options)
  if (!options.temporary) keep(home, id, data)
  if (!options.temporary && !options.skipCheckout) writePlainCopy(home, id, content)
  return {
    fileSystem: membersFileSystem(content.members),
    label,
    name: nameFor(location, content),
    // Even a file on this disk is a stranger's, whose marketplace may not name this machine's folders.
    isLocal: false,
    url: isFile ? null : label,
    branch: null,
    commit: null,
    download: {
      address: label,
      sha256: id,
      version: location.type === 'npm' ? versionOf(content) : undefined,
    },
    leftOut: content.leftOut,
    notes,
    folder: plainCopyOf(home, id),
    versions: () => [],
    isPublished: async () => false,
  }
}

async function fetchBytes(
  location: DownloadLocation,
  task: Task,
): Promise<{ data: Buffer; notes?: string[] }> {
  const { address } = location
  if (location.type === 'npm') return { data: await fetchPackage(location, task) }
  if (location.type === 'index') return { data: await fetchSite(address, location.subdir, task) }
  if (!isWebAddress(address)) return { data: readLocalArchive(address) }
  const { data, url } = await download(address, {
    ...task,
    mostBytes: LIMITS.downloadBytes,
    mayChangeHost: true,
  })
  const { host } = new URL(address)
  return { data, notes: url.host === host ? [] : [`${host} had it served by ${url.host}.`] }
}

/** The same for each version, since it names the plugin where no manifest does. */
function nameFor(location: DownloadLocation, { members, wrapper }: Archive): string {
  if (location.type === 'npm') return nameOf(location.name)
  const url = isWebAddress(location.address) ? new URL(location.address) : undefined
  if (url && location.type === 'index') return url.hostname.replace(/^www\./, '')
  const file = url ? decodePart(nameOf(url.pathname)) : path.basename(location.address)
  return skillNameOf(members.get(SKILL_FILE)) ?? (withoutVersion(wrapper ?? file) || 'archive')
}

function skillNameOf(member?: Member): string | undefined {
  if (member?.type !== 'file' || member.data.length > LIMITS.documentBytes) return undefined
  return attempt(() => fieldText(parseMarkdown(decodeText(member.data)), 'name'))
}

function versionOf({ members }: Archive): string | undefined {
  const manifest = members.get('package.json')
  if (manifest?.type !== 'file') return undefined
  return asText(asFields(attempt(() => parseJson(manifest.data))).version)
}
