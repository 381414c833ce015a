// What a backup brought and no plugin offers: skills, edits and servers that wait for review.
import type { ServerSummary } from '../../../shared/extensions.ts'
import type { Missed } from '../../../shared/plan.ts'
import { nameOf } from '../base/paths.ts'
import { asFields } from '../base/text/json.ts'
import { isAbsent, type Tree } from '../base/tree.ts'
import { editHermesConfig, withSetting } from '../config/hermes-config.ts'
import { requireHermesConfig } from '../hermes/config.ts'
import type { Home } from '../hermes/home.ts'
import { targetOf, transportOf, variablesIn } from '../hermes/mcp-definition.ts'
import { HermesView } from '../hermes/view.ts'
import { conflictsOf, mergedTree, mergeTrees } from '../merge/trees.ts'
import { fileTransaction } from '../store/file-changes.ts'
import { ruling, type Held } from '../store/marks.ts'
import type { SkillChange, State } from '../store/records.ts'
import type { Transaction } from '../store/transaction.ts'
import { ContentCache } from '../sync/content-cache.ts'

/** `onto` with what was changed from `base` to `edited`. Undefined if that conflicts. */
export function withEdits(
  cache: ContentCache,
  base: Tree | null,
  edited: Tree,
  onto: Tree,
): Tree | undefined {
  if (base && cache.edits(base, onto).length === 0) return edited
  const files = mergeTrees(base, edited, onto, cache)
  return files.some((file) => conflictsOf(file).length > 0)
    ? undefined
    : mergedTree(files, cache.keep)
}

/** Not masked: a mask would hide part of what is being allowed. */
export function broughtServer({ brought, offer }: Held): ServerSummary | undefined {
  const definition = brought?.server
  return (
    definition && {
      name: offer.name,
      target: targetOf(definition),
      isRemote: transportOf(definition) !== 'stdio',
      reads: variablesIn(definition),
    }
  )
}

/** Adds them to an approval. One that has no place goes on waiting, and is reported as missed. */
export function withBrought(
  home: Home,
  state: State,
  approval: Transaction,
  items: readonly Held[],
): Transaction {
  if (items.length === 0) return approval
  const cache = new ContentCache(home)
  for (const [hash, data] of approval.contents) cache.keep(hash, data)
  const skills = new Map(approval.skills.map((change) => [change.after.key, change]))
  const [allowed, missed]: [Held[], Missed[]] = [[], []]
  let view: HermesView | undefined

  /** Gives what stands in the way, if anything does. */
  function place({ offer: { key, name, base: tree }, brought }: Held): Obstacle | undefined {
    if (brought?.server)
      return Object.hasOwn(asFields(requireHermesConfig(home).fields.mcp_servers), name)
        ? [`Hermes has an MCP server ${name} by now.`, 'Remove or rename that one first.']
        : undefined
    const record = state.items.get(key) ?? null
    const here = { key, tree: cache.readLive(key, record), record }
    const { before, after }: SkillChange = skills.get(key) ?? { before: here, after: here }
    const live = isAbsent(after.tree) ? undefined : (after.tree ?? undefined)
    if (brought?.isOfImport && !(live && after.record))
      return [
        `${nameOf(key)} is not installed, so its edits still wait.`,
        'Allow that skill first.',
      ]
    if (!brought?.over && (live ?? (view ??= new HermesView(home)).namespace.skillNamed(name)))
      return [
        `Another skill has the folder or name of ${name}.`,
        'Rename or delete that one first.',
      ]
    const merged = live && brought?.over ? withEdits(cache, brought.over, tree, live) : tree
    if (!merged)
      return [
        `${nameOf(key)} has changed in the same places.`,
        'Revert it first, or reject these edits.',
      ]
    for (const { hash } of merged) cache.hold(hash)
    skills.set(key, { before, after: { ...after, tree: merged } })
    return undefined
  }

  for (const held of items) {
    const [message, hint = ''] = place(held) ?? []
    if (message) missed.push({ key: held.key, problem: { code: 'in-the-way', message, hint } })
    else allowed.push(held)
  }
  const servers = allowed.filter(({ brought }) => brought?.server)
  const writes =
    servers.length > 0
      ? editHermesConfig(home, (fields) =>
          servers.reduce(
            (edited, { offer, brought }) =>
              withSetting(edited, ['mcp_servers', offer.name], brought?.server),
            fields,
          ),
        )
      : []
  const config = fileTransaction(home, approval.title, writes)
  return {
    ...approval,
    // An edit must not stay behind its skill, nor a decision behind its edit.
    isDivisible: undefined,
    skills: [...skills.values()],
    marks: [
      ...approval.marks,
      ...allowed.flatMap((held) => [{ before: held, after: null }, ruling(state, held, true)]),
    ],
    files: [...approval.files, ...config.files],
    contents: new Map([...approval.contents, ...cache.needed, ...config.contents]),
    missed: [...(approval.missed ?? []), ...missed],
    notes: [
      ...(approval.notes ?? []),
      ...(servers.length > 0 ? ['A running Hermes starts the server after /reload-mcp.'] : []),
    ],
  }
}

type Obstacle = readonly [message: string, hint: string]
