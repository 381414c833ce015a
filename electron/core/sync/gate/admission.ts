// Puts every tree that a plan would install, or record as a base, before the gate.
import { isDeepStrictEqual } from 'node:util'
import type { Origin } from '../../../../shared/review.ts'
import type { Entry } from '../../../../shared/sources.ts'
import type { Task } from '../../base/task.ts'
import { changeBetween, fileIn, filesOf, isSameTree, type Tree } from '../../base/tree.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import { findingsIn } from '../../scan/tree.ts'
import type { Snapshot } from '../../sources/fetcher.ts'
import {
  digestOf,
  heldAt,
  heldId,
  heldItems,
  ruling,
  harnessOf,
  type Held,
} from '../../store/marks.ts'
import type { ItemRecord, Offer, SkillState, State } from '../../store/records.ts'
import type { Decision, TranslatedItem } from '../decide.ts'
import type { ContentCache } from '../content-cache.ts'
import { formerTargetsIn } from './former-approvals.ts'
import { decisionsIn, enters, heldVerdict, mayEnter, turnsDown } from './gate.ts'
import type { GateAnswer, Content, Decisions } from './gate.ts'
import { imitatedOwner, readTrusted } from './policy.ts'
import { newBasesOf } from './refusals.ts'
import { isTrusted } from './trusted-address.ts'

export interface AdmissionOptions extends Task {
  /** Approves all of this run's content that needs no decision of its own. */
  readonly allowCommunity?: boolean
  /** Limits the other two to the items at these paths upstream. */
  readonly onlyPaths?: readonly string[]
  /** Supposes a yes to a whole lock. What enters by that alone gets a ruling, and so can be told. */
  readonly allowLocked?: boolean
  /** Everything waits, even from a trusted source. */
  readonly reviewAll?: boolean
}

export interface Provenance {
  readonly entry: Entry
  /** Where the bytes came from. */
  readonly snapshot: Snapshot
  /** That is another repository than the one that the entry names. */
  readonly isElsewhere: boolean
  /** The entry lists the item under `requested`. */
  readonly isRequested?: boolean
}

/** One tree for one item, as it is put to the gate. */
interface GateQuestion {
  readonly content: Content
  readonly item: ItemRecord
  readonly keys: readonly string[]
  readonly provenance: Provenance
  readonly needsApproval?: boolean
}

const INSTALLS = new Set(['add', 'update', 'merge', 'conflict', 'replace'])

export class Admission {
  readonly #cache: ContentCache
  readonly #state: State
  readonly #options: AdmissionOptions
  readonly #decisions: Decisions
  readonly #held: ReadonlyMap<string, readonly Held[]>

