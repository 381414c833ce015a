// What lies in a skill's folder without being its content. It is carried through every change
// untouched, is never read or versioned, and is left out when upstream offers it.

export type CarriedKind = 'litter' | 'packages' | 'repository' | 'secrets'

const KINDS: readonly (readonly [CarriedKind, RegExp])[] = [
  [
    'litter',
    /__pycache__|\.(?:pytest|mypy|ruff)_cache|\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*|\.[^/]*\.sw[a-p]/,
  ],
  ['packages', /node_modules|\.venv|\.tox|\.nox|site-packages/],
  ['repository', /\.git/],
  ['secrets', /\.env(?![^/]*\.(?:example|sample|template|dist|defaults|schema)\b)(?:\.[^/]+)?/],
]

/** A folder with one of these in it is a Python or conda environment, whatever its name. */
export const ENVIRONMENT_MARKERS: ReadonlySet<string> = new Set(['pyvenv.cfg', 'conda-meta'])

export const WHY_NOT_CONTENT: Record<CarriedKind, string> = {
  litter: 'it is what a system or an interpreter leaves behind',
  packages: 'it holds installed packages, which have to be installed again where the skill runs',
  repository: 'it is a git repository',
  secrets: "it is the place for one user's keys",
}

const asWholePart = (sources: readonly string[]): RegExp =>
  new RegExp(`(?:^|/)(?:${sources.join('|')})(?:/|$)`, 'i')
const BY_KIND = KINDS.map(([kind, { source }]) => ({ kind, pattern: asWholePart([source]) }))
const ANY_PART = asWholePart([...KINDS.map(([, { source }]) => source), ...ENVIRONMENT_MARKERS])

export function carriedKind(name: string): CarriedKind | undefined {
  return ANY_PART.test(name) ? BY_KIND.find(({ pattern }) => pattern.test(name))?.kind : undefined
}

/** For a whole path: whether any name in it is carried, or marks a folder that is. */
export function hasCarriedPart(path: string): boolean {
  return ANY_PART.test(path)
}
