// The list of skills that a site serves under `/.well-known/`, in Hermes' form or that of the newer draft.
import type { LeftOut } from '../../../../shared/sources.ts'
import { someOf } from '../../../../shared/words.ts'
import { attempt, SatchelError } from '../../base/errors.ts'
import { LIMITS } from '../../base/limits.ts'
import type { Task } from '../../base/task.ts'
import { asFields, asText, parseJson, type Fields } from '../../base/text/json.ts'
import { download, isWebPage, NotThere } from './http.ts'
import { pathInside } from './members.ts'

export interface SiteIndex {
  readonly url: URL
  readonly skills: readonly ListedSkill[]
  readonly leftOut: readonly LeftOut[]
}

export interface ListedSkill {
  readonly name: string
  readonly description: string
  readonly fields: Fields
}

type IndexOptions = Task & { readonly mayChangeHost?: boolean }

/** One request, which fetches none of the skills. */
export async function readIndex(address: string, task: IndexOptions): Promise<SiteIndex> {
  const { data, url } = await download(address, { ...task, mostBytes: LIMITS.documentBytes })
  const { skills: entries } = asFields(attempt(() => parseJson(data)))
  if (!Array.isArray(entries))
    throw new NotThere(
      address,
      isWebPage(data)
        ? 'is a web page, not an index of skills'
        : 'is no index of skills, which is JSON with a list "skills"',
    )
  const skills = new Map<string, ListedSkill>()
  const leftOut: LeftOut[] = []
  for (const [position, fields] of entries.map(asFields).entries()) {
    const name = asText(fields.name)?.normalize() ?? ''
    const why = skills.has(name) ? 'An earlier entry has its name.' : faultOf(name, fields)
    if (why) leftOut.push({ what: `Entry ${position + 1} of the index (${name})`, why })
    else skills.set(name, { name, description: asText(fields.description) ?? '', fields })
  }
  return { url, skills: [...skills.values()], leftOut }
}

/** Hermes' place comes first, since the draft's often has only each skill's SKILL.md. */
export async function findIndex(site: string, options: IndexOptions): Promise<SiteIndex> {
  const orElse = (next: () => Promise<SiteIndex>) => (error: unknown) =>
    error instanceof NotThere ? next() : Promise.reject(error)
  const none = new NotThere(
    site,
    'has no index of skills in /.well-known/skills/ or /.well-known/agent-skills/',
    'Give the address of its repository, of an archive, or of a SKILL.md.',
  )
  return readIndex(`${site}/.well-known/skills/index.json`, options)
    .catch(orElse(() => readIndex(`${site}/.well-known/agent-skills/index.json`, options)))
    .catch(orElse(() => Promise.reject(none)))
}

export function requireListed({ url, skills }: SiteIndex, name: string): void {
  const names = skills.map((skill) => skill.name)
  if (names.includes(name)) return
  throw new SatchelError(
    'not-found',
    `The index of ${url.host} does not list a skill "${name}".`,
    names.length > 0 ? `It lists ${someOf(names, 20)}.` : 'It lists none.',
  )
}

function faultOf(name: string, { type, url }: Fields): string | undefined {
  if (!name) return 'It has no name.'
  if (name.includes('/') || pathInside(name) !== name) return 'Its name is a path.'
  const kind = (url === undefined ? undefined : asText(type)) ?? 'skill-md'
  return ['skill-md', 'archive'].includes(kind)
    ? undefined
    : `It is of the type "${kind}", which Satchel does not know.`
}
