// What the entries that are there already mean for an import whose items nobody ticked.
import { locationOf, type Choice, type Entry } from '../../../shared/sources.ts'
import { sameRepositoryKey } from '../sources/reference.ts'
import { heldItems } from '../store/marks.ts'
import type { State } from '../store/records.ts'
import { isAtCommit, isSameSource } from './imports.ts'

export interface Overlap {
  /** Without what would be installed a second time. */
  readonly choices: readonly Choice[]
  /** The names of those items. */
  readonly installed: readonly string[]
  /** The paths that a choice's own entry does not have, where that takes only some. */
  readonly unselected: readonly { readonly entry: string; readonly paths: readonly string[] }[]
}

export function overlapOf(given: readonly Choice[], state: State): Overlap {
  const records = Map.groupBy(
    [...state.items.values(), ...heldItems(state).map(({ offer }) => offer)],
    ({ entry }) => entry,
  )
  const entries = [...state.entries.values()].map(({ entry }) => entry).filter((one) => !one.target)
  const itemsOf = ({ name }: Entry) => (records.get(name) ?? []).map(({ upstream }) => upstream)
  const choices: Choice[] = []
  const installed: string[] = []
  const unselected: Overlap['unselected'][number][] = []
  for (const choice of given) {
    const own = entries.find((entry) => isSameSource(entry, choice.source))
    const doubles = entries
      .filter((entry) => entry !== own && takesSingly(entry, choice))
      .flatMap(itemsOf)
      .filter(({ path }) => choice.paths.includes(path ?? ''))
    const paths = choice.paths.filter((path) => !doubles.some((one) => one.path === path))
    installed.push(...doubles.flatMap(({ name }) => name ?? []))
    if (paths.length > 0 || doubles.length === 0) choices.push({ ...choice, paths })
    const has = new Set(own && itemsOf(own).map(({ path }) => path))
    const missing = paths.filter((path) => !has.has(path))
    if (own?.include && missing.length > 0) unselected.push({ entry: own.name, paths: missing })
  }
  return { choices, installed, unselected }
}

/** Two plugins of a marketplace may share a skill on purpose, and another version is no double. */
function takesSingly(entry: Entry, { source }: Choice): boolean {
  const [own, other] = [entry, source].map((one) =>
    sameRepositoryKey(locationOf(one)?.address ?? ''),
  )
  return (
    own === other &&
    !entry.plugin &&
    !entry.archive &&
    entry.branch === source.branch &&
    (!source.commit || isAtCommit(entry, source.commit))
  )
}
