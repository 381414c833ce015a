// An entry's `include` and `exclude`.
import picomatch from 'picomatch'
import type { Discovery, Entry } from '../../../shared/sources.ts'
import { ancestorsOf, below, resolveInside } from '../paths.ts'
import type { SourceItem } from '../sources/items.ts'

/** In `include`: everything that the source declares, now or later. */
const DECLARED = '*'

export interface Selection {
  readonly items: SourceItem[]
  /** Patterns of `include` that match nothing. */
  readonly unmatched: string[]
}

export function selectItems(items: readonly SourceItem[], entry: Entry): Selection {
  const include = (entry.include ?? [DECLARED]).map((pattern) => ({
    pattern,
    matched: matching(items, pattern),
  }))
  const included = new Set(include.flatMap(({ matched }) => matched))
  const excluded = new Set((entry.exclude ?? []).flatMap((pattern) => matching(items, pattern)))
  return {
    items: items.filter((item) => included.has(item) && !excluded.has(item)),
    unmatched: include
      .filter(({ pattern, matched }) => pattern !== DECLARED && matched.length === 0)
      .map(({ pattern }) => pattern),
  }
}

/**
 * Spells the user's ticks in few words. Someone who picked a few items gets just those from now on;
 * someone who unticked a few also gets what the plugin adds later.
 */
export function selectionOf(
  { items }: Discovery,
  paths: ReadonlySet<string>,
): Pick<Entry, 'include' | 'exclude'> {
  const words = items.flatMap(({ name, path }) => [
    ...new Set([name, path.replace(/^.*\/|\.md$/g, '')]),
  ])
  const uses = Map.groupBy(words, (word) => word)
  // A name survives a move upstream, so it is preferred wherever it can mean only this item.
  const patterns = (chosen: typeof items): string[] =>
    chosen.map(({ name, path }) =>
      uses.get(name)?.length === 1 && /^[\w:-]+$/.test(name) ? name : `./${path}`,
    )

  const ticked = items.filter(({ path }) => paths.has(path))
  const unticked = items.filter(({ path, selected }) => selected && !paths.has(path))
  const extra = ticked.filter(({ selected }) => !selected)
  if (ticked.length - extra.length <= unticked.length)
    return { include: patterns(ticked), exclude: undefined }
  return {
    include: extra.length > 0 ? [DECLARED, ...patterns(extra)] : undefined,
    exclude: unticked.length > 0 ? patterns(unticked) : undefined,
  }
}

/** A word is a name. With a slash or `.md` it is a path, from the plugin or from the source's root. */
function matching(items: readonly SourceItem[], pattern: string): SourceItem[] {
  if (pattern === DECLARED) return items.filter(({ undeclared }) => !undeclared)
  const path = /[/\\]/.test(pattern) ? (resolveInside('', pattern) ?? pattern) : undefined
  const text = path ?? pattern
  const glob = text.includes('*') ? picomatch(text, { dot: true }) : undefined
  return items.filter((item) => {
    const paths = [item.path, below(item.path, item.plugin.root)]
    const spellings =
      path === undefined
        ? [item.name, item.stem, `${item.stem}.md`]
        : [item.name, ...paths, ...paths.flatMap(ancestorsOf).filter(Boolean)]
    return spellings.some((spelling) => spelling === text || glob?.(spelling))
  })
}
