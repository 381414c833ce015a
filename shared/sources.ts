import type { PluginOption } from './compatibility.ts'
import type { ExtensionKind } from './extensions.ts'
import type { LoadMode } from './modes.ts'
import type { Problem } from './problem.ts'

export const ITEM_KINDS = ['skill', 'command', 'agent'] as const
export type ItemKind = (typeof ITEM_KINDS)[number]

/** Where content comes from, as a config file spells it. {@link locationOf} tells its kind. */
export interface Source {
  readonly git?: string
  readonly path?: string
  /** Of a lone SKILL.md. */
  readonly url?: string
  /** The path or URL of a zip or tar file. */
  readonly archive?: string
  /** The URL of a site's `index.json` of skills. */
  readonly index?: string
  /** The name of a package, which may have a `version` or range, and a `registry`. */
  readonly npm?: string
  readonly version?: string
  readonly registry?: string
  /** For those three, what `commit` is for a repository. */
  readonly sha256?: string
  readonly branch?: string
  readonly commit?: string
  readonly subdir?: string
  /** One plugin of a marketplace, by name. The marketplace says where it is. */
  readonly plugin?: string
  /** Of a folder of Claude Code: just the user's own skills, agents and commands, through their links. */
  readonly only?: 'personal'
}

export type SourceLocation =
  | GitLocation
  | DownloadLocation
  | { readonly type: 'folder'; readonly address: string }
  /** The URL of a lone SKILL.md. */
  | { readonly type: 'file'; readonly address: string }

export interface GitLocation {
  readonly type: 'git'
  readonly address: string
  readonly branch?: string
  readonly commit?: string
}

export type DownloadLocation = { readonly address: string; readonly sha256?: string } & (
  | { readonly type: 'archive' }
  | { readonly type: 'index'; readonly subdir?: string }
  | ({ readonly type: 'npm' } & NpmPackage)
)

export interface NpmPackage {
  readonly name: string
  readonly version?: string
  readonly registry?: string
}

/** One version of a repository or of a download. */
export type SourceVersion = Pick<Source, 'commit' | 'sha256' | 'version'>

/** The version of an archive, a package or a site's skills that was read. */
export interface Download {
  readonly address: string
  readonly sha256: string
  /** Of a package. */
  readonly version?: string
}

/** Undefined for an entry that hermetic installed without recording its source. */
export function locationOf(source: Source): SourceLocation | undefined {
  const { git, path, url, archive, index, npm, version, registry } = source
  const { branch, commit, sha256, subdir } = source
  if (git) return { type: 'git', address: git, branch, commit }
  if (archive) return { type: 'archive', address: archive, sha256 }
  if (index) return { type: 'index', address: index, sha256, subdir }
  if (npm) {
    const address = `npm:${npm}${registry ? ` from ${registry}` : ''}`
    return { type: 'npm', address, sha256, name: npm, version, registry }
  }
  if (url) return { type: 'file', address: url }
  return path ? { type: 'folder', address: path } : undefined
}

/** The whole of the source that an entry takes from. */
export function wholeSourceOf(entry: Source): Source {
  const { git, path, url, archive, index, npm, version, registry, branch, commit, sha256 } = entry
  const whole = { git, path, url, archive, index, npm, version, registry, branch, commit, sha256 }
  return { ...whole, only: entry.only }
}

/** One entry of `plugin-sync.yaml`. It installs into `skills/<name>/`. */
export interface Entry extends Source {
  readonly name: string
  readonly include?: readonly string[]
  readonly exclude?: readonly string[]
  readonly trust?: 'review'
  /** Items that were asked for unseen. Until installed, each waits for a decision of its own. */
  readonly requested?: readonly string[]
  /** Installs for another harness instead: `claude`, `adk`, or the folder of a project. */
  readonly target?: string
  /** The values of its plugin's `userConfig`, apart from the secret ones. */
  readonly options?: OptionValues
}

export type OptionValues = Readonly<Record<string, string>>

/** Part of a source that Satchel does not import. */
export interface LeftOut {
  readonly what: string
  readonly why: string
  /** It is hooks or servers, which a plan lists by themselves too. */
  readonly isOffered?: true
}

export interface DiscoveredItem {
  readonly kind: ItemKind
  readonly name: string
  readonly description: string
  readonly plugin: string
  /** From the root of the repository or folder. */
  readonly path: string
  /** Whether an entry without `include` or `exclude` imports it. */
  readonly selected: boolean
  /** Why it is not selected. */
  readonly reason?: string
  readonly problem?: Problem
}

