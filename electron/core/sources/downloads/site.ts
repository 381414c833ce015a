// Fetches the skills of a site's index.
import { byteSize } from '../../../../shared/words.ts'
import { SatchelError } from '../../base/errors.ts'
import { sha256 } from '../../base/hash.ts'
import { LIMITS } from '../../base/limits.ts'
import type { Task } from '../../base/task.ts'
import { asText } from '../../base/text/json.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import { unpackArchive } from './archive.ts'
import { toBundle } from './bundle.ts'
import { badDownload, download, isWebPage, mayLead } from './http.ts'
import { pathInside, requireWithinLimits, Unpacking } from './members.ts'
import type { Member, Unpacked } from './members.ts'
import { readIndex, requireListed, type ListedSkill } from './site-index.ts'

const AT_ONCE = 8
const TELL_OWNER = "Try again later, or tell the site's owner."

export function skillFolderOf(name: string): string {
  return `skills/${name}`
}

/** Given a `subdir`, only the skill in that folder is fetched. */
export async function fetchSite(
  address: string,
  subdir: string | undefined,
  task: Task,
): Promise<Buffer> {
  const index = await readIndex(address, task)
  const only = /^skills\/([^/]+)/.exec(subdir ?? '')?.[1]
  const skills = index.skills.filter(({ name }) => only === undefined || name === only)
  if (only !== undefined) requireListed(index, only)
  const [members, leftOut] = [new Map<string, Member>(), only ? [] : [...index.leftOut]]
  const visit = new SiteVisit(index.url, task)
  const queue = skills.values()
  let done = 0
  const work = async (): Promise<void> => {
    for (const skill of queue) {
      const fetched = await visit.fetch(skill)
      const folder = skillFolderOf(skill.name)
      for (const [path, member] of fetched.members) members.set(`${folder}/${path}`, member)
      leftOut.push(
        ...fetched.leftOut.map(({ what, why }) => ({ what: `${what} of ${skill.name}`, why })),
      )
      done += 1
      const message = `Fetching the skills of ${index.url.host}`
      task.onProgress?.({ message, fraction: done / skills.length })
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work))
  return toBundle({ members, leftOut })
}

class SiteVisit {
  readonly #index: URL
  readonly #task: Task
  readonly #used = { count: 0, bytes: 0 }

  constructor(index: URL, task: Task) {
    this.#index = index
    // Progress is told for all skills together.
    this.#task = { ...task, onProgress: undefined }
  }

  /** A skill that cannot be had whole fails alone. */
  async fetch(skill: ListedSkill): Promise<Unpacked> {
    try {
      return await (skill.fields.url === undefined ? this.#files(skill) : this.#artifact(skill))
    } catch (error) {
      this.#task.signal?.throwIfAborted()
      this.#count(0, 0)
      if (!(error instanceof SatchelError)) throw error
      return { members: new Map([[SKILL_FILE, { type: 'failed', error }]]), leftOut: [] }
    }
  }

  /** Hermes' form: the listed files lie in a folder beside the index. */
  async #files({ name, fields: { files } }: ListedSkill): Promise<Unpacked> {
    const listed = Array.isArray(files) ? files.flatMap((file) => asText(file) ?? []) : []
    if (listed.length > LIMITS.itemFiles)
      throw this.#fault(`lists more than the limit of ${LIMITS.itemFiles} files for ${name}`)
    const outside = listed.find((file) => pathInside(file) === undefined)
    if (outside) throw this.#fault(`lists a file that lies outside ${name}: ${outside}`)
    const unpacking = new Unpacking(name)
    for (const file of new Set([SKILL_FILE, ...listed])) {
      const path = unpacking.admit(file, 0)
      if (!path || unpacking.members.has(path)) continue
      const parts = [name, ...file.split(/[/\\]/)].map((part) =>
        encodeURIComponent(part.toWellFormed()),
      )
      const url = new URL(parts.join('/'), this.#index)
      const { data } = await download(url.href, { ...this.#task, mostBytes: LIMITS.fileBytes })
      this.#count(1, data.length)
      unpacking.add(path, fileOf(path, data, url))
    }
    return unpacking.finish()
  }

  /** The draft's form: one SKILL.md or one archive. With a digest, it may lie on any host. */
  async #artifact({ name, fields }: ListedSkill): Promise<Unpacked> {
    const url = URL.parse(asText(fields.url) ?? 'none:', this.#index.href)
    if (!url || !mayLead(this.#index, url)) throw this.#fault(`gives no https address for ${name}`)
    const given = fields.digest ?? fields.sha256
    const digest = /^(?:sha256:)?([\da-f]{64})$/i.exec(asText(given) ?? '')?.[1]?.toLowerCase()
    if (!digest && (given !== undefined || url.origin !== this.#index.origin))
      throw this.#fault(`gives no SHA-256 digest for ${name}`)
    const isArchive = fields.type === 'archive'
    const { data } = await download(url.href, {
      ...this.#task,
      mostBytes: isArchive ? LIMITS.downloadBytes : LIMITS.documentBytes,
      mayChangeHost: digest !== undefined,
    })
    if (digest && sha256(data) !== digest)
      throw badDownload(url.href, 'does not match the digest in its index', TELL_OWNER)
    const { members, leftOut } = isArchive
      ? await unpackArchive(data, url.href, this.#task)
      : { members: new Map([[SKILL_FILE, fileOf(SKILL_FILE, data, url)]]), leftOut: [] }
    for (const member of members.values())
      this.#count(1, member.type === 'file' ? member.data.length : 0)
    if (!members.has(SKILL_FILE)) throw badDownload(url.href, `has no ${SKILL_FILE}`, TELL_OWNER)
    return { members, leftOut }
  }

  /** Throws once the site as a whole is past a limit. */
  #count(files: number, bytes: number): void {
    this.#used.count += files
    this.#used.bytes += bytes
    requireWithinLimits(this.#index.host, this.#used)
    if (this.#used.bytes <= LIMITS.downloadBytes) return
    throw new SatchelError(
      'limit',
      `The skills of ${this.#index.host} exceed the limit of ${byteSize(LIMITS.downloadBytes)}.`,
      'Give the address of one skill.',
    )
  }

  #fault(cause: string): SatchelError {
    return badDownload(this.#index.href, cause, TELL_OWNER)
  }
}

/** Many sites answer any address with their front page. */
function fileOf(path: string, data: Buffer, url: URL): Member {
  if (/\.(?:md|py|sh|js|json|ya?ml)$/.test(path) && isWebPage(data))
    throw badDownload(url.href, 'is a web page, not the file that the index lists', TELL_OWNER)
  return { type: 'file', data, executable: false }
}
