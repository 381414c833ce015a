// Adds up what several lines ask of the same source.
import { locationOf, type Source } from '../../../../shared/sources.ts'
import type { Named } from '../../sources/address.ts'
import { EVERY_SKILL, type Ask } from '../../sources/pasted/installers.ts'
import { hideCredentials, isLocalUrl, sameRepositoryKey } from '../../sources/reference.ts'

/** With neither skills nor plugins, all of the source. */
export interface Wanted {
  readonly source: Source
  readonly label: string
  /** Names or paths, or {@link EVERY_SKILL}. */
  readonly skills: readonly string[]
  readonly plugins: readonly string[]
  readonly isListing: boolean
  /** The branches and tags, if the one skill may be one of them mistyped. */
  readonly refs?: readonly string[]
  /** The parts of the text that had no effect. */
  readonly notes: readonly string[]
}

export type Placed = Ask & Pick<Named, 'source'> & Partial<Named>

/** A collection is only there to be chosen from, unless the text names nothing else. */
export function bySource(all: readonly Placed[], notes: readonly string[]): Wanted[] {
  const places = Map.groupBy(all, ({ source }) => keyOf({ ...source, subdir: undefined }))
  const groups = [
    ...Map.groupBy([...places.values()].flatMap(withOneRoot), ({ source }) =>
      keyOf(source),
    ).values(),
  ]
  const isIdle = (asks: readonly Placed[]): boolean =>
    asks.every(({ isCollection }) => isCollection) && all.some(({ isCollection }) => !isCollection)
  const unused = groups
    .filter(isIdle)
    .flat()
    .map(({ source }) => `${labelOf(source)} was not used: no line installs from it.`)
  return groups
    .filter((asks) => !isIdle(asks))
    .map((asks, index) => merge(asks, index === 0 ? [...notes, ...unused] : []))
}

function merge(placed: readonly Placed[], general: readonly string[]): Wanted {
  const source = placed.at(-1)?.source ?? {}
  const notes = [...general, ...placed.flatMap((ask) => ask.notes ?? [])]
  const installing = placed.filter(({ isListing, isCollection }) => !isListing && !isCollection)
  const isWhole = installing.some(({ skills, plugins }) => !skills && !plugins)
  const named = (key: 'skills' | 'plugins'): string[] =>
    isWhole ? [] : [...new Set(installing.flatMap((ask) => ask[key] ?? []))]
  const lists = placed.filter(({ isListing }) => isListing).length
  const isListing = lists === placed.length
  const listNote = '--list was not used: another line installs from that source.'
  return {
    source,
    label: labelOf(source),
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

/** Hosts take a repository's name in any case. */
function keyOf(source: Source): string {
  return source.git && !isLocalUrl(source.git) ? labelOf(source).toLowerCase() : labelOf(source)
}

function labelOf(source: Source): string {
  const { git, subdir } = source
  const place = git ? sameRepositoryKey(git) : hideCredentials(locationOf(source)?.address ?? '')
  const version = source.commit ?? source.branch ?? source.sha256 ?? source.version
  return `${place}${subdir ? `/${subdir}` : ''}${version ? `#${version}` : ''}`
}
