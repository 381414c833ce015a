// From what a user gave to its sources, and what they want of each.
import type { Source } from '../../../../shared/sources.ts'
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
import { fromTaps } from '../install/reference.ts'
import { bySource, type Placed, type Wanted } from './by-source.ts'
import { findListed, findMarketplace } from './marketplaces.ts'

type Options = Task & { readonly dryRun?: boolean }

/** For those who can take only one source. */
export async function readWanted(
  home: Home,
  fetcher: Fetcher,
  text: string,
  options: Options,
): Promise<Wanted> {
  const all = await readAllWanted(home, fetcher, text, options)
  if (all[0] && all.length === 1) return all[0]
  throw new SatchelError(
    'bad-source',
    `This names ${all.length} sources: ${someOf(all.map(({ label }) => label))}.`,
    'Give the lines of one source at a time.',
  )
}

/** One for each source that the text names. */
export async function readAllWanted(
  home: Home,
  fetcher: Fetcher,
  text: string,
  options: Options,
): Promise<Wanted[]> {
  const { asks, notes } = parsePasted(text)
  const placed: Placed[] = []
  // The others may choose from a collection, wherever its line stands.
  for (const ask of asks.filter(({ isCollection }) => isCollection))
    placed.push(await placeAddress(fetcher, ask, options))
  const given = placed.map(({ source }) => source)
  for (const ask of asks.filter(({ isCollection }) => !isCollection)) {
    const { address, plugins, mayBeListed } = ask
    const listed = address && mayBeListed && (await findListed(fetcher, address, given, options))
    if (listed) placed.push(listed)
    else if (address !== undefined) placed.push(await placeAddress(fetcher, ask, options))
    else if (plugins)
      placed.push({ ...ask, ...(await findMarketplace(home, fetcher, ask, given, options)) })
    else placed.push({ ...ask, ...(await findTap(home, ask, given, options)) })
  }
  return bySource(placed, notes)
}

async function placeAddress(fetcher: Fetcher, ask: Ask, task: Task): Promise<Placed> {
  const { source, skill, plugin, file = '', refs, notes } = await readAddress(fetcher, ask, task)
  const skills = skill === undefined ? ask.skills : [skill, ...(ask.skills ?? [])]
  const all = isItemFile(file) ? stemOf(file) : EVERY_SKILL
  return {
    ...ask,
    source,
    refs,
    notes,
    skills: skills?.length === 0 ? [all] : skills,
    plugins: plugin ? [plugin] : ask.plugins,
  }
}

/** In `owner/repo/x`, a skill or plugin of that name will do where there is no such folder. */
async function readAddress(
  fetcher: Fetcher,
  { address = '', skills, plugins, mayBeListed }: Ask,
  task: Task,
): Promise<Named & { plugin?: string }> {
  const named = await fetcher.read(address, task)
  const { subdir, ...root } = named.source
  if (!subdir || named.skill || !/^[\w-]+\/[^/]+\/[^/]+$/.test(address)) return named
  if ((await fetcher.open(root, task)).fileSystem.resolve(subdir).type !== 'missing') return named
  const found = await discover(fetcher, root, task)
  const isSkill = found.items.some(
    ({ kind, name, path }) => kind === 'skill' && [name, stemOf(path)].includes(subdir),
  )
  const isPlugin =
    !skills && !plugins && [...found.plugins, ...found.remote].some(({ name }) => name === subdir)
  if (isPlugin && (mayBeListed || !isSkill)) return { ...named, source: root, plugin: subdir }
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

export function refuseListing({ isListing }: Wanted): void {
  if (!isListing) return
  throw new SatchelError(
    'bad-input',
    'With --list, that command only lists skills, so nothing was installed.',
    'Leave out --list, or give it to: satchel discover',
  )
}
