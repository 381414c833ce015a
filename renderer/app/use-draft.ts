// What was typed into a form and not yet saved, for each home.
import { useMemo } from 'react'
import { create } from 'zustand'
import { useApp } from './store.ts'

export interface Draft<T> {
  /** The starting values, with the edits on top. */
  readonly values: T
  readonly isEdited: boolean
  readonly edit: (change: Partial<T>) => void
  /** Drops the edits in `values`, once saved or given up. What was typed during the save stays. */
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
    // A field that is back where it started is no edit, and follows the saved value again.
    edit: (change) => write(fieldsUnlike(start, { ...JSON.parse(read()), ...change })),
    discard: () => write(fieldsUnlike(edits, JSON.parse(read()))),
  }
}

/** As JSON. */
function fieldsUnlike(known: object, fields: object): string {
  const values = new Map(Object.entries(known))
  const unlike = Object.entries(fields).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(values.get(name)),
  )
  return JSON.stringify(Object.fromEntries(unlike))
}
