// The skills that a text names, be it a reference, a link or pasted commands.
import { existsSync } from 'node:fs'
import { SatchelError } from '../../base/errors.ts'
import { expandTilde } from '../../base/paths.ts'
import type { Task } from '../../base/task.ts'
import type { Home } from '../../hermes/home.ts'
import { isSkillsShLink } from '../../sources/address.ts'
import { isDownloadText } from '../../sources/downloads/addresses.ts'
import type { Fetcher } from '../../sources/fetcher.ts'
import { parsePasted } from '../../sources/pasted/parse.ts'
import { githubUrl, isGitUrl } from '../../sources/reference.ts'
import { discoverWanted } from '../wanted/discover.ts'
import { readAllWanted, refuseListing } from '../wanted/wanted.ts'
import { resolveReference, referenceTo, type SkillReference } from './reference.ts'

export async function skillsNamedIn(
  home: Home,
  fetcher: Fetcher,
  text: string,
  task: Task & { dryRun?: boolean },
): Promise<{ references: SkillReference[]; notes: readonly string[] }> {
  const { plain } = parsePasted(text)
  if (
    plain !== undefined &&
    !isDownloadText(plain) &&
    (isShortReference(plain) || (await isLiteralPath(fetcher, plain, task)))
  )
    return { references: [await resolveReference(home, fetcher, plain, task)], notes: [] }
  if (asksForPlugins(text))
    throw new SatchelError(
      'bad-input',
      'That command names a plugin or a collection, and only single skills can be installed this way.',
      'Import it for Hermes, in the app or with: satchel add',
    )

  const all = await readAllWanted(home, fetcher, text, task)
  const references: SkillReference[] = []
  for (const wanted of all) {
    refuseListing(wanted)
    const { source, skills } = wanted
    if (skills.length === 0) references.push(referenceTo(source, plain))
    else
      for (const path of (await discoverWanted(fetcher, wanted, task)).asked?.paths ?? [])
        references.push(referenceTo({ ...source, subdir: path === '.' ? undefined : path }))
  }
  return { references, notes: all.flatMap(({ notes }) => notes) }
}

/** The forms that only `install` has: there, `owner/repo/x` is a skill, and a bare name is one in a tap. */
function isShortReference(text: string): boolean {
  if (/^(?:hermes|agentskills):/i.test(text) || existsSync(expandTilde(text))) return true
  if (/^(?:[~./\\]|[a-z]:[/\\])/i.test(text)) return !/[@#]/.test(text)
  return (
    !isGitUrl(text) &&
    !isSkillsShLink(text) &&
    !/^[\w-]+\/.*[@#]|^(?:www\.)?(?:github\.com|gitlab\.com|codeberg\.org)\//.test(text)
  )
}

/** A folder may be called `c#` or `@scope`. */
async function isLiteralPath(fetcher: Fetcher, text: string, task: Task): Promise<boolean> {
  const [, repository, path = ''] = /^([\w-]+\/\w[\w.-]*)\/(.*[@#].*)$/.exec(text) ?? []
  if (!repository || isSkillsShLink(text)) return false
  const { fileSystem } = await fetcher.open({ git: githubUrl(repository) }, task)
  return [path, `skills/${path}`].some((one) => fileSystem.has(one))
}

/** Whether it is a command that asks for more than skills. */
export function asksForPlugins(text: string): boolean {
  const { asks, plain } = parsePasted(text)
  const installing = asks.filter(({ isCollection }) => !isCollection)
  return (
    plain === undefined && (installing.length === 0 || installing.some(({ skills }) => !skills))
  )
}
