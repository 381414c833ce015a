// Every change to `mcp_servers` is planned here. None of them starts a server.
import { holdsSecret, valuesOf } from '../../../../shared/mcp-values.ts'
import type { McpChange, McpDraft, McpPaste } from '../../../../shared/mcp.ts'
import { someOf } from '../../../../shared/words.ts'
import { SatchelError } from '../../base/errors.ts'
import type { Fields } from '../../base/text/json.ts'
import { editHermesConfig, withSetting } from '../../config/hermes-config.ts'
import { requireHermesConfig } from '../../hermes/config.ts'
import { hermesFacts } from '../../hermes/facts.ts'
import type { Home } from '../../hermes/home.ts'
import { grantsIn } from '../../store/extensions.ts'
import { fileTransaction } from '../../store/file-changes.ts'
import { secretsIn } from '../../store/masking.ts'
import { readExtensionRecords } from '../../store/state.ts'
import type { Transaction } from '../../store/transaction.ts'
import { SecretVariables } from '../secret-variables.ts'
import { definitionOf, draftOf } from '../../hermes/mcp-definition.ts'
import { filterFor, filterWarnings } from '../../hermes/mcp-filter.ts'
import { surroundingsOf } from '../../hermes/mcp-settings.ts'
import { markedPlaces, unmarkedPlaces, withEmptiesKept } from './marks.ts'
import { pastedServers, type PastedServer } from './pasted-servers.ts'
import { masked, unmasked, withSecretsMoved } from './secrets.ts'
import { describeServer, readDefinitions, requireDefinition } from './servers.ts'

const WAS_IN_CLEAR =
  'A value that moves to .env stood in the config, so History has it. Replace it if that matters.'

export interface ServerWrite {
  readonly name: string
  /** Undefined removes it. */
  readonly definition?: Fields
  /** How it is reached has changed, so its secrets go to `.env` and it is checked. */
  readonly isNew?: boolean
  /** The places of the values that are secrets, whatever they look like. */
  readonly marked?: readonly string[]
}

export function planMcpChange(home: Home, change: McpChange): Transaction {
  if (change.type === 'paste') return planPaste(home, change)
  if (change.type === 'add') {
    const { draft } = change
    return planAdd(home, [
      { name: draft.name, definition: definitionOf(draft), marked: markedPlaces(draft) },
    ])
  }
  const { name } = change
  const old = requireDefinition(home, name)
  const put = (title: string, definition?: Fields): Transaction =>
    planWrites(home, `${title} the MCP server ${name}`, [{ name, definition }])
  switch (change.type) {
    case 'edit':
      return withGrantFollowing(
        home,
        planEdit(home, name, old, change.draft),
        name,
        change.draft.name,
      )
    case 'remove':
      return withGrantFollowing(home, put('Remove'), name)
    case 'switch':
      return change.enabled
        ? put('Enable', withSetting(old, ['enabled'], old.enabled === true ? true : undefined))
        : put('Disable', { ...old, enabled: false })
    case 'tools': {
      const definition = withTools(home, old, change)
      return {
        ...put('Choose the tools of', definition),
        notes: filterWarnings(definition, hermesFacts(home)),
      }
    }
  }
}

function withTools(
  home: Home,
  old: Fields,
  { tools, offered }: McpChange & { type: 'tools' },
): Fields {
  if (tools?.length === 0)
    throw new SatchelError(
      'bad-input',
      'An empty list of tools means all of them to some versions of Hermes, and none to others.',
      'Choose at least one, or disable the server.',
    )
  const filter = !tools
    ? { include: [], exclude: [] }
    : offered
      ? filterFor(old, hermesFacts(home), tools, offered)
      : { include: tools }
  return Object.entries(filter).reduce(
    (edited, [key, list]) =>
      withSetting(edited, ['tools', key], list.length > 0 ? list : undefined),
    old,
  )
}

/** A plugin's server keeps its updates under a new name, and is offered again once it is removed. */
function withGrantFollowing(
  home: Home,
  change: Transaction,
  name: string,
  newName?: string,
): Transaction {
  const grant = grantsIn(readExtensionRecords(home)).find(({ placed }) => placed?.name === name)
  if (!grant?.placed || newName === name) return change
  const after = newName ? { ...grant, placed: { ...grant.placed, name: newName } } : null
  return { ...change, marks: [{ before: grant, after }] }
}

