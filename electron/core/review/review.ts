// What waits for review, as it is shown.
import {
  ATTENTION_WORDS,
  attentionFor,
  type Origin,
  type ReviewDetail,
  type ReviewItem,
} from '../../../shared/review.ts'
import { compareText } from '../../../shared/words.ts'
import { SatchelError } from '../base/errors.ts'
import { fileIn, type Tree } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { listingOf } from '../hermes/skill-listing.ts'
import { versionsBetween } from '../history/operations.ts'
import { compareScans } from '../scan/comparison.ts'
import { scanTree } from '../scan/tree.ts'
import { broughtItems, dismissalId, heldAt, heldItems, type Held } from '../store/marks.ts'
import { Objects } from '../store/objects.ts'
import type { StateSummary, State } from '../store/records.ts'
import { readState, readStateOfItem, readStateSummary } from '../store/state.ts'
import { targetKind } from '../store/targets.ts'
import { heldVerdict } from '../sync/gate/gate.ts'
import { readTrusted } from '../sync/gate/policy.ts'
import { isTrusted, placeOf } from '../sync/gate/trusted-address.ts'
import { broughtServer } from './brought.ts'
import { hasNews, newsOf } from './news.ts'

const BY_ATTENTION = Object.keys(ATTENTION_WORDS)

export function listReview(home: Home, known?: State): ReviewItem[] {
  const state = known ?? readStateSummary(home)
  // The whole state is slow to read, and only an update needs it.
  let whole = known
  const allowedAt = (key: string): Tree | undefined =>
    (state.items.has(key) && (whole ??= readState(home)).items.get(key)?.base) || undefined
  // A revocation outlives its entry, but there is nothing left to decide.
  const offered = heldItems(state).filter(({ offer }) => state.entries.has(offer.entry))
  return [...offered, ...broughtItems(state)]
    .map((held) => reviewItem(home, state, held, allowedAt(held.key)))
    .toSorted(compareForReview)
}

/** What most needs a look first. What was rejected or revoked comes last. */
export function compareForReview(a: ReviewItem, b: ReviewItem): number {
  const rank = (item: ReviewItem): number =>
    item.state === 'waiting' ? BY_ATTENTION.indexOf(attentionFor(item)) : BY_ATTENTION.length
  return rank(a) - rank(b) || compareText(a.key, b.key)
}

function reviewItem(home: Home, state: StateSummary, held: Held, allowed?: Tree): ReviewItem {
  const { key, offer, digest, origin } = held
  const { name, entry, kind } = offer
  const verdict = heldVerdict(state, held)
  return {
    name,
    key,
    entry,
    kind: held.brought?.server ? 'server' : kind,
    state: held.state,
    digest,
    verdict,
    origin,
    isUpdate: state.items.has(key),
    isRoutine:
      allowed !== undefined &&
      verdict !== 'dangerous' &&
      !hasNews(newsOf(new Objects(home), state, held, allowed)),
    target: targetKind(state.entries.get(entry)?.entry.target),
    needsApproval: held.needsApproval === true || held.locked !== undefined,
  }
}

export function requireHeld(state: State, key: string): Held {
  const held = heldAt(state, key)
  if (held) return held
  throw new SatchelError(
    'not-found',
    `Nothing waits for review at ${key}.`,
    'It may have just been decided on.',
  )
}

export function readReview(
  home: Home,
  key: string,
  state = readStateOfItem(home, key),
): ReviewDetail {
  const held = requireHeld(state, key)
  const { offer, origin } = held
  const approved = held.brought?.over ?? state.items.get(key)?.base ?? undefined
  const described = describeVersion(home, state, { key, origin, tree: offer.base, approved })
  const main = new Objects(home).get(fileIn(offer.base, SKILL_FILE)?.hash ?? '') ?? Buffer.alloc(0)
  const isTrustable =
    origin.commit &&
    !held.needsApproval &&
    !held.isMixed &&
    !isTrusted(origin.address, readTrusted(home))
  return {
    ...reviewItem(home, state, { ...held, findings: described.findings }, approved),
    description: listingOf(main, '').description,
    notes: held.notes,
    server: broughtServer(held),
    trustable: isTrustable ? placeOf(origin.address) : undefined,
    ...described,
    files: described.files.toSorted(
      (a, b) => Number(b.path === SKILL_FILE) - Number(a.path === SKILL_FILE),
    ),
  }
}

interface Version {
  readonly key: string
  readonly origin: Origin
  readonly tree: Tree
  /** The one that it would replace. */
  readonly approved?: Tree
}

/** Its scan and its files, and what is new in them. */
export function describeVersion(
  home: Home,
  { marks }: Pick<State, 'marks'>,
  { key, origin, tree, approved }: Version,
): Pick<ReviewDetail, 'capabilities' | 'findings' | 'files' | 'changes'> {
  const objects = new Objects(home)
  const latest = scanTree(tree, (hash) => objects.require(hash), origin)
  const earlier = approved && scanTree(approved, (hash) => objects.get(hash), origin)
  const { capabilities, findings } = compareScans(earlier ?? latest, latest)
  return {
    capabilities,
    findings: findings.map((one) => ({
      ...one,
      isDismissed: one.severity !== 'dangerous' && marks.has(dismissalId(key, one.id)),
    })),
    files: tree.map(({ path, hash }) => ({ path, hash })),
    changes: approved ? versionsBetween(approved, tree) : [],
  }
}
