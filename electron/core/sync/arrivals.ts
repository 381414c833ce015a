// Names, translates and decides on every item that upstream offers.
import path from 'node:path'
import { inBatches } from '../base/batches.ts'
import { isSameEntry } from '../base/disks.ts'
import { SatchelError, toProblem } from '../base/errors.ts'
import { ancestorsOf, below, entryAt, joinPath, linkFrom } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import { fileIn, type Tree } from '../base/tree.ts'
import type { Namespace } from '../hermes/namespace.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { readListing } from '../hermes/skill-listing.ts'
import { isFolderItem, type SourceItem } from '../sources/items.ts'
import { heldAt } from '../store/marks.ts'
import type { State } from '../store/records.ts'
import { searchBase, type Search } from './base/search.ts'
import { decideArrival, isEdited, type Decision, type Incoming } from './decide.ts'
import type { Admission, Provenance } from './gate/admission.ts'
import { identityOf } from './matching.ts'
import { assignPlaces, describePlacement, type Applicant, type Placement } from './naming/assign.ts'
import { foreignKey, naturalKey, naturalName } from './naming/candidates.ts'
import { HERMES, readClaims } from './naming/claims.ts'
import { ItemFiles } from './translate/item-files.ts'
import type { SiblingPath } from './translate/links.ts'
import { completeFrontmatter, noteMissingFiles } from './translate/plain-copy.ts'
import { translate } from './translate/translate.ts'
import type { Workbench } from './workbench.ts'

export type Arrival = Applicant & { readonly provenance: Provenance }

export async function decideArrivals(
  bench: Workbench,
  state: State,
  applicants: readonly Arrival[],
  admission: Admission,
  task: Task,
): Promise<Map<Applicant, Decision>> {
  const preparer = new Preparer(bench, state, applicants)
  const decisions = new Map<Applicant, Decision>()
  const message = 'Comparing with what is installed'
  for await (const some of inBatches(applicants, { ...task, message })) {
    const batch = some.map((applicant) => ({ applicant, itemFiles: ItemFiles.of(applicant.item) }))
    await Promise.allSettled(batch.map(({ itemFiles }) => itemFiles))
    for (const { applicant, itemFiles } of batch) {
      try {
        const incoming = await preparer.prepare(applicant, await itemFiles)
        const wanted = await decide(bench, preparer, applicant, incoming, task)
        const decision = await admission.admit(
          wanted,
          incoming,
          applicant.record,
          applicant.provenance,
        )
        bench.retain(decision)
        decisions.set(applicant, { ...decision, offered: incoming.record })
      } catch (error) {
        decisions.set(applicant, failure(applicant, error))
      }
    }
  }
  return decisions
}

async function decide(
  bench: Workbench,
  preparer: Preparer,
  applicant: Applicant,
  incoming: Incoming,
  task: Task,
): Promise<Decision> {
  const { item, record } = applicant
  const search = (): Promise<Tree | undefined> => {
    const treesOf: Search['treesOf'] = async (version) => {
      const past = await preparer.prepare(applicant, await ItemFiles.of(version), version)
      return [past.untranslated, past.record.base]
    }
    const { key } = record ?? incoming.record
    return searchBase(
      bench,
      { key, kind: item.kind, record, plugin: item.plugin, path: item.path, treesOf },
      task,
    )
  }

  let first = decideArrival(bench, incoming, record)
  if (record && isEdited(first) && !bench.repair(record)) {
    await search()
    bench.repair(record)
    first = decideArrival(bench, incoming, record)
  }
  if (record && first.plan.action === 'add' && !preparer.isNameFree(applicant)) {
    const notes = [
      'Its folder is gone, and another skill has its name. Move that one back to get updates again.',
    ]
    return { plan: { ...first.plan, action: 'skip', notes, files: [] } }
  }
  // With no change to record, the last sync has searched already.
  if (!first.lacksBase || !first.change) return first

  const base = await search()
  const { plan, ...rest } = decideArrival(bench, incoming, record, { base: base ?? null })
  const notes = [
    ...plan.notes,
    ...(base ? ["What was installed was worked out from the source's history."] : []),
  ]
  const second = { ...rest, plan: { ...plan, notes } }
  // An old version with no edit is upstream's own work, whoever put it there.
  return record || plan.action === 'update' ? second : { ...first, asEditedCopy: second }
}

/** Knows where all the items of a plan go, and so can translate any one of them. */
export class Preparer {
  readonly #bench: Workbench
  readonly #claims: () => Namespace
  readonly #placements: Map<Applicant, Placement>
  /** By entry and source path. */
  readonly #keys = new Map<string, { key: string; item: SourceItem }>()