export interface DiscoveredPlugin {
  readonly name: string
  readonly description: string
  /** What an entry needs in order to import just this plugin. */
  readonly source: Source
  /** The paths of its further items, which are listed under another plugin that has them too. */
  readonly shared: readonly string[]
  /** The names of the plugins that it declares it needs. */
  readonly dependencies: readonly string[]
  readonly options: readonly PluginOption[]
  /** Its hooks and servers. They come with any import of it, and wait for review. */
  readonly extensions: readonly { readonly kind: ExtensionKind; readonly name: string }[]
  readonly leftOut: readonly LeftOut[]
}

/** The named plugins, and all that they need in their turn. */
export function withDependencies(
  names: readonly string[],
  plugins: readonly Pick<DiscoveredPlugin, 'name' | 'dependencies'>[],
): Set<string> {
  const all = new Set(names)
  for (const name of all)
    for (const needed of plugins.find((plugin) => plugin.name === name)?.dependencies ?? [])
      all.add(needed)
  return all
}

/** A marketplace entry that lives in another repository. It is fetched only when asked for. */
export interface RemotePlugin {
  readonly name: string
  readonly description: string
  readonly url: string
  readonly source: Source
}

/** The commit at which such an entry was fetched. `ref` is the branch or tag that it was listed with. */
export interface RemoteVersion {
  readonly address: string
  readonly ref?: string
  readonly commit: string
}

export interface Discovery {
  readonly source: Source
  readonly branch: string | null
  readonly commit: string | null
  readonly download?: Download
  /** For an archive: the entries that have another version of it, and would take this one. */
  readonly replaces?: readonly string[]
  readonly plugins: readonly DiscoveredPlugin[]
  readonly items: readonly DiscoveredItem[]
  readonly remote: readonly RemotePlugin[]
  /** For the source of an entry, or one that replaces it: the paths of the items that it selects. */
  readonly included?: readonly string[]
  /** For a text that names only some of its source. */
  readonly asked?: Asked
  /** The sources that the text names after this one. */
  readonly following?: readonly string[]
  /** The parts of that text that had no effect. */
  readonly notes?: readonly string[]
  readonly leftOut: readonly LeftOut[]
}

export interface Asked {
  /** Of single skills. */
  readonly paths: readonly string[]
  /** The names of whole plugins, remote ones included. */
  readonly plugins: readonly string[]
}

/** The ticked items of one plugin, by path. */
export interface Choice {
  readonly source: Source
  readonly plugin: string
  readonly paths: readonly string[]
  readonly values?: OptionValues
}

/** An item as its author wrote it, beside what Hermes would get. */
export interface ItemPreview {
  readonly original: string
  readonly translated: string
  readonly files: readonly string[]
  readonly notes: readonly string[]
}

export interface ClaudeCodePlugin {
  readonly name: string
  readonly marketplace: string
  readonly version: string
  /** Claude Code's copy of this version. */
  readonly path: string
  /** What to import: the plugin in its marketplace, or where that is gone, the copy. */
  readonly reference: string
}

/** An entry as the Plugins screen shows it. */
export interface PluginSummary {
  readonly entry: Entry
  readonly inConfig: boolean
  /** The one that its next item gets. None until it is synced, or if it is for another harness. */
  readonly mode?: LoadMode
  /** `unreviewed` is a community source whose updates are installed unseen. */
  readonly trust: 'trusted' | 'reviewed' | 'unreviewed'
  /** How many of its items wait for review. */
  readonly waiting: number
  readonly branch: string | null
  readonly commit: string | null
  /** The one that its items came from. */
  readonly download?: Download
  readonly syncedAt: string | null
  /** The value of a secret one is never shown. */
  readonly options: readonly (PluginOption & { readonly isSet: boolean })[]
  readonly items: readonly {
    readonly key: string
    readonly kind: ItemKind
    readonly name: string
    readonly path: string
    /** Its folder in the archive, if Hermes' curator has put it there. */
    readonly archivedAt?: string
  }[]
}

export interface PluginList {
  readonly plugins: readonly PluginSummary[]
  /** Set when the config file cannot be read. What is installed is still listed. */
  readonly configProblem?: Problem
  /** hermetic's clones that still lie in `plugins/`. */
  readonly oldClones: readonly string[]
}
