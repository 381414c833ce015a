// Claude Code's plugins, as entries for the places that they came from.
import { existsSync } from 'node:fs'
import path from 'node:path'
import type { Entry, OptionValues, Source } from '../../../shared/sources.ts'
import { someOf } from '../../../shared/words.ts'
import { contains, expandTilde, isFolder } from '../base/paths.ts'
import { asFields, asText, type Fields } from '../base/text/json.ts'
import { isSameSource } from '../requests/imports.ts'
import {
  claudeCodeInstalls,
  claudeConfigFolder,
  isVersionOf,
  type ClaudeCodeInstall,
} from '../sources/claude-code.ts'
import {
  claudeCodeListing,
  claudeCodeOrigin,
  isKnownMarketplace,
  listedSource,
} from '../sources/claude-code-marketplaces.ts'
import { addressLabel, withTilde, type Finding, type Looking } from './finding.ts'

const USABLE_PARTS = ['skills', 'commands', 'agents', 'hooks', 'mcpServers', 'dependencies']
const USABLE_FILES = [...USABLE_PARTS, 'SKILL.md', '.mcp.json']

export function findPlugins(looking: Looking): Finding[] {
  for (const record of ['installed_plugins.json', 'known_marketplaces.json'])
    looking.files.json(path.join(claudeConfigFolder(), 'plugins', record))
  const byMarketplace = Map.groupBy(allInstalls(looking), ({ marketplace }) => marketplace)
  return [...byMarketplace].flatMap(([marketplace, all]) =>
    [...Map.groupBy(all, ({ name }) => name)].map(([name, installs]) => {
      const listing = claudeCodeListing(marketplace, name)
      const origin = claudeCodeOrigin(marketplace, name)
      return findPlugin({ name, marketplace, installs, listing, origin }, looking)
    }),
  )
}

/** Also those that only the settings name, as on a new machine, or only an entry for their old copy. */
function allInstalls({ files, known }: Looking): ClaudeCodeInstall[] {
  const enabled = Object.entries(asFields(files.settings.enabledPlugins)).flatMap(([id, isOn]) => {
    const [name = '', marketplace = ''] = id.split('@')
    return isOn === true ? [{ name, marketplace, version: '', path: '' }] : []
  })
  const cache = path.join(claudeConfigFolder(), 'plugins', 'cache')
  const copied = known.flatMap((entry) => {
    const folder = path.resolve(expandTilde(entry.path ?? '/'))
    const [marketplace = '', name = '', version] = path.relative(cache, folder).split(path.sep)
    const install = { name, marketplace, version: version ?? '', path: folder }
    return version && contains(cache, folder) && isTiedToCopy(entry, [install]) ? [install] : []
  })
  const recorded = claudeCodeInstalls()
  const unrecorded = [...copied, ...enabled].filter(
    ({ name, marketplace }) =>
      !recorded.some((one) => one.name === name && one.marketplace === marketplace) &&
      isKnownMarketplace(marketplace),
  )
  return [...recorded, ...unrecorded]
}

interface Installed {
  readonly name: string
  readonly marketplace: string
  readonly installs: readonly ClaudeCodeInstall[]
  readonly listing: Fields
  readonly origin?: Source
}

function findPlugin(plugin: Installed, looking: Looking): Finding {
  const { name, marketplace, installs, origin } = plugin
  const id = `${name}@${marketplace}`
  const what = 'The plugin'
  if (!origin || (origin.path && !isFolder(origin.path))) {
    const copy = installs.find((install) => isFolder(install.path))
    const remedy = copy ? ` The last copy can be imported from ${withTilde(copy.path)}.` : ''
    const why = `Claude Code has no repository or folder on record for the marketplace ${marketplace}.${remedy}`
    return { what, name, why }
  }
  if (hasOnlyLsp(plugin))
    return { what, name, why: 'Only LSP servers are in there, which Hermes cannot take.' }

  const shown = {
    id: `plugin:${id}`,
    kind: 'plugin',
    name,
    detail: addressLabel(origin),
  } as const
  if (isHere(plugin, origin, looking)) return { belonging: { ...shown, state: 'here' } }

  const cached = looking.known.find((entry) => isTiedToCopy(entry, installs))
  if (cached) {
    const note = `${cached.name} is tied to Claude Code's copy, and is tied to this instead. Its names and your edits stay.`
    return {
      belonging: { ...shown, state: 'suggested', note },
      entry: {
        ...cached,
        path: undefined,
        subdir: undefined,
        plugin: undefined,
        ...origin,
        trust: 'review',
      },
      isKnown: true,
    }
  }
  const note = reservation(id, installs, looking)
  const { pluginConfigs } = looking.files.settings
  return {
    belonging: { ...shown, state: note ? 'optional' : 'suggested', note },
    entry: { name, ...origin, trust: 'review' },
    options: optionValues(asFields(asFields(pluginConfigs)[id]).options),
  }
}

/** Why it does not come unasked. */
function reservation(
  id: string,
  installs: readonly ClaudeCodeInstall[],
  { files }: Looking,
): string | undefined {
  const projects = installs.flatMap(({ project }) => (project ? withTilde(project) : []))
  if (projects.length === installs.length)
    return `Claude Code has it only in ${someOf(projects, 2)}. Hermes would have it everywhere.`
  return asFields(files.settings.enabledPlugins)[id] === false
    ? 'It is turned off in Claude Code.'
    : undefined
}

/** By an entry of its own, one for its repository, or one for its whole marketplace. */
function isHere({ name, listing }: Installed, origin: Source, { known, state }: Looking): boolean {
  const sources = [origin, listedSource(listing) ?? []]
    .flat()
    .map((source) => ({ ...source, branch: undefined }))
  const hasItsItems = (entry: Entry): boolean =>
    isSameSource({ ...entry, subdir: origin.subdir, plugin: name }, sources[0] ?? origin) &&
    (state.items
      .values()
      .some((item) => item.entry === entry.name && item.upstream.plugin === name) ||
      state.entries.get(entry.name)?.listedAs === name)
  return known.some(
    (entry) =>
      !entry.target &&
      (sources.some((source) => isSameSource(entry, source)) || hasItsItems(entry)),
  )
}

function isTiedToCopy(entry: Entry, installs: readonly ClaudeCodeInstall[]): boolean {
  if (!entry.path || entry.target || entry.subdir) return false
  const folder = path.resolve(expandTilde(entry.path))
  return installs.some((install) => isVersionOf(install, folder))
}

function hasOnlyLsp({ listing, installs: [install] }: Installed): boolean {
  const has = (file: string): boolean =>
    !!install?.path && existsSync(path.join(install.path, file))
  return (
    ('lspServers' in listing || has('.lsp.json')) &&
    !USABLE_PARTS.some((part) => part in listing) &&
    !USABLE_FILES.some(has)
  )
}

function optionValues(options: unknown): OptionValues {
  return Object.fromEntries(
    Object.entries(asFields(options)).map(([key, value]) => [
      key,
      [value]
        .flat()
        .map((one) => asText(one) ?? (one === '' ? '' : JSON.stringify(one)))
        .join(','),
    ]),
  )
}
