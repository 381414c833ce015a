// The servers that a plugin declares, and their way through review into Hermes.
import path from 'node:path'
import { IGNORES_TRUST, MAY_IGNORE_TRUST, type McpOffer } from '../../../../shared/mcp.ts'
import { someOf } from '../../../../shared/words.ts'
import { configPathOf, readConfig } from '../../config/file.ts'
import { SatchelError } from '../../errors.ts'
import { hermesVariables } from '../../hermes/config.ts'
import type { Home } from '../../hermes/home.ts'
import { toSlashes } from '../../paths.ts'
import { readCatalog } from '../../sources/catalog.ts'
import { Fetcher } from '../../sources/fetcher.ts'
import type { Plugin } from '../../sources/items.ts'
import { folderChange, type FolderFile } from '../../store/folder-changes.ts'
import type { Proposed } from '../../store/proposal.ts'
import { readState } from '../../store/state.ts'
import { sha256 } from '../../store/tree.ts'
import { knownEntries } from '../../sync/plan.ts'
import { formerNames } from '../../sync/survey.ts'
import type { Task } from '../../task.ts'
import { decodeText } from '../../text/encoding.ts'
import type { Fields } from '../../text/json.ts'
import { imitatedOwner, isTrusted, readTrusted } from '../../trust/policy.ts'
import { scanFiles } from '../../trust/scan/scan.ts'
import { planAdd } from './changes.ts'
import { declaredServers, filesOfServer } from './declared.ts'
import {
  definitionOf,
  draftOf,
  fromForeign,
  mapTexts,
  targetOf,
  variablesIn,
  withoutDefaults,
} from './definition.ts'
import { masked } from './secrets.ts'
import { heedsTrust } from './servers.ts'

/** The declaration, as the scan and its findings name it. */
const DECLARATION = '(its command)'
const PLUGIN_FOLDER = /\$\{CLAUDE_PLUGIN_(ROOT|DATA)\}/g

export interface PreparedOffer {
  readonly offer: McpOffer
  readonly definition: Fields
  readonly files: readonly FolderFile[]
}

/** `from` is the name of an entry, or any source. */
export async function readOffers(
  home: Home,
  from: string,
  task: Task = {},
): Promise<PreparedOffer[]> {
  const [configFile, state] = [configPathOf(home), readState(home)]
  const entry = knownEntries(readConfig(configFile).entries, state).find(
    ({ name }) => name === from,
  )
  await using fetcher = new Fetcher(home, {
    baseFolder: path.dirname(configFile),
    temporary: !entry,
    skipCheckout: true,
  })
  const { plugins } = await readCatalog(fetcher, entry ?? (await fetcher.sourceFor(from, task)), {
    ...task,
    knownAs: entry && formerNames(entry, state.entries.get(from)),
  })
  const offers: PreparedOffer[] = []
  for (const plugin of plugins)
    for (const [name, given] of await declaredServers(plugin))
      offers.push(await prepare(home, plugin, name || plugin.name, given, task))
  return offers
}

async function prepare(
  home: Home,
  plugin: Plugin,
  name: string,
  given: unknown,
  task: Task,
): Promise<PreparedOffer> {
  // Only how it is reached: a plugin has no say in Hermes' own settings, such as its trust.
  const connection = definitionOf(draftOf(name, fromForeign(name, given).definition))
  const definition = withoutDefaults(connection, hermesVariables(home))
  const declaration = JSON.stringify(definition)
  const files = declaration.includes('CLAUDE_PLUGIN_ROOT')
    ? await filesOfServer(plugin, declaration)
    : []
  const { command = [], url, variables } = draftOf(name, definition)
  const script = [
    ...variables.map((one) => `${one.name}=${one.value}`),
    url ?? command.join(' '),
  ].join('\n')
  const { label, isPublished } = plugin.snapshot
  const trusted = readTrusted(home)
  const offer: McpOffer = {
    name,
    plugin: plugin.name,
    address: label,
    isTrusted: isTrusted(label, trusted) && (await isPublished(task)),
    target: targetOf(masked(definition)),
    variables: draftOf(name, masked(definition)).variables,
    digest: sha256(
      JSON.stringify([
        declaration,
        files.map((file) => [file.path, file.isExecutable, sha256(file.data)]),
      ]),
    ),
    reads: variablesIn(definition).filter((variable) => !variable.startsWith('CLAUDE_PLUGIN_')),
    files: [
      { path: DECLARATION, text: script },
      ...files.map((file) => ({ path: file.path, text: decodeText(file.data)?.text ?? null })),
    ],
    report: scanFiles([{ path: DECLARATION, data: Buffer.from(script) }, ...files], {
      imitates: imitatedOwner(label, trusted),
    }),
  }
  return { offer, definition, files }
}

export function pickOffer(
  offers: readonly PreparedOffer[],
  name: string,
  digest?: string,
): PreparedOffer {
  const named = offers.filter(({ offer }) => offer.name === name)
  const found = named.find(({ offer }) => offer.digest === digest) ?? named[0]
  if (found) return found
  throw new SatchelError(
    'not-found',
    `It declares no MCP server "${name}".`,
    offers.length > 0 ? `It has ${someOf(offers.map(({ offer }) => offer.name))}.` : 'It has none.',
  )
}

export function needsApproval({ isTrusted: trusted, report }: McpOffer): boolean {
  return !trusted || report.verdict === 'dangerous'
}

/** `approved` is the digest that the user allowed. */
export async function planOffer(
  home: Home,
  { offer, definition, files }: PreparedOffer,
  { approved, name = offer.name }: { approved?: string; name?: string },
): Promise<Proposed> {
  if (approved === undefined ? needsApproval(offer) : approved !== offer.digest)
    throw new SatchelError(
      'refused',
      approved === undefined
        ? `${offer.name} must wait for your approval.`
        : `${offer.name} is not as it was reviewed.`,
      `Review it, and approve its digest: ${offer.digest}`,
    )
  const folder = path.join(home.satchel, 'mcp', offer.digest.slice(0, 12))
  const placed = mapTexts(definition, (text) =>
    text.replace(PLUGIN_FOLDER, (_, kind) => (kind === 'ROOT' ? folder : `${folder}-data`)),
  )
  const proposed = planAdd(home, [
    { name, definition: { ...placed, ...(!offer.isTrusted && { trust: 'untrusted' }) } },
  ])
  const copy = files.length > 0 ? folderChange(toSlashes(folder), files) : undefined
  const heeds = offer.isTrusted || (await heedsTrust(home))
  return {
    ...proposed,
    skills: copy ? [copy.change] : [],
    contents: new Map([...proposed.contents, ...(copy?.contents ?? [])]),
    notes: [
      ...(proposed.notes ?? []),
      ...(heeds ? [] : [heeds === null ? MAY_IGNORE_TRUST : IGNORES_TRUST]),
    ],
  }
}