  constructor(bench: Workbench, state: State, applicants: readonly Applicant[]) {
    const { home } = bench
    let claims: Namespace | undefined
    this.#bench = bench
    this.#claims = () => (claims ??= readClaims(home, state))
    this.#placements = assignPlaces(
      applicants.filter(({ item, target }) => !target && !item.fault),
      {
        claims: this.#claims,
        isSameFolder: (key, other) =>
          isSameEntry(path.join(home.skills, key), path.join(home.skills, other)),
        isManaged: (key) => state.items.has(key),
        listedName: (key) => {
          const folder = path.join(home.skills, key)
          return entryAt(folder) && readListing(folder).name
        },
      },
    )
    for (const [{ entry, item }, { key }] of this.#placements)
      this.#keys.set(joinPath(entry, item.path), { key, item })

    const taken = new Set<string>()
    for (const applicant of applicants) {
      const { entry, item, record, target } = applicant
      const key = target && item.kind === 'skill' && foreignKey(target, item)
      if (!key || taken.has(key) || (state.items.has(key) && record?.key !== key)) continue
      const held = heldAt(state, key)?.offer.entry
      if (held !== undefined && held !== entry && state.entries.has(held)) continue
      taken.add(key)
      this.#placements.set(applicant, { name: item.name, key, owner: key, exempt: () => true })
    }
  }

  isNameFree(applicant: Applicant): boolean {
    const placement = this.#placements.get(applicant)
    // Weaker than being free for a newcomer, and enough to keep a name that was given.
    const exempt = (owner: string): boolean => owner === HERMES || !!placement?.exempt(owner)
    return placement !== undefined && this.#claims().isCommandFree(placement.name, exempt)
  }

  /** `item` may be an earlier version of the applicant's. */
  async prepare(
    applicant: Applicant,
    itemFiles: ItemFiles,
    item = applicant.item,
  ): Promise<Incoming> {
    const { entry, record } = applicant
    const { plugin } = item
    const placement = this.#placements.get(applicant)
    if (!placement) {
      throw new SatchelError(
        'in-the-way',
        applicant.target
          ? `Only a skill with a name of its own can go to ${applicant.target}.`
          : 'Every name that it could get is taken.',
        applicant.target ? 'Leave this item out.' : 'Give the entry another name.',
      )
    }

    const { home, keep } = this.#bench
    // Only a skill that Satchel has not written yet can be hermetic's plain copy.
    const untranslated = !record?.base || record.fromHermetic ? itemFiles.toTree(keep) : []
    const siblingPath = this.#siblingPaths(entry, placement.key)
    if (applicant.target) completeFrontmatter(itemFiles, item)
    else
      await translate(itemFiles, {
        home,
        entry,
        item,
        placement,
        claims: this.#claims,
        siblingPath,
      })
    if (plugin.snapshot.isLoneFile) noteMissingFiles(itemFiles)
    const base = itemFiles.toTree(keep)
    return {
      untranslated,
      sourceDigest: () => itemFiles.sourceDigest(),
      notes: [
        ...(applicant.target ? [] : describePlacement(applicant, placement)),
        ...itemFiles.notes,
      ],
      record: {
        key: placement.key,
        entry,
        kind: item.kind,
        name: placement.name,
        upstream: identityOf(item),
        address: plugin.snapshot.label,
        sourcePath: plugin.snapshot.isLoneFile
          ? plugin.snapshot.label
          : path.join(plugin.snapshot.folder, item.path),
        originHash: fileIn(base, SKILL_FILE)?.hash ?? '',
        base,
        commit: plugin.snapshot.commit,
      },
    }
  }

  #siblingPaths(entry: string, ownKey: string): SiblingPath {
    return (source) => {
      const [sibling] = [source, ...ancestorsOf(source)].flatMap(
        (folder) => this.#keys.get(joinPath(entry, folder)) ?? [],
      )
      if (!sibling) return undefined
      const file = isFolderItem(sibling.item) ? below(source, sibling.item.path) : SKILL_FILE
      return linkFrom(ownKey, joinPath(sibling.key, file))
    }
  }
}

function failure({ entry, item, record }: Applicant, error: unknown): Decision {
  const name = record?.name ?? naturalName(entry, item)
  const key = record?.key ?? naturalKey(entry, item)
  return {
    plan: {
      action: 'fail',
      kind: item.kind,
      name,
      key,
      notes: [],
      files: [],
      problem: toProblem(error),
    },
  }
}