export function planAdd(home: Home, servers: readonly ServerWrite[]): Transaction {
  const names = servers.map(({ name }) => name)
  for (const [index, name] of names.entries())
    requireFreeName(name, [...readDefinitions(home).keys(), ...names.slice(0, index)])
  return planWrites(
    home,
    `Add the MCP server ${someOf(names, 3)}`,
    servers.map((server) => ({ ...server, isNew: true })),
  )
}

function planPaste(home: Home, paste: McpPaste): Transaction {
  const servers = pastedServers(home, paste)
  const proposed = planAdd(home, servers)
  return { ...proposed, notes: [...(proposed.notes ?? []), ...droppedNotes(servers)] }
}

export function droppedNotes(servers: readonly PastedServer[]): string[] {
  return servers
    .filter(({ dropped }) => dropped.length > 0)
    .map(
      ({ name, dropped }) => `${name}: left out, as no setting of Hermes: ${dropped.join(', ')}.`,
    )
}

function planEdit(home: Home, name: string, old: Fields, given: McpDraft): Transaction {
  const others = [...readDefinitions(home).keys()].filter((other) => other !== name)
  if (given.name !== name) requireFreeName(given.name, others)
  const shown = draftOf(name, masked(old))
  const draft = withEmptiesKept(given, shown)
  const definition = unmasked(definitionOf(draft, old), old)
  const proposed = planWrites(home, `Edit the MCP server ${name}`, [
    { name: draft.name, definition, marked: markedPlaces(draft, shown), isNew: true },
    ...(draft.name === name ? [] : [{ name }]),
  ])

  const hiddenFromHistory = secretsIn(requireHermesConfig(home).text)
  const wasInClear = Object.values(proposed.secrets ?? {}).some(
    (secret) =>
      secret !== null &&
      !hiddenFromHistory.has(secret) &&
      valuesOf(draftOf(name, old)).some(({ text }) => text.includes(secret)),
  )
  const staySecret = valuesOf(draftOf(name, masked(definition)))
    .filter(({ place, text }) => holdsSecret(text) && unmarkedPlaces(draft).includes(place))
    .map(
      ({ place }) => `${place} is kept in .env, since it names a variable or looks like a secret.`,
    )
  return {
    ...proposed,
    notes: [...(proposed.notes ?? []), ...staySecret, ...(wasInClear ? [WAS_IN_CLEAR] : [])],
  }
}

/** `along` is another change to the config, for the same write. */
export function planWrites(
  home: Home,
  title: string,
  servers: readonly ServerWrite[],
  along = (fields: Fields): Fields => fields,
): Transaction {
  const variables = new SecretVariables(home)
  const writes = servers.map(({ name, definition, isNew, marked }) => ({
    name,
    isNew,
    definition:
      definition && isNew ? withSecretsMoved(name, definition, variables, marked) : definition,
  }))
  const config = editHermesConfig(home, (fields) =>
    writes.reduce(
      (edited, { name, definition }) => withSetting(edited, ['mcp_servers', name], definition),
      along(fields),
    ),
  )
  // History holds masks, which only the config or `.env` can fill in again for an undo or a redo.
  for (const { data } of config) {
    const [before, after] = [
      secretsIn(requireHermesConfig(home).text),
      secretsIn(String(data ?? '')),
    ]
    for (const secret of before.symmetricDifference(after))
      if (!variables.has(secret)) variables.nameFor(secret, ['mcp', servers[0]?.name ?? '', 'kept'])
  }
  const known = surroundingsOf(home, variables.added)
  const warnings = writes.flatMap(({ name, definition, isNew }) =>
    definition && isNew
      ? describeServer(name, definition, known).warnings.map((warning) => `${name}: ${warning}`)
      : [],
  )
  return {
    ...fileTransaction(home, title, config),
    secrets: variables.added,
    notes: [...warnings, ...variables.notes],
  }
}

/** Hermes makes a server's name part of its tools' names, where only letters and digits count. */
export function nameInTools(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, '_')
}

export function requireFreeName(name: string, taken: readonly string[]): void {
  if (!/^[A-Za-z\d][\w.-]{0,63}$/.test(name))
    throw new SatchelError(
      'bad-input',
      `"${name}" cannot be the name of a server.`,
      'Use up to 64 letters, digits, dots, hyphens and underscores.',
    )
  const rival = taken.find((other) => nameInTools(other) === nameInTools(name))
  if (rival !== undefined)
    throw new SatchelError(
      'in-the-way',
      `Hermes has an MCP server "${rival}" already.`,
      'Choose another name, or edit that one. Nothing was changed.',
    )
}
