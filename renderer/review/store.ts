import { create } from 'zustand'
import type { Decision } from '../../shared/ipc.ts'
import type { Result } from '../../shared/problem.ts'
import type { ReviewItem } from '../../shared/review.ts'
import { count } from '../../shared/words.ts'
import { call, Latest } from '../api.ts'
import { refresh, showScreen } from '../app/store.ts'
import { announce, RELOAD_NOTE } from '../history/announce.ts'
import { showProblem } from '../ui/toasts.ts'

interface ReviewState {
  readonly list?: Result<readonly ReviewItem[]>
  readonly query: string
  readonly selected?: string
}

export const useReview = create<ReviewState>(() => ({ query: '' }))
const loading = new Latest()

export async function loadReview(): Promise<void> {
  const signal = loading.start()
  const list = await call('review.list', undefined, { like: useReview.getState().list })
  if (!signal.aborted) useReview.setState({ list })
}

export function showInReview(key?: string): void {
  useReview.setState({ selected: key, query: '' })
  showScreen('review')
}

export function report(result: Result<Decision>, title: string, detail?: string): boolean {
  if (result.ok) announce(result.value, title, result.value.notes.join(' ') || detail)
  else {
    refresh()
    showProblem(result.problem)
  }
  return result.ok
}

/** The next item that waits takes the place of those decided on. */
function moveOn(decided: readonly ReviewItem[]): void {
  const { list } = useReview.getState()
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

export async function allow(items: readonly ReviewItem[], isDeliberate = false): Promise<void> {
  if (
    report(
      await call('review.allow', { approvals: approvalsOf(items), isDeliberate }),
      `Allowed ${nameOf(items)}`,
      RELOAD_NOTE,
    )
  )
    moveOn(items)
}

export async function reject(items: readonly ReviewItem[]): Promise<void> {
  if (
    report(
      await call('review.reject', { approvals: approvalsOf(items) }),
      `Rejected ${nameOf(items)}`,
      'A later version will ask again.',
    )
  )
    moveOn(items)
}

export async function revoke(key: string, name: string): Promise<void> {
  report(
    await call('review.revoke', { key }),
    `Revoked ${name}`,
    `It is in Review, should you want it again. ${RELOAD_NOTE}`,
  )
}

export async function dismiss(key: string, finding: string, isDismissed: boolean): Promise<void> {
  report(
    await call('review.dismiss', { key, finding, isDismissed }),
    isDismissed ? 'Dismissed the finding' : 'The finding counts again',
  )
}

export async function trust(source: string): Promise<boolean> {
  return report(
    await call('trust.add', { source }),
    `Trusted ${source}`,
    'Its skills need no review, unless one is dangerous.',
  )
}
