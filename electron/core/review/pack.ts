// All that waits of one entry, read and allowed together.
import type { ItemNews, PackReview, Reach } from '../../../shared/pack.ts'
import { bulkOf, isExtension, type Approval, type ReviewItem } from '../../../shared/review.ts'
import { compareText } from '../../../shared/words.ts'
import { inBatches } from '../base/batches.ts'
import { SatchelError } from '../base/errors.ts'
import { sha256 } from '../base/hash.ts'
import type { Task } from '../base/task.ts'
import { fileIn, type ContentLookup, type Tree } from '../base/tree.ts'
import { sideOf } from '../changes/edited-skill.ts'
import type { Home } from '../hermes/home.ts'
import { versionsBetween } from '../history/operations.ts'
import type { News } from '../scan/comparison.ts'
import { digestOf, heldAt } from '../store/marks.ts'
import { Objects } from '../store/objects.ts'
import type { State } from '../store/records.ts'
import { readState, readStateSummary } from '../store/state.ts'
import type { Transaction } from '../store/transaction.ts'
import { planAllow } from './decisions.ts'
import { newsOf } from './news.ts'
import { diffPack, linesOf } from './pack-diff.ts'
import { removedBy, syncsBehind } from './pack-syncs.ts'
import { listReview, requireHeld } from './review.ts'

const MOST_EXCERPTS = 3
const EXCERPT_LENGTH = 300

export function readPack(home: Home, entry: string): PackReview {
  const state = readState(home)
  const items = requirePack(home, state, entry)
  const objects = new Objects(home)
  const content: ContentLookup = (hash) => objects.get(hash)
  const versions = items.map((item) => {
    const held = requireHeld(state, item.key)
    return {
      item,
      held,
      allowed: held.brought?.over ?? state.items.get(item.key)?.base ?? undefined,
    }
  })
  const news = versions
    .filter(({ item }) => !item.isRoutine)
    .map(({ item, held, allowed }): ItemNews => {
      const found = newsOf(objects, state, held, allowed)
      return { item, ...found, excerpts: excerptsOf(found, held.offer.base, content) }
    })
  const changed = versions.map(({ item: { key, name }, held, allowed }) => ({
    key,
    name,
    changes: versionsBetween(allowed ?? null, held.offer.base),
  }))
  return {
    entry,
    digest: packDigest(state, items),
    origin: items[0].origin,
    items,
    news: news.toSorted((a, b) => weightOf(b) - weightOf(a)),
    removed: removedBy(syncsBehind(home, entry, items), entry, state),
    ...diffPack(changed, content),
  }
}

/** The pack as it was shown, or its routine updates. What is dangerous goes on waiting. */
export function planAllowPack(
  home: Home,
  entry: string,
  digest: string,
  { onlyRoutine = false } = {},
): Transaction {
  const state = readState(home)
  const items = requirePack(home, state, entry)
  if (packDigest(state, items) !== digest)
    throw new SatchelError(
      'stale',
      `That is not the digest of what waits of ${entry}.`,
      'Something in it may have changed since you looked. Review it again.',
    )
  const chosen = items.filter((item) =>
    onlyRoutine ? item.isRoutine : item.verdict !== 'dangerous',
  )
  if (chosen.length > 0) return planAllow(home, chosen)
  throw new SatchelError(
    'refused',
    onlyRoutine ? `No update of ${entry} is routine.` : `All that waits of ${entry} is dangerous.`,
    'Read each item, and allow it on its own.',
  )
}

/** For items that were not read one by one. */
export function planBulkAllow(home: Home, approvals: readonly Approval[]): Transaction {
  const transaction = planAllow(home, approvals)
  const all = listReview(home)
  const entry = all.find(({ key }) => key === approvals[0]?.key)?.entry
  const covered = new Set(bulkOf(all, entry).map(({ key }) => key))
  const outsider = approvals.find(({ key }) => !covered.has(key))
  if (!outsider) return transaction
  throw new SatchelError(
    'refused',
    `${outsider.key} cannot be allowed together with the others.`,
    'Read it, and allow it on its own.',
  )
}

/** The hosts and credentials that these new items name, each once. */
export async function reachOf(home: Home, keys: readonly string[], task?: Task): Promise<Reach> {
  const [state, objects] = [readStateSummary(home), new Objects(home)]
  const capabilities: News['capabilities'][number][] = []
  for await (const batch of inBatches(keys, { ...task, message: 'Scanning' }))
    for (const held of batch.flatMap((key) => heldAt(state, key) ?? []))
      capabilities.push(...newsOf(objects, state, held).capabilities.filter(isOutward))
  const valuesOf = (wanted: string): string[] => [
    ...new Set(capabilities.filter(({ kind }) => kind === wanted).map(({ value }) => value)),
  ]
  return { hosts: valuesOf('host'), credentials: valuesOf('credential') }
}

export function requirePack(
  home: Home,
  state: State,
  entry: string,
): [ReviewItem, ...ReviewItem[]] {
  const [first, ...others] = listReview(home, state).filter(
    (item) => item.entry === entry && item.state === 'waiting' && !isExtension(item),
  )
  if (first) return [first, ...others]
  throw new SatchelError(
    'not-found',
    `Nothing of a plugin named "${entry}" waits for review.`,
    'It may have just been decided on.',
  )
}

function packDigest(state: State, items: readonly ReviewItem[]): string {
  const versions = items
    .toSorted((a, b) => compareText(a.key, b.key))
    .map(({ key, digest, origin }) => [
      key,
      origin.address,
      digest,
      digestOf(state.items.get(key)?.base ?? []),
    ])
  return sha256(JSON.stringify(versions))
}

/** The dangerous, then findings, then hosts and credentials. Among equals, updates come first. */
function weightOf({ item, findings, capabilities }: ItemNews): number {
  const signs = [
    item.verdict === 'dangerous',
    findings.length > 0,
    capabilities.some(isOutward),
    item.isUpdate,
  ]
  return signs.reduce((weight, sign) => 2 * weight + Number(sign), 0)
}

function isOutward({ kind }: News['capabilities'][number]): boolean {
  return kind === 'host' || kind === 'credential' || kind === 'link'
}

function excerptsOf(
  { capabilities, findings }: News,
  tree: Tree,
  content: ContentLookup,
): string[] {
  const excerpts = capabilities
    .filter(isOutward)
    .filter(({ file, line }) => !findings.some((one) => one.file === file && one.line === line))
    .slice(0, MOST_EXCERPTS)
    .map(({ file, line }) => linesOf(sideOf(fileIn(tree, file)?.hash, content))?.[line - 1]?.trim())
    .flatMap((text = '') =>
      text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}…` : text || [],
    )
  return [...new Set(excerpts)]
}
