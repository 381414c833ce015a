import { create } from 'zustand'
import type { LibrarySkill } from '../../shared/library.ts'
import type { Result } from '../../shared/problem.ts'
import { call, Latest, parseAnswer } from '../api.ts'
import { showScreen } from '../app/store.ts'
import { NO_FILTERS, type Filters } from './filters.ts'

interface LibraryState {
  readonly list?: Result<readonly LibrarySkill[]>
  readonly query: string
  readonly filters: Filters
  readonly selected?: string
  /** The folders of all selected skills, if there are several. */
  readonly several: ReadonlySet<string>
}

export const useLibrary = create<LibraryState>(() => ({
  query: '',
  filters: NO_FILTERS,
  several: new Set(),
}))
const loading = new Latest()

export async function loadLibrary(): Promise<void> {
  const signal = loading.start()
  if (!useLibrary.getState().list) {
    const last = await call('app.lastLibrary', undefined)
    const earlier = last.ok && last.value ? parseAnswer<'library.list'>(last.value) : undefined
    if (earlier?.ok && !signal.aborted) useLibrary.setState({ list: earlier })
  }
  const list = await call('library.list', undefined, { like: useLibrary.getState().list })
  if (!signal.aborted) useLibrary.setState({ list })
}

export function useSkillAt(directory: string | undefined): LibrarySkill | undefined {
  return useLibrary(({ list }) =>
    list?.ok ? list.value.find((skill) => skill.directory === directory) : undefined,
  )
}

export function showSkill(directory?: string): void {
  useLibrary.setState({ selected: directory, query: '', filters: NO_FILTERS, several: new Set() })
  showScreen('library')
}

/** Goes to an installed item, given its folder under `skills/`. */
export function showInLibrary(key: string): void {
  const { list } = useLibrary.getState()
  showSkill(list?.ok ? list.value.find((skill) => skill.key === key)?.directory : undefined)
}

export function showSource(source: string): void {
  showSkill()
  useLibrary.setState({ filters: { ...NO_FILTERS, source } })
}
