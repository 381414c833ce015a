// What review has decided, and what waits for it. These shapes are written to the journal.
import type { Origin, ReviewState } from '../../../shared/review.ts'
import type { Finding } from '../../../shared/scan.ts'
import { sha256 } from '../base/hash.ts'
import { parentOf } from '../base/paths.ts'
import type { Fields } from '../base/text/json.ts'
import { filesOf, type Tree } from '../base/tree.ts'
import type { Bundled, Shipped } from './bundled/marks.ts'
import type { Granted, Offered, Switches } from './extensions.ts'
import type { Followed } from './followed.ts'
import { withoutCarried } from './format-1.ts'
import { isOutsideHome } from './place.ts'
import type { Change, Offer, State } from './records.ts'

/** A version that Hermes does not get yet. Its contents lie in the store alone. */
export interface Held {
  readonly type: 'held'
  readonly id: string
  /** The folder that the item has now, or will have. */
  readonly key: string
  readonly state: ReviewState
  readonly offer: Offer
  readonly digest: string
  /** Names the upstream bytes that it was translated from. */
  readonly sourceDigest?: string
  readonly origin: Origin
  /** Some of its files come from yet another repository, so trust in `origin` is not enough. */
  readonly isMixed?: true
  readonly findings: readonly Pick<Finding, 'id' | 'severity'>[]
  readonly notes: readonly string[]
  /** Only a decision on this very item lets it in, whatever its source. */
  readonly needsApproval?: true
  /** Since a revocation: the folders that no undo or restore may fill until a version is allowed. */
  readonly locked?: readonly string[]
  /** A backup brought it, and no entry offers it. Its `key` is then no folder; that of its offer is. */
  readonly brought?: {
    /** For an edit: the version that it was made to. */
    readonly over?: Tree
    readonly isOfImport?: true
    readonly server?: Fields
  }
}

/** A decision on exact content, for one target. One of journal format 1 names neither target nor key. */
export interface Ruling {
  readonly type: 'ruling'
  readonly id: string
  readonly name: string
  readonly isAllowed: boolean
  /** The folder for which it was made. It falls with a change to that folder which fails. */
  readonly key?: string
  readonly sourceDigest?: string
  /** Hooks or a server that had been allowed. A skill's `Held` says that of itself. */
  readonly isRevocation?: true
}

/** A finding that the user has seen, and does not want counted again for this item. */
export interface Dismissal {
  readonly type: 'dismissal'
  readonly id: string
  readonly name: string
}

/** The user has seen what was done to a skill outside Satchel, and lets it stand. */
export interface Kept {
  readonly type: 'kept'
  readonly id: string
  readonly key: string
  readonly name: string
}

export type Mark =
  Held | Ruling | Dismissal | Kept | Followed | Offered | Granted | Switches | Bundled | Shipped

export const heldId = (key: string): string => `held ${key}`
export const rulingId = (digest: string, target?: string): string =>
  target ? `ruling ${digest} ${target}` : `ruling ${digest}`
/** For the version that this operation left at `key`. */
export const keptId = (operation: number, key: string): string => `kept ${operation} ${key}`
export const dismissalId = (key: string, finding: string): string => `dismissal ${key} ${finding}`

/** Names every byte of a version, with each file's path and whether it is executable. */
export function digestOf(tree: Tree): string {
  return sha256(
    JSON.stringify(
      filesOf(tree).map(({ path, hash, mode }) => [
        path,
        hash,
        mode === 'link' ? mode : (mode & 0o100) !== 0,
      ]),
    ),
  )
}

export function marksAfter(
  current: State['marks'],
  changes: readonly Change<Mark | null>[],
): Map<string, Mark> {
  const marks = new Map(current)
  for (const { before } of changes) if (before) marks.delete(before.id)
  for (const { after } of changes) if (after) marks.set(after.id, after)
  return marks
}

/** Those of entries. */
export function heldItems({ marks }: Pick<State, 'marks'>): Held[] {
  return [...marks.values()].flatMap((mark) => (mark.type === 'held' && !mark.brought ? mark : []))
}

export function broughtItems({ marks }: Pick<State, 'marks'>): Held[] {
  return [...marks.values()].flatMap((mark) => (mark.type === 'held' && mark.brought ? mark : []))
}

export function heldAt({ marks }: Pick<State, 'marks'>, key: string): Held | undefined {
  const mark = marks.get(heldId(key))
  return mark?.type === 'held' ? mark : undefined
}

/** `hermes`, or the skills folder of another harness. */
export function harnessOf(key: string): string {
  return isOutsideHome(key) ? parentOf(key) : 'hermes'
}

export function rulingAt({ marks }: Pick<State, 'marks'>, id: string): Ruling | undefined {
  const mark = marks.get(id)
  return mark?.type === 'ruling' ? mark : undefined
}

export function ruling(
  { marks }: Pick<State, 'marks'>,
  { key, offer, sourceDigest }: Pick<Held, 'key' | 'offer' | 'sourceDigest'>,
  isAllowed: boolean,
): Change<Mark | null> {
  const id = rulingId(digestOf(withoutCarried(offer.base)), harnessOf(key))
  const after: Ruling = { type: 'ruling', id, name: offer.name, key, isAllowed }
  return { before: marks.get(id) ?? null, after: sourceDigest ? { ...after, sourceDigest } : after }
}
