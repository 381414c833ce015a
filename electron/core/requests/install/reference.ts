// The ways to name one skill.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Source } from '../../../../shared/sources.ts'
import { someOf } from '../../../../shared/words.ts'
import { SatchelError } from '../../base/errors.ts'
import { expandTilde, nameOf, stemOf } from '../../base/paths.ts'
import type { Task } from '../../base/task.ts'
import type { Home } from '../../hermes/home.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import { readListing } from '../../hermes/skill-listing.ts'
import type { Fetcher } from '../../sources/fetcher.ts'
import { githubUrl, hideCredentials, isGitUrl } from '../../sources/reference.ts'
import { refreshTaps, sourceOfTap, tapSkills } from '../../taps/taps.ts'

export interface SkillReference {
  readonly source: Source
  /** The paths at which the skill may be, best first. With none, the source has to hold just one. */
  readonly paths: readonly string[]
  /** If it is at none of them, a skill of this name will do. */
  readonly name?: string
}

const SEGMENT = /^(?!\.+$)[\w.][\w.-]{0,99}$/
const FOLDER = /^(?!\.+$)[^\s\p{Cc}\\*?"<>|]{1,100}$/u

export async function resolveReference(
  home: Home,
  fetcher: Fetcher,
  input: string,
  task: Task & { dryRun?: boolean },
): Promise<SkillReference> {
  const text = input.trim()
  const [, scheme, rest = ''] = /^(hermes|agentskills):(?:\/\/)?(.*)$/i.exec(text) ?? []
  const address = scheme?.toLowerCase() === 'agentskills' && /^https?:/.test(rest) ? rest : text
  if (isGitUrl(address) && !(scheme && address === text)) return fromAddress(fetcher, address, task)
  if (/^(?:www\.)?[\w.-]+\.[a-z]{2,}\//i.test(text) && !existsSync(text))
    return fromAddress(fetcher, `https://${text}`, task)
  if (
    !scheme &&
    (/^(?:[~./\\]|[a-z]:[/\\])/i.test(text) ||
      existsSync(path.join(text, SKILL_FILE)) ||
      (text.endsWith(SKILL_FILE) && existsSync(text)))
  )
    return { source: loneLocalFile(text) ?? (await fetcher.sourceFor(text, task)), paths: [] }

  const segments = (scheme ? rest : text).replace(/\/(?:SKILL\.md)?$/, '').split('/')
  const [owner = '', repo = '', ...inside] = segments
  const isHermes = scheme?.toLowerCase() === 'hermes'
  if (
    !segments.every((part, index) =>
      (index < 2 && segments.length > 1 ? SEGMENT : FOLDER).test(part),
    ) ||
    (scheme && (isHermes ? inside.length !== 1 : inside.length === 0))
  ) {
    throw new SatchelError(
      'bad-input',
      `"${hideCredentials(text)}" does not name a skill.`,
      'Give hermes://owner/repo/skill, agentskills://owner/repo/path, owner/repo/skill, a name from a tap, the URL of a SKILL.md, or a folder.',
    )
  }
  if (segments.length === 1) return fromTaps(home, owner, task)

  const [source, folder] = [{ git: githubUrl(`${owner}/${repo}`) }, inside.join('/')]
  if (inside.length === 0) return { source, paths: [] }
  if (scheme && !isHermes) return { source, paths: [folder] }
  return {
    source,
    paths: isHermes ? [`skills/${folder}`] : [folder, `skills/${folder}`],
    name: inside.length === 1 ? folder : undefined,
  }
}

/** A SKILL.md in a folder of another name, such as Downloads, does not bring its neighbours along. */
function loneLocalFile(text: string): Source | undefined {
  const file = path.resolve(expandTilde(text))
  const folder = path.dirname(file)
  const isLone =
    path.basename(file) === SKILL_FILE &&
    existsSync(file) &&
    readListing(folder).name !== path.basename(folder)
  return isLone ? { url: pathToFileURL(file).href } : undefined
}

async function fromAddress(fetcher: Fetcher, address: string, task: Task): Promise<SkillReference> {
  return referenceTo(await fetcher.sourceFor(address, task), address)
}

/** The skill in a source's folder, or in the flat file that its `address` ends with. */
export function referenceTo({ subdir, branch, ...source }: Source, address = ''): SkillReference {
  if (source.url) return { source, paths: [] }
  const file = address.replace(/[?#].*$/, '')
  const flatFile =
    file.endsWith('.md') && nameOf(file) !== SKILL_FILE
      ? [[subdir, nameOf(file)].filter(Boolean).join('/')]
      : undefined
  return {
    source: { ...source, branch: branch === 'HEAD' ? undefined : branch },
    paths: flatFile ?? (subdir ? [subdir] : []),
  }
}

export async function fromTaps(
  home: Home,
  name: string,
  task: Task & { dryRun?: boolean },
): Promise<SkillReference> {
  const problems = task.dryRun ? [] : await refreshTaps(home, { ...task, onlyNew: true })
  const skills = tapSkills(home)
  const found = skills.filter((skill) =>
    [skill.name, stemOf(skill.path)].some((own) => own.toLowerCase() === name.toLowerCase()),
  )
  const [only] = found
  if (only && found.length === 1)
    return { source: sourceOfTap(home, only.source), paths: [only.path], name }
  if (only)
    throw new SatchelError(
      'not-found',
      `"${name}" is in more than one place.`,
      `Name one of: ${found.map(({ reference }) => reference).join(', ')}`,
    )
  const near = skills
    .filter((skill) => skill.name.toLowerCase().includes(name.toLowerCase()))
    .map((skill) => skill.name)
  throw new SatchelError(
    'not-found',
    [`No tap has a skill "${name}".`, ...problems.map(({ message }) => message)].join(' '),
    near.length > 0
      ? `Did you mean ${someOf(near)}?`
      : skills.length > 0
        ? 'Fetch the latest with: satchel tap update'
        : 'Add a tap first, for example: satchel tap add Aitherium/awskills',
  )
}
