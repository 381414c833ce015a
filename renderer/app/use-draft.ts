// What was typed into a form and not yet saved, for each home.
import { useMemo } from 'react'
import { create } from 'zustand'
import { useApp } from './store.ts'

export interface Draft<T> {
  /** The starting values, with the edits on top. */
  readonly values: T
  readonly isEdited: boolean
  readonly edit: (change: Partial<T>) => void
  /** For when it was saved, or the user gave it up. */
  readonly discard: () => void
}

/** The edits to each form as JSON, by slot. */
const useEdits = create<Readonly<Partial<Record<string, string>>>>(() => ({}))

/**
 * It outlasts its form, and a visit to another profile. It outlasts a restart too, unless it
 * `mayHoldSecrets`: then it is never written to disk.
 */
export function useDraft<T extends object>(
  form: string,
  start: T,
  { mayHoldSecrets = false } = {},
): Draft<T> {
  const slot = `v1 draft ${form} ${useApp((state) => state.session?.home)}`
  const read = (): string => useEdits.getState()[slot] ?? localStorage.getItem(slot) ?? '{}'
  const json = useEdits(read)
  const edits = useMemo((): Partial<T> => JSON.parse(json), [json])

  function write(next: string): void {
    try {
      if (next === '{}') localStorage.removeItem(slot)
      else if (!mayHoldSecrets) localStorage.setItem(slot, next)
    } catch {
      // The storage is full, which must not stop the typing.
    }
    useEdits.setState({ [slot]: next })
  }

  return {
    values: { ...start, ...edits },
    isEdited: json !== '{}',
    edit(change) {
      // A field that is back where it started is no edit, and follows the saved value again.
      const starting = new Map(Object.entries(start))
      const changed = Object.entries({ ...JSON.parse(read()), ...change }).filter(
        ([field, value]) => JSON.stringify(value) !== JSON.stringify(starting.get(field)),
      )
      write(JSON.stringify(Object.fromEntries(changed)))
    },
    discard: () => write('{}'),
  }
}
