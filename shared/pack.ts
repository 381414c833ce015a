// A pack is all the skills, agents and commands of one entry that wait for review.
import type { FileVersions } from './history.ts'
import { isExtension, type Origin, type ReviewItem } from './review.ts'
import { revealHidden, type Capability, type Finding } from './scan.ts'
import { count } from './words.ts'

/** Lines that were replaced, among those around them. */
export interface Passage {
  /** Where it starts in the new version. */
  readonly line: number
  readonly above: readonly string[]
  readonly removed: readonly string[]
  readonly added: readonly string[]
  readonly below: readonly string[]
}

export interface FileDiff extends Pick<FileVersions, 'path' | 'change'> {
  readonly key: string
  readonly name: string
  readonly passages: readonly Passage[]
  /** What its lines cannot show. */
  readonly note?: string
}

/** The very same change in several items. */
export interface SharedChange extends Pick<Passage, 'removed' | 'added'> {
  readonly itemCount: number
  readonly places: readonly {
    readonly name: string
    readonly path: string
    readonly line: number
  }[]
}

/** Why an item is not routine. */
export interface ItemNews {
  readonly item: ReviewItem
  readonly capabilities: readonly Capability[]
  readonly findings: readonly Finding[]
  /** The first few lines that name a new host or credential. */
  readonly excerpts: readonly string[]
}

export interface Pack {
  readonly entry: string
  readonly origin: Origin
  readonly items: readonly ReviewItem[]
}

export interface PackReview extends Pack {
  /** Names every item that waits, and the version that each would replace. */
  readonly digest: string
  readonly news: readonly ItemNews[]
  readonly removed: readonly RemovedItem[]
  readonly shared: readonly SharedChange[]
  /** Every change that is not among the shared ones. */
  readonly diffs: readonly FileDiff[]
}

/** An item that the new version no longer has. A removal does not wait for review. */
export interface RemovedItem {
  readonly key: string
  readonly name: string
  /** It stays, since you have changed it. */
  readonly isKept: boolean
}

export interface Reach {
  readonly hosts: readonly string[]
  readonly credentials: readonly string[]
}

/** What the pack's author says of it. None of it is checked. */
export interface PackHistory {
  readonly version: { readonly before: string | null; readonly after: string | null }
  /** The newest first. */
  readonly commits: readonly { readonly id: string; readonly subject: string }[]
  /** Why commits may be missing. */
  readonly gap: keyof typeof GAP_WORDS | null
}

export const GAP_WORDS = {
  'no-repository': 'Its source is no repository, so it has no commit messages.',
  'no-earlier': 'No earlier commit of it is installed, so only the latest message is shown.',
  'not-fetched': 'Not all commit messages since your version have been downloaded.',
  rewritten: 'Your version is not in the history of this one, which may have been rewritten.',
  'too-many': 'There are more commits. Only the latest are shown.',
} as const

/** Those with several items, of which at least one is an update. */
export function updatedPacks(all: readonly ReviewItem[]): Pack[] {
  const waiting = all.filter((item) => item.state === 'waiting' && !isExtension(item))
  return [...Map.groupBy(waiting, ({ entry }) => entry)].flatMap(([entry, items]) => {
    const update = items.find(({ isUpdate }) => isUpdate)
    return update && items.length > 1 ? [{ entry, origin: update.origin, items }] : []
  })
}

export function describeVersions({ version: { before, after } }: PackHistory): string | undefined {
  if (!after) return undefined
  if (before === after) return `Version ${after}, as before`
  return before ? `Version ${before} → ${after}` : `Version ${after}`
}

export function describeRemoved(removed: readonly RemovedItem[]): string[] {
  const sentence = (words: string, wanted: boolean): string[] => {
    const names = removed.filter(({ isKept }) => isKept === wanted).map(({ name }) => name)
    return names.length > 0 ? [`${words}: ${revealHidden(names.join(', '))}`] : []
  }
  return [...sentence('Removed by the sync', false), ...sentence('Kept for your edits', true)]
}

export function describeSharing({ itemCount, removed, added }: SharedChange): string {
  return `${itemCount} share this ${Math.max(removed.length, added.length) === 1 ? 'line' : 'change'}`
}

/** "170 routine updates, 2 updates that need a look, 1 new item". */
export function describeItems(items: readonly ReviewItem[]): string {
  const routine = items.filter(({ isRoutine }) => isRoutine).length
  const added = items.filter(({ isUpdate }) => !isUpdate).length
  const others = items.length - routine - added
  return [
    others > 0 && `${count(others, 'update')} that ${others === 1 ? 'needs' : 'need'} a look`,
    added > 0 && count(added, 'new item'),
    routine > 0 && count(routine, 'routine update'),
  ]
    .filter(Boolean)
    .join(', ')
}

export function describeNews({ item, capabilities, findings }: ItemNews): string | undefined {
  if (capabilities.length + findings.length > 0) return undefined
  if (item.verdict === 'dangerous') return 'It is dangerous, as the version that you have is.'
  return item.isUpdate
    ? 'The version that you allowed is not known, so it cannot be compared.'
    : 'It has no finding, and no capability of consequence.'
}
