import { create } from 'zustand'
import { showScreen } from '../app/store.ts'

interface HistoryState {
  readonly query: string
  readonly selected?: number
  /** Set while only one skill's history is shown. */
  readonly skill?: { readonly key: string; readonly name: string }
}

export const useHistory = create<HistoryState>(() => ({ query: '' }))

export function showHistoryOf(skill: HistoryState['skill']): void {
  useHistory.setState({ skill, query: '', selected: undefined })
  showScreen('history')
}
