// The entries, without credentials, and a copy of each source that only this computer has.
import path from 'node:path'
import type { NeededSecret } from '../../../shared/backup.ts'
import { locationOf, type Entry } from '../../../shared/sources.ts'
import { homeComputer } from '../base/computer.ts'
import { attempt, toProblem } from '../base/errors.ts'
import { sha256 } from '../base/hash.ts'
import { ancestorsOf, isPortableName, joinPath, nameOf } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import { parseJson } from '../base/text/json.ts'
import { configPathOf, readConfig } from '../config/file.ts'
import { readEnvFile } from '../hermes/config.ts'
import type { Home } from '../hermes/home.ts'
import { identityOf, LOCAL } from '../lock/lock.ts'
import { readCatalog } from '../sources/catalog.ts'
import { Fetcher } from '../sources/fetcher.ts'
import { secretVariable } from '../sources/options.ts'
import { ADDRESS_KEYS, isLocalUrl } from '../sources/reference.ts'
import { offersIn } from '../store/extensions.ts'
import type { FolderFile } from '../store/folder-changes.ts'
import type { EntryRecord, State } from '../store/records.ts'
import { lastKnownIn } from '../sync/entry-comparison.ts'
import { entryNamed, knownEntries } from '../sync/plan.ts'
import { excluding } from '../sync/selection.ts'
import type { Manifest } from './format.ts'
import type { Packer } from './packer.ts'
import { sourceFiles } from './source-files.ts'

/** From a plugin's root: what describes it, beside its items. */
const DESCRIBING = ['.claude-plugin', '.mcp.json', 'hooks/hooks.json']

interface Sources extends Pick<Manifest, 'copies'> {
  readonly entries: Entry[]
  readonly secrets: NeededSecret[]
}

export async function collectSources(
  home: Home,
  state: State,
  packer: Packer,
  task: Task,
): Promise<Sources> {
  const config = readConfig(configPathOf(home))
  const baseFolder = path.dirname(config.path)
  await using fetcher = new Fetcher(home, { baseFolder, temporary: true })
  const sources: Sources = { entries: [], copies: [], secrets: [] }
  for (const listed of knownEntries(config.entries, state)) {
    const { name, target } = listed
    const record = state.entries.get(name)
    if (target || (!record && identityOf(listed, baseFolder).source === LOCAL)) {
      const why = target
        ? `It installs for ${target}, not for Hermes.`
        : `It is not installed, and only ${homeComputer()} has its source.`
      packer.leaveOut(`The plugin ${name}`, why)
      continue
    }
    // As it was last synced, which is what the lock describes. Its paths are absolute there.
    const entry = record
      ? { ...excluding(record.entry, record.deleted), trust: listed.trust }
      : listed
    const leaveOutSource = (why: string): void =>
      packer.leaveOut(
        `The source of ${name}`,
        record ? `${why} Its skills are in the backup as your own.` : why,
      )
    const isKeyed = ADDRESS_KEYS.some((key) => packer.secrets.hasKeyInPath(entry[key] ?? ''))
    if (isKeyed && !isOnThisComputer(entry)) {
      leaveOutSource('The path of its address seems to hold a key.')
      continue
    }
    if (
      ADDRESS_KEYS.some(
        (key) => packer.secrets.bareAddress(listed[key] ?? '') !== (listed[key] ?? ''),
      )
    )
      packer.leaveOut(`The login in the address of ${name}`, 'It is a secret.')
    try {
      entryNamed([entry], name)
      if (record && isOnThisComputer(entry))
        sources.copies.push(await copyOf(record, { fetcher, state, task, packer }))
      sources.entries.push(withoutSecrets(entry, record, packer))
      if (record) sources.secrets.push(...secretOptionsOf(home, record))
    } catch (error) {
      task.signal?.throwIfAborted()
      leaveOutSource(toProblem(error).message)
    }
  }
  return sources
}

