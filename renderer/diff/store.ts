import { useEffect, useEffectEvent } from 'react'
import { create } from 'zustand'
import type { Layout } from './editors.ts'

type Stepper = (direction: 1 | -1) => void

/** Below this window width, two columns of text are too narrow to read. */
const SPLIT_WIDTH = 1150

const useLayoutStore = create<{ readonly layout: Layout }>(() => ({
  layout: window.innerWidth >= SPLIT_WIDTH ? 'split' : 'unified',
}))

export function useDiffLayout(): Layout {
  return useLayoutStore((state) => state.layout)
}

export function setLayout(layout: Layout): void {
  useLayoutStore.setState({ layout })
}

/** The last is on top, as a dialog's diff is. */
const steppers: Stepper[] = []

/** Goes to the next or previous change of whatever is on screen. */
export function step(direction: 1 | -1): void {
  steppers.at(-1)?.(direction)
}

export function useSteps(stepper: Stepper | undefined): void {
  const onStep = useEffectEvent((direction: 1 | -1) => stepper?.(direction))
  const isActive = stepper !== undefined
  useEffect(() => {
    if (!isActive) return undefined
    const own: Stepper = (direction) => onStep(direction)
    steppers.push(own)
    return () => void steppers.splice(steppers.indexOf(own), 1)
  }, [isActive])
}

// Captured, because a list that has the focus would take the arrow for itself.
window.addEventListener(
  'keydown',
  (event) => {
    const direction = { ArrowDown: 1 as const, ArrowUp: -1 as const }[event.key]
    if (
      !direction ||
      !event.altKey ||
      steppers.length === 0 ||
      event.target instanceof HTMLTextAreaElement
    )
      return
    event.preventDefault()
    event.stopPropagation()
    step(direction)
  },
  { capture: true },
)
