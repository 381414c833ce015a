// Decides whether new content from upstream may be installed, or has to wait for review.
import { isDeepStrictEqual } from 'node:util'
import type { Origin } from '../../../shared/review.ts'
import { verdictOf, type ScanReport, type Verdict } from '../../../shared/scan.ts'
import type { Entry } from '../../../shared/sources.ts'
import type { Snapshot } from '../sources/fetcher.ts'
import {
  digestOf,
  dismissalId,
  heldId,
  heldItems,
  isAllowed,
  ruling,
  type Held,
} from '../store/marks.ts'
import type { ItemRecord, Offer, State } from '../store/records.ts'
import { isSameTree, type ContentLookup, type Tree } from '../store/tree.ts'
import type { Decision, Incoming } from '../sync/decide.ts'
import type { Workbench } from '../sync/workbench.ts'
import type { Task } from '../task.ts'
import { imitatedOwner, isTrusted, readTrusted } from './policy.ts'
import { scanFiles, type ScanOptions } from './scan/scan.ts'

export interface GateOptions extends Task {
  /** Approves all of this run's content that is not dangerous. */
  readonly allowCommunity?: boolean
  /** Limits that to the items at these paths upstream. */
  readonly onlyPaths?: readonly string[]
  /** Everything waits, even from a trusted source. */
  readonly reviewAll?: boolean
}

export interface Provenance {
  readonly entry: Entry
  /** Where the bytes came from. */
  readonly snapshot: Snapshot
  /** That is another repository than the one that the entry names. */
  readonly isElsewhere: boolean
}

const INSTALLS = new Set(['add', 'update', 'merge', 'conflict', 'replace'])

export class Gate {
  readonly #bench: Workbench
  readonly #state: State
  readonly #options: GateOptions
  readonly #trusted: readonly string[]
  readonly #held: ReadonlyMap<string, readonly Held[]>

  constructor(bench: Workbench, state: State, options: GateOptions) {
    this.#bench = bench
    this.#state = state
    this.#options = options
    this.#trusted = readTrusted(bench.home)
    this.#held = Map.groupBy(heldItems(state), ({ offer }) => offer.entry)
  }

  /** The decision itself, or in its place one that holds the item back. */
  async admit(
    decision: Decision,
    incoming: Incoming,
    record: ItemRecord | undefined,
    provenance: Provenance,
  ): Promise<Decision> {
    const offer = incoming.record
    if (!INSTALLS.has(decision.plan.action)) return decision
    const [state, previous] = [this.#state, this.#previous(offer, record)]
    const allowed = isAllowed(state, offer.base)
    const isInstalled = [record?.base, record?.pending?.base].some((tree) =>
      isSameTree(tree ?? null, offer.base),
    )
    if (!previous?.locked && (allowed ?? isInstalled)) return decision

    const { snapshot } = provenance
    const [key, digest] = [record?.key ?? offer.key, digestOf(offer.base)]
    const origin: Origin = {
      address: snapshot.label,
      commit: snapshot.commit,
      isPinned: snapshot.isPinned,
      imitates: imitatedOwner(snapshot.label, this.#trusted),
    }
    const isSame = previous?.digest === digest
    const findings =
      isSame && previous.origin.address === origin.address
        ? previous.findings
        : scanTree(offer.base, this.#bench.content, {
            ...origin,
            skipCapabilities: true,
          }).findings.map(({ id, severity }) => ({ id, severity }))
    const verdict = heldVerdict(state, { key, findings })
    const needsApproval = this.#options.reviewAll || previous?.needsApproval || undefined

    if (allowed === undefined && verdict !== 'dangerous' && !previous?.locked) {
      const plan = { ...decision.plan, verdict }
      const { allowCommunity, onlyPaths } = this.#options
      if (allowCommunity && (onlyPaths?.includes(offer.upstream.path) ?? true))
        return { ...decision, plan, marks: [ruling(state, offer, true)] }
      if (!needsApproval && !(await this.#needsReview(provenance))) return { ...decision, plan }
    }

    const held: Held = JSON.parse(
      JSON.stringify({
        type: 'held',
        id: heldId(key),
        key,
        state: allowed === false ? (isSame ? previous.state : 'rejected') : 'waiting',
        // The same bytes at a later commit are no news.
        offer: isSame ? { ...offer, commit: previous.offer.commit } : offer,
        digest,
        origin: isSame ? { ...origin, commit: previous.origin.commit } : origin,
        findings,
        notes: incoming.notes,
        needsApproval,
        locked: previous?.locked && [...new Set([...previous.locked, key])],
      } satisfies Held),
    )
    const before = previous ?? null
    return {
      plan: {
        ...decision.plan,
        action: held.state === 'waiting' ? 'hold' : 'refuse',
        key,
        name: offer.name,
        notes: incoming.notes,
        verdict,
        digest,
      },
      marks: isDeepStrictEqual(before, held) ? [] : [{ before, after: held }],
      held,
    }
  }

  async #needsReview({ entry, snapshot, isElsewhere }: Provenance): Promise<boolean> {
    // An entry without the key is the user's own approval, of the source that it names.
    if (!entry.trust && !isElsewhere) return false
    return !(await isTrustedSnapshot(snapshot, this.#trusted, this.#options))
  }

  #previous({ entry, key, upstream, kind }: Offer, record?: ItemRecord): Held | undefined {
    const all = this.#held.get(entry) ?? []
    return (
      all.find((held) => held.key === (record?.key ?? key)) ??
      all.find(
        ({ offer, locked }) =>
          locked &&
          offer.kind === kind &&
          (offer.upstream.path === upstream.path || offer.upstream.name === upstream.name),
      )
    )
  }
}

async function isTrustedSnapshot(
  snapshot: Snapshot,
  trusted: readonly string[],
  task: Task,
): Promise<boolean> {
  return (
    snapshot.commit !== null &&
    isTrusted(snapshot.label, trusted) &&
    snapshot.isPublished(task).catch(() => false)
  )
}

/** A dangerous finding counts even when it has been dismissed. */
export function heldVerdict(
  { marks }: Pick<State, 'marks'>,
  { key, findings }: Pick<Held, 'key' | 'findings'>,
): Verdict {
  return verdictOf(
    findings.filter(
      ({ id, severity }) => severity === 'dangerous' || !marks.has(dismissalId(key, id)),
    ),
  )
}

export function scanTree(tree: Tree, content: ContentLookup, options?: ScanOptions): ScanReport {
  const files = tree
    .filter(({ hash }) => hash !== '')
    .map(({ path, hash, mode }) => ({
      path,
      data: mode === 'link' ? 'it is a link' : (content(hash) ?? 'its stored content is missing'),
      isExecutable: mode !== 'link' && (mode & 0o100) !== 0,
    }))
  return scanFiles(files, options)
}
