// How the keyboard moves through a list.
import { useRef } from 'react'

const TYPING_PAUSE_MS = 700

/** Undefined for a key that does not move. */
export function targetOf(
  key: string,
  current: number,
  length: number,
  page: number,
): number | undefined {
  const steps: Partial<Record<string, number>> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: page,
    PageUp: -page,
    End: length,
    Home: -length,
  }
  const step = steps[key]
  return step === undefined ? undefined : Math.max(0, Math.min(length - 1, current + step))
}

export function rangeBetween(ids: readonly string[], from: string, to: string): Set<string> {
  const ends = [ids.indexOf(from), ids.indexOf(to)].filter((index) => index >= 0)
  return new Set(ids.slice(Math.min(...ends), Math.max(...ends) + 1))
}

/** Gives the next row that starts with the letters typed in quick succession, or -1. */
export function useTypeahead(): (
  letter: string,
  texts: readonly string[],
  current: number,
) => number {
  const typed = useRef({ text: '', at: 0 })
  return (letter, texts, current) => {
    const text =
      (Date.now() - typed.current.at < TYPING_PAUSE_MS ? typed.current.text : '') +
      letter.toLowerCase()
    typed.current = { text, at: Date.now() }
    const fits = (candidate: string): boolean => candidate.toLowerCase().startsWith(text)
    const from = current + Number(text.length === 1)
    const next = texts.findIndex((candidate, index) => index >= from && fits(candidate))
    return next >= 0 ? next : texts.findIndex(fits)
  }
}
