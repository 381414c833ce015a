// What lies in a skill's folder without being its content. It is carried through every change
// untouched, is never read or versioned, and is left out when upstream offers it.
import { ancestorsOf, nameOf, parentOf } from '../paths.ts'
import type { ItemRecord } from './records.ts'
import type { Tree } from './tree.ts'

export type CarriedKind = 'litter' | 'packages' | 'repository' | 'secrets'

const KINDS: readonly (readonly [CarriedKind, RegExp])[] = [
  [
    'litter',
    /^(?:__pycache__|\.(?:pytest|mypy|ruff)_cache|\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|\..*\.sw[a-p])$/is,
  ],
  ['packages', /^(?:node_modules|\.venv|\.tox|\.nox|site-packages)$/i],
  ['repository', /^\.git$/i],
  ['secrets', /^\.env(?!.*\.(?:example|sample|template|dist|defaults|schema)\b)(?:\..+)?$/is],
]

/** A folder with one of these in it is a Python or conda environment, whatever its name. */
export const ENVIRONMENT_MARKERS: ReadonlySet<string> = new Set(['pyvenv.cfg', 'conda-meta'])

export const WHY_NOT_CONTENT: Record<CarriedKind, string> = {
  litter: 'it is what a system or an interpreter leaves behind',
  packages: 'it holds installed packages, which have to be installed again where the skill runs',
  repository: 'it is a git repository',
  secrets: "it is the place for one user's keys",
}

const ANY_KIND = new RegExp(KINDS.map(([, { source }]) => source).join('|'), 'is')

/** For a whole path. It spares nearly every tree the closer look. */
const MAY_BE_CARRIED = /(?:^|\/)(?:[._]|node_m|site-p|thumbs|desktop|pyvenv|conda-)/i

export function carriedKind(name: string): CarriedKind | undefined {
  return ANY_KIND.test(name) ? KINDS.find(([, pattern]) => pattern.test(name))?.[0] : undefined
}

export interface CarriedRoot {
  readonly path: string
  readonly kind: CarriedKind
}

/** Journal format 1 versioned carried files. For a path of such a tree, gives what is carried. */
export function carriedRootsIn(tree: Tree): (path: string) => CarriedRoot | undefined {
  const environments = new Set(
    tree
      .filter(({ path }) => path.endsWith('/pyvenv.cfg') || path.includes('/conda-meta/'))
      .map(({ path }) => parentOf(path.replace(/(?<=\/conda-meta)\/.*/s, ''))),
  )
  const rootAt = (path: string): CarriedRoot | undefined => {
    const kind = environments.has(path) ? 'packages' : carriedKind(nameOf(path))
    return kind && { path, kind }
  }
  return (path) => {
    if (!path.includes('/')) return rootAt(path)
    return [path, ...ancestorsOf(path)].map(rootAt).findLast(Boolean)
  }
}

/** The very same tree, unless journal format 1 recorded carried files in it. */
export function withoutCarried(tree: Tree): Tree {
  if (!tree.some(({ path }) => MAY_BE_CARRIED.test(path))) return tree
  const rootOf = carriedRootsIn(tree)
  const content = tree.filter(({ path }) => !rootOf(path))
  return content.length === tree.length ? tree : content
}

/** Journal format 1 recorded upstream's litter in a base without review, so none of it counts. */
export function withContentBases<T extends ItemRecord>(record: T): T {
  const base = record.base && withoutCarried(record.base)
  const pending = record.pending && withContentBases(record.pending)
  if (base === record.base && pending === record.pending) return record
  return { ...record, base, ...(pending && { pending }) }
}
