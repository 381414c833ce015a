// From what a user gave to one source, and what they want of it.
import { locationOf, type Source } from '../../../../shared/sources.ts'
import { someOf } from '../../../../shared/words.ts'
import { SatchelError } from '../../base/errors.ts'
import { stemOf } from '../../base/paths.ts'
import type { Task } from '../../base/task.ts'
import type { Home } from '../../hermes/home.ts'
import type { Named } from '../../sources/address.ts'
import { discover } from '../../sources/discover.ts'
import type { Fetcher } from '../../sources/fetcher.ts'
import { isItemFile } from '../../sources/items.ts'
import { EVERY_SKILL, type Ask } from '../../sources/pasted/installers.ts'
import { parsePasted } from '../../sources/pasted/parse.ts'
import { hideCredentials, sameRepositoryKey } from '../../sources/reference.ts'
import { fromTaps } from '../install/reference.ts'
import { findMarketplace } from './marketplaces.ts'

/** With neither skills nor plugins, all of the source. */
export interface Wanted {
  readonly source: Source
  /** Names or paths, or {@link EVERY_SKILL}. */
  readonly skills: readonly string[]
  readonly plugins: readonly string[]
  readonly isListing: boolean
  /** The branches and tags, if the one skill may be one of them mistyped. */
  readonly refs?: readonly string[]
  /** The parts of the text that had no effect. */
  readonly notes: readonly string[]
}

type Options = Task & { readonly dryRun?: boolean }
type Placed = Ask & Pick<Named, 'source'> & Partial<Named>

export async function readWanted(
  home: Home,
  fetcher: Fetcher,
  text: string,
  options: Options,
): Promise<Wanted> {
  const pasted = parsePasted(text)
  const placed: Placed[] = []
  for (const ask of pasted.asks) {
    if (ask.address === undefined) continue
    const {
      source,
      skill,
      file = '',
      refs,
      notes,
    } = await readAddress(fetcher, ask.address, options)
    const skills = skill === undefined ? ask.skills : [skill, ...(ask.skills ?? [])]
    const all = isItemFile(file) ? stemOf(file) : EVERY_SKILL
    placed.push({
      ...ask,
      source,
      refs,
      notes,
      skills: skills?.length === 0 ? [all] : skills,
    })
  }
  const given = placed.filter(({ isCollection }) => isCollection).map(({ source }) => source)
  for (const ask of pasted.asks.filter(({ address }) => address === undefined)) {
    const found = ask.plugins
      ? await findMarketplace(home, fetcher, ask, given, options)
      : await findTap(home, ask, given, options)
    placed.push({ ...ask, ...found })
  }
  return merge(placed, [...pasted.notes, ...placed.flatMap(({ notes = [] }) => notes)])
}

/** In `owner/repo/x`, a skill of that name will do where there is no such folder. */
async function readAddress(fetcher: Fetcher, address: string, task: Task): Promise<Named> {
  const named = await fetcher.read(address, task)
  const { subdir, ...root } = named.source
  if (!subdir || named.skill || !/^[\w-]+\/[^/]+\/[^/]+$/.test(address)) return named
  if ((await fetcher.open(root, task)).fileSystem.resolve(subdir).type !== 'missing') return named
  const { items } = await discover(fetcher, root, task)
  const isSkill = items.some(
    ({ kind, name, path }) => kind === 'skill' && [name, stemOf(path)].includes(subdir),
  )
  return isSkill ? { ...named, source: root, skill: subdir } : named
}

async function findTap(
  home: Home,
  { skills: [name = ''] = [] }: Ask,
  [given]: readonly Source[],
  options: Options,
): Promise<Placed> {
  if (given) return { source: given }
  const { source, paths } = await fromTaps(home, name, options)
  return { source, skills: paths.map((path) => path || '.') }
}

function merge(all: readonly Placed[], notes: readonly string[]): Wanted {
  const placed = withOneRoot(all)
  const sources = new Map(placed.map(({ source }) => [labelOf(source).toLowerCase(), source]))
  const [source] = sources.values()
  if (!source || sources.size > 1)
    throw new SatchelError(
      'bad-source',
      `This names ${sources.size} sources: ${someOf([...sources.values()].map(labelOf))}.`,
      'Give the lines of one source at a time.',
    )
  const installing = placed.filter(({ isListing, isCollection }) => !isListing && !isCollection)
  const isWhole = installing.some(({ skills, plugins }) => !skills && !plugins)
  const named = (key: 'skills' | 'plugins'): string[] =>
    isWhole ? [] : [...new Set(installing.flatMap((ask) => ask[key] ?? []))]
  const lists = placed.filter(({ isListing }) => isListing).length
  const isListing = lists === placed.length
  const listNote = '--list was not used: another line installs from that source.'
  return {
    source,
    skills: named('skills'),
    plugins: named('plugins'),
    isListing,
    refs: placed.length === 1 ? placed[0]?.refs : undefined,
    notes: lists > 0 && !isListing ? [...notes, listNote] : notes,
  }
}

/** Lines for the skills in several folders of one repository are lines for that repository. */
function withOneRoot(placed: readonly Placed[]): readonly Placed[] {
  if (new Set(placed.map(({ source }) => source.subdir)).size === 1) return placed
  return placed.map((ask) => {
    const { subdir, ...source } = ask.source
    if (!subdir || !ask.skills) return ask
    const skills = ask.skills.map((skill) =>
      skill === EVERY_SKILL || skill.includes('/') ? `${subdir}/${skill}` : skill,
    )
    return { ...ask, source, skills }
  })
}

function labelOf(source: Source): string {
  const { git, subdir } = source
  const place = git ? sameRepositoryKey(git) : hideCredentials(locationOf(source)?.address ?? '')
  const version = source.commit ?? source.branch ?? source.sha256 ?? source.version
  return `${place}${subdir ? `/${subdir}` : ''}${version ? `#${version}` : ''}`
}

export function refuseListing({ isListing }: Wanted): void {
  if (!isListing) return
  throw new SatchelError(
    'bad-input',
    'With --list, that command only lists skills, so nothing was installed.',
    'Leave out --list, or give it to: satchel discover',
  )
}
