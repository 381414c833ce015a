// What was typed for conflicts. It stays until it is applied, or the user discards it.
import { create } from 'zustand'
import type { Conflict } from '../../shared/changes.ts'

export interface TypedText {
  readonly skillKey: string
  readonly path: string
  /** As it was at the time. An edit on disk, or another update, gives it a new id. */
  readonly conflict: Conflict
  readonly above: readonly string[]
  readonly text: string
}

type Place = Omit<TypedText, 'text'>

export const useTypedTexts = create<{ readonly texts: readonly TypedText[] }>(() => ({ texts: [] }))

const isSame = (a: readonly string[], b: readonly string[]): boolean =>
  a.join('\n') === b.join('\n')

/** Also finds the text for an earlier form of the conflict, in which one side was different. */
export function typedAt(
  texts: readonly TypedText[],
  { skillKey, path, conflict, above }: Place,
): TypedText | undefined {
  const inFile = texts.filter((typed) => typed.skillKey === skillKey && typed.path === path)
  return (
    inFile.find((typed) => typed.conflict.id === conflict.id) ??
    inFile.find(
      (typed) =>
        isSame(typed.above, above) &&
        (isSame(typed.conflict.mine, conflict.mine) ||
          isSame(typed.conflict.theirs, conflict.theirs)),
    )
  )
}

export function keepTyped(place: Place, text: string): void {
  useTypedTexts.setState(({ texts }) => {
    const earlier = typedAt(texts, place)
    return { texts: [...texts.filter((typed) => typed !== earlier), { ...place, text }] }
  })
}

export function discardTyped(isUnwanted: (typed: TypedText) => boolean): void {
  useTypedTexts.setState(({ texts }) => ({ texts: texts.filter((typed) => !isUnwanted(typed)) }))
}
