import { create } from 'zustand'
import type { LibrarySkill } from '../../shared/library.ts'
import type { Result } from '../../shared/problem.ts'
import { compareText } from '../../shared/words.ts'
import { call, Latest } from '../api.ts'
import { showScreen } from '../app/store.ts'

interface LibraryState {
  readonly list?: Result<readonly LibrarySkill[]>
  readonly query: string
  readonly selected?: string
}

export const useLibrary = create<LibraryState>(() => ({ query: '' }))
const loading = new Latest()

export async function loadLibrary(): Promise<void> {
  const signal = loading.start()
  const list = await call('library.list', undefined)
  if (signal.aborted) return
  const byName = (a: LibrarySkill, b: LibrarySkill): number =>
    compareText(a.name.toLowerCase(), b.name.toLowerCase())
  useLibrary.setState({ list: list.ok ? { ok: true, value: list.value.toSorted(byName) } : list })
}

/** Goes to an installed item, given its folder under `skills/`. */
export function showInLibrary(key: string): void {
  const { list } = useLibrary.getState()
  const skills = list?.ok ? list.value : []
  const skill = skills.find((one) => one.key === key)
  useLibrary.setState({ selected: skill?.directory, query: skill?.name ?? key })
  showScreen('library')
}