export function isOnThisComputer(entry: Entry): boolean {
  const { type, address = '' } = locationOf(entry) ?? {}
  return type === 'folder' || isLocalUrl(address)
}

function withoutSecrets(entry: Entry, record: EntryRecord | undefined, packer: Packer): Entry {
  const addresses = ADDRESS_KEYS.flatMap((key) => {
    const address = entry[key]
    return address && !isLocalUrl(address) ? [[key, packer.secrets.bareAddress(address)]] : []
  })
  const options = Object.entries(entry.options ?? {}).filter(([key, value]) => {
    const isSecret =
      record?.findings?.options.some((one) => one.key === key && one.isSecret) ||
      packer.secrets.isSecretOption(key, value)
    if (isSecret) packer.leaveOut(`The option ${key} of ${entry.name}`, 'It is a secret.')
    return !isSecret
  })
  return {
    ...entry,
    ...Object.fromEntries(addresses),
    options: options.length > 0 ? Object.fromEntries(options) : undefined,
  }
}

function secretOptionsOf(home: Home, { name, entry, findings }: EntryRecord): NeededSecret[] {
  const variables = readEnvFile(home)
  return (findings?.options ?? [])
    .filter(
      ({ key, isSecret }) =>
        isSecret && (variables[secretVariable(name, key)] ?? entry.options?.[key]),
    )
    .map(({ key }) => ({
      variable: secretVariable(name, key),
      neededBy: `the option ${key} of ${name}`,
    }))
}

interface Context {
  readonly fetcher: Fetcher
  readonly state: State
  readonly task: Task
  readonly packer: Packer
}

async function copyOf(
  { name: entry, entry: source, commit, downloads }: EntryRecord,
  { fetcher, state, task, packer }: Context,
): Promise<Manifest['copies'][number]> {
  const { snapshot, plugins } = await readCatalog(
    fetcher,
    {
      ...source,
      commit: (source.git && commit) || undefined,
      sha256: source.archive && downloads?.[0]?.sha256,
    },
    { ...task, ...lastKnownIn(state, source) },
  )
  const roots = plugins.filter((plugin) => plugin.snapshot === snapshot).map(({ root }) => root)
  const records = [...state.items.values()].filter((item) => item.entry === entry)
  const versions = records.flatMap((record) => [record, record.pending ?? record])
  const whole = new Set([
    ...['', ...roots].flatMap((root) => DESCRIBING.map((part) => joinPath(root, part))),
    ...versions.map(({ upstream }) => upstream.path),
  ])
  // The folder may be a whole project, of which only what reached Hermes is the backup's business.
  const used = new Set([
    ...versions.flatMap(({ base }) => base?.map(({ hash }) => hash) ?? []),
    ...versions.flatMap(({ findings }) => Object.values(findings?.originals ?? {})),
    ...offersIn(state)
      .filter((offer) => offer.entry === entry)
      .flatMap(({ version }) => version.files.map(({ hash }) => hash)),
  ])
  const files: FolderFile[] = []
  for await (const file of sourceFiles(snapshot, task, ['.claude-plugin', ...roots])) {
    const isOfWhole = [file.path, ...ancestorsOf(file.path)].some((part) => whole.has(part))
    if (!isOfWhole && !used.has(sha256(file.data))) continue
    files.push(withoutServerSecrets(file, packer))
  }
  const name = isPortableName(snapshot.name) ? snapshot.name : entry
  return { entry, name, files: packer.tree(snapshot.label, files) }
}

function withoutServerSecrets(file: FolderFile, { secrets }: Packer): FolderFile {
  if (!['.mcp.json', 'plugin.json', 'marketplace.json'].includes(nameOf(file.path))) return file
  const cleaned = secrets.fileWithoutSecrets(attempt(() => parseJson(file.data)))
  return cleaned ? { ...file, data: Buffer.from(`${JSON.stringify(cleaned, null, 2)}\n`) } : file
}
