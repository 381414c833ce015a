import { create } from 'zustand'
import type { ReviewItem } from '../../shared/review.ts'
import { count } from '../../shared/words.ts'
import { answerTo } from '../app/queries.ts'
import { runChange } from '../app/run-change.ts'
import { showScreen } from '../app/store.ts'
import { announcing, RELOAD_NOTE } from '../history/announce.ts'

interface ReviewState {
  readonly query: string
  readonly selected?: string
}

export const useReview = create<ReviewState>(() => ({ query: '' }))

export function showInReview(key?: string): void {
  useReview.setState({ selected: key, query: '' })
  showScreen('review')
}

/** The next item that waits takes the place of those decided on. */
function moveOn(decided: readonly ReviewItem[]): void {
  const list = answerTo('review.list', undefined)
  const items = list?.ok ? list.value : []
  const last = items.findLastIndex(({ key }) => decided.some((item) => item.key === key))
  useReview.setState({
    selected: items.slice(last + 1).find(({ state }) => state === 'waiting')?.key,
  })
}

const approvalsOf = (items: readonly ReviewItem[]): { key: string; digest: string }[] =>
  items.map(({ key, digest }) => ({ key, digest }))
const nameOf = (items: readonly ReviewItem[]): string =>
  items.length === 1 ? (items[0]?.name ?? '') : count(items.length, 'item')

export async function allow(
  items: readonly ReviewItem[],
  confirmsDangerous = false,
): Promise<void> {
  const isMade = await runChange(
    'review.allow',
    { approvals: approvalsOf(items), confirmsDangerous },
    {
      working: `Installing ${nameOf(items)}`,
      onDone: announcing(`Allowed ${nameOf(items)}`, RELOAD_NOTE),
    },
  )
  if (isMade) moveOn(items)
}

export async function reject(items: readonly ReviewItem[]): Promise<void> {
  const onDone = announcing(`Rejected ${nameOf(items)}`, 'A later version will ask again.')
  if (await runChange('review.reject', { approvals: approvalsOf(items) }, { onDone })) moveOn(items)
}

export function revoke(key: string, name: string): Promise<boolean> {
  const detail = `It is in Review, should you want it again. ${RELOAD_NOTE}`
  return runChange('review.revoke', { key }, { onDone: announcing(`Revoked ${name}`, detail) })
}

export function dismiss(key: string, finding: string, isDismissed: boolean): Promise<boolean> {
  const onDone = announcing(isDismissed ? 'Dismissed the finding' : 'The finding counts again')
  return runChange('review.dismiss', { key, finding, isDismissed }, { onDone })
}

export function trust(source: string): Promise<boolean> {
  const detail = 'Its skills need no review, unless one is dangerous.'
  return runChange('trust.add', { source }, { onDone: announcing(`Trusted ${source}`, detail) })
}
