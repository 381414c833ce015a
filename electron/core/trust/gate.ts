// The one gate. It reads nothing and writes nothing: its callers bring the facts and act on the answer.
import { verdictOf, type Verdict } from '../../../shared/scan.ts'
import { withoutCarried } from '../store/carried.ts'
import {
  digestOf,
  dismissalId,
  heldAt,
  heldItems,
  rulingOn,
  type Held,
  type Mark,
} from '../store/marks.ts'
import { isTrusted } from './trusted-address.ts'

export interface Content {
  readonly digest: string
  /** The target has these very bytes, or has them as its base. */
  readonly isPresent?: boolean
  /** These two are costly, and are asked for only where the answer depends on them. */
  readonly verdict: () => Verdict
  readonly sourceDigest?: () => string
}

export type ContentOrigin =
  /** The user's edits, and what History has of this home. */
  | { readonly type: 'home' }
  | {
      readonly type: 'source'
      readonly address: string
      /** It is a commit that a branch or tag holds. GitHub also serves those of every fork. */
      readonly isPublished: boolean
      /** The user wrote an entry for this very source, without `trust: review`. */
      readonly isOwnEntry?: boolean
      /** The agent asked for it, so it is no choice of the user's yet. */
      readonly isRequested?: boolean
    }

export interface Destination {
  /** The harness, as {@link rulingOn} names it. */
  readonly target: string
  /** The item's folder, and the one under which it was last decided on. */
  readonly keys: readonly string[]
}

export interface Decisions {
  readonly marks: ReadonlyMap<string, Mark>
  /** The folders of revoked skills. */
  readonly locked: ReadonlySet<string>
  readonly trusted: readonly string[]
  /** This run approves whatever needs no decision of its own. */
  readonly allowCommunity?: boolean
}

export type Answer =
  /** Decided on before, or there already. */
  | 'known'
  /** New, and from a source that needs no review. */
  | 'vouched'
  /** New, and approved by this run's flag. The approval is to be recorded. */
  | 'flagged'
  | 'waits'
  | 'refused'

/**
 * May this content reach this harness, or be recorded as a base, which a revert would install?
 * The first rule that applies decides.
 */
export function mayEnter(
  content: Content,
  origin: ContentOrigin,
  { target, keys }: Destination,
  decisions: Decisions,
): Answer {
  const held = keys.flatMap((key) => heldAt(decisions, key) ?? [])
  const isAllowed = rulingOn(decisions, content.digest, target)
  if (isAllowed === false || held.some((one) => turnsDown(one, content))) return 'refused'
  if (keys.some((key) => decisions.locked.has(key))) return 'waits'
  if (isAllowed || content.isPresent || origin.type === 'home') return 'known'
  if (origin.isRequested || held.some((one) => one.needsApproval)) return 'waits'
  if (content.verdict() === 'dangerous') return 'waits'
  if (decisions.allowCommunity) return 'flagged'
  const isVouched =
    origin.isOwnEntry || (origin.isPublished && isTrusted(origin.address, decisions.trusted))
  return isVouched ? 'vouched' : 'waits'
}

export function enters(answer: Answer): boolean {
  return answer !== 'waits' && answer !== 'refused'
}

export function decisionsIn(marks: Decisions['marks'], trusted: readonly string[] = []): Decisions {
  return {
    marks,
    trusted,
    locked: new Set(heldItems({ marks }).flatMap((one) => one.locked ?? [])),
  }
}

/** A dangerous finding counts even when it has been dismissed. */
export function heldVerdict(
  { marks }: Pick<Decisions, 'marks'>,
  { key, findings }: Pick<Held, 'key' | 'findings'>,
): Verdict {
  return verdictOf(
    findings.filter(
      ({ id, severity }) => severity === 'dangerous' || !marks.has(dismissalId(key, id)),
    ),
  )
}

/** Under another name, the same upstream bytes translate differently, and are no less turned down. */
export function turnsDown(held: Held, { digest, sourceDigest }: Content): boolean {
  if (held.state === 'waiting') return false
  return (
    digest === digestOf(withoutCarried(held.offer.base)) ||
    (held.sourceDigest !== undefined && held.sourceDigest === sourceDigest?.())
  )
}