  constructor(cache: ContentCache, state: State, options: AdmissionOptions) {
    this.#cache = cache
    this.#state = state
    this.#options = options
    this.#decisions = {
      ...decisionsIn(state.marks, readTrusted(cache.home)),
      formerTargets: formerTargetsIn(cache.home),
    }
    this.#held = Map.groupBy(heldItems(state), ({ offer }) => offer.entry)
  }

  /** The decision itself, or in its place one that holds the item back. */
  async admit(
    decision: Decision,
    translated: TranslatedItem,
    record: ItemRecord | undefined,
    provenance: Provenance,
  ): Promise<Decision> {
    const offer = translated.record
    const bringsOffer =
      INSTALLS.has(decision.plan.action) ||
      newBasesOf(decision.change).some((base) => isSameTree(base, offer.base))
    if (!bringsOffer) return this.admitBase(decision, provenance)

    const previous = this.#previous(offer, record)
    const [key, digest] = [record?.key ?? offer.key, digestOf(offer.base)]
    const sources = provenancesOf(translated, provenance)
    const stranger = sources.find((one) => !this.#isVouchedFor(one)) ?? sources[0] ?? provenance
    const origin = this.#originOf(stranger.snapshot)
    const isSame = previous?.digest === digest
    let found = isSame && previous.origin.address === origin.address ? previous.findings : undefined
    const findings = (): Held['findings'] =>
      (found ??= findingsIn(offer.base, this.#cache.content, origin))
    const content: Content = {
      digest,
      isPresent:
        translated.sameUpstreamAs !== undefined ||
        isPresent(offer.base, decision.change?.before ?? { tree: null, record }),
      verdict: () => heldVerdict(this.#state, { key, findings: findings() }),
      sourceDigest: translated.sourceDigest,
    }
    const needsApproval =
      (this.#options.reviewAll && this.#isAskedFor(offer)) || (provenance.isRequested && !record)
    const keys = previous ? [key, previous.key] : [key]
    const answers = await Promise.all(
      sources.map((one) =>
        this.#ask({ content, item: offer, keys, provenance: one, needsApproval }),
      ),
    )
    const answer =
      answers.find((one) => !enters(one)) ??
      answers.find((one) => one === 'flagged') ??
      answers[0] ??
      'waits'

    if (enters(answer)) {
      const marks = answer === 'flagged' ? [ruling(this.#state, { key, offer }, true)] : undefined
      const verdict = answer === 'known' ? undefined : content.verdict()
      const admitted = async (one: Decision): Promise<Decision> => ({
        ...(await this.admitBase(one, provenance, offer.base)),
        ...(verdict && { plan: { ...one.plan, verdict } }),
        marks,
      })
      const { asEditedCopy } = decision
      return {
        ...(await admitted(decision)),
        ...(asEditedCopy && { asEditedCopy: await admitted(asEditedCopy) }),
      }
    }

    const turnedDown = previous && turnsDown(previous, content) ? previous.state : 'rejected'
    const held: Held = JSON.parse(
      JSON.stringify({
        type: 'held',
        id: heldId(key),
        key,
        state: answer === 'refused' ? turnedDown : 'waiting',
        // The same bytes at a later commit are no news.
        offer: isSame ? { ...offer, commit: previous.offer.commit } : offer,
        digest,
        sourceDigest: translated.sourceDigest?.(),
        origin: isSame ? { ...origin, commit: previous.origin.commit } : origin,
        isMixed: sources.length > 1 || undefined,
        findings: findings(),
        notes: translated.notes,
        needsApproval: needsApproval || previous?.needsApproval || undefined,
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
        notes: translated.notes,
        verdict: content.verdict(),
        digest,
      },
      marks: isDeepStrictEqual(before, held) ? [] : [{ before, after: held }],
      held,
    }
  }

  /** A base that was worked out from the source's history is left unknown, unless it may enter. */
  async admitBase(decision: Decision, provenance: Provenance, admitted?: Tree): Promise<Decision> {
    const { change } = decision
    const item = change?.after.record
    const base = item?.base
    if (!change || !base || !newBasesOf(change).includes(base) || isSameTree(base, admitted))
      return decision
    const { key } = change.before
    const findings = (): Held['findings'] =>
      findingsIn(base, this.#cache.content, this.#originOf(provenance.snapshot))
    const content: Content = {
      digest: digestOf(base),
      isPresent: isPresent(base, change.before),
      verdict: () => heldVerdict(this.#state, { key, findings: findings() }),
    }
    if (enters(await this.#ask({ content, item, keys: [key], provenance }))) return decision
    const after = { ...change.after, record: { ...item, base: null } }
    const isNews = !isDeepStrictEqual(change.before, after)
    return { ...decision, change: isNews ? { ...change, after } : undefined }
  }

  async #ask({
    content,
    item,
    keys,
    provenance,
    needsApproval,
  }: GateQuestion): Promise<GateAnswer> {
    const { entry, snapshot, isElsewhere } = provenance
    const { allowCommunity, allowLocked } = this.#options
    const supposing = (isPublished: boolean, isApproved = false): GateAnswer =>
      mayEnter(
        content,
        {
          type: 'source',
          address: snapshot.label,
          isPublished,
          isOwnEntry: !entry.trust && !isElsewhere,
          needsApproval: needsApproval && !isApproved,
        },
        { target: harnessOf(item.key), keys },
        {
          ...this.#decisions,
          allowCommunity: isApproved || (allowCommunity && this.#isAskedFor(item)),
        },
      )
    let answer = supposing(false)
    // Finding out may download the whole history, so it is done only where it decides.
    if (answer === 'waits' && snapshot.commit !== null && enters(supposing(true)))
      answer = supposing(await snapshot.isPublished(this.#options).catch(() => false))
    return answer === 'waits' && allowLocked ? supposing(false, true) : answer
  }

  #isVouchedFor({ entry, snapshot, isElsewhere }: Provenance): boolean {
    return (!entry.trust && !isElsewhere) || isTrusted(snapshot.label, this.#decisions.trusted)
  }

  #isAskedFor({ upstream }: ItemRecord): boolean {
    return this.#options.onlyPaths?.includes(upstream.path) ?? true
  }

  #originOf({ label: address, commit, isPinned }: Snapshot): Origin {
    return { address, commit, isPinned, imitates: imitatedOwner(address, this.#decisions.trusted) }
  }

  /** What waits or was turned down for this item, even under another name or folder. */
  #previous({ entry, key, upstream, kind }: Offer, record?: ItemRecord): Held | undefined {
    return (
      heldAt(this.#state, record?.key ?? key) ??
      this.#held.get(entry)?.find(({ offer, locked, needsApproval }) => {
        const isBinding = locked !== undefined || needsApproval
        return (
          offer.kind === kind &&
          (offer.upstream.path === upstream.path ||
            (isBinding && offer.upstream.name === upstream.name))
        )
      })
    )
  }
}

/** Each submodule is an origin of its own, for which the entry's author does not vouch. */
function provenancesOf({ origins }: TranslatedItem, own: Provenance): Provenance[] {
  return (origins?.() ?? [own.snapshot]).map((snapshot) =>
    snapshot.label === own.snapshot.label ? own : { ...own, snapshot, isElsewhere: true },
  )
}

/** For a folder with no base, each file has to be there now, or be the SKILL.md that the manifest names. */
function isPresent(
  tree: Tree,
  { tree: live, record }: Pick<SkillState, 'tree'> & { record?: ItemRecord | null },
): boolean {
  if ([live, record?.base, record?.pending?.base].some((one) => isSameTree(one, tree))) return true
  if (record?.base || !live) return false
  return filesOf(tree).every(
    (file) =>
      changeBetween(fileIn(live, file.path), file) === undefined ||
      (file.path === SKILL_FILE && file.hash === record?.originHash),
  )
}
