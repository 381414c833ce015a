import { useState } from 'react'

type Id = string | number | undefined

/**
 * The selected row, or else the first. That one then stays until the search changes, so that a row
 * which arrives from outside never slips under the user's pointer.
 */
export function useCurrentRow<T>(
  rows: readonly T[],
  idOf: (row: T) => Id,
  selected: Id,
  search = '',
): T | undefined {
  const [last, setLast] = useState<{ id: Id; selected: Id; search: string }>()
  const isAsBefore = last?.search === search && last.selected === selected
  const find = (id: Id): T | undefined => rows.find((row) => idOf(row) === id)
  const current = find(selected) ?? (isAsBefore ? find(last.id) : undefined) ?? rows[0]
  const id = current && idOf(current)
  if (!isAsBefore || id !== last.id) setLast({ id, selected, search })
  return current
}
