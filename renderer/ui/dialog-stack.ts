// The dialogs that are open, and where the focus goes when one of them closes.
import { useLayoutEffect } from 'react'
import { create } from 'zustand'
import { spendKey } from './second-press.ts'

/** The last is on top. */
export const useDialogStack = create<{ readonly open: readonly HTMLElement[] }>(() => ({
  open: [],
}))

export const topDialog = (): HTMLElement | undefined => useDialogStack.getState().open.at(-1)

/** By dialog, or by the page's root for what lies under them all. */
const lastFocused = new WeakMap<Element, HTMLElement>()

document.addEventListener('focusin', ({ target }) => {
  if (!(target instanceof HTMLElement)) return
  const layer = target.closest('[role=dialog], #root')
  if (layer && layer !== target) lastFocused.set(layer, target)
})

export function useStacked(dialog: HTMLElement | null): void {
  useLayoutEffect(() => {
    if (!dialog) return undefined
    spendKey()
    useDialogStack.setState(({ open }) => ({ open: [...open, dialog] }))
    return () => {
      useDialogStack.setState(({ open }) => ({ open: open.filter((other) => other !== dialog) }))
      requestAnimationFrame(restoreFocus)
    }
  }, [dialog])
}

/** React Aria returns to a dialog's opener, which is gone if that was a step of the same flow. */
function restoreFocus(): void {
  const top = topDialog()
  const layer = top ?? document.getElementById('root')
  const isLost = (): boolean => document.activeElement === document.body
  if (layer && isLost()) lastFocused.get(layer)?.focus()
  if (isLost()) top?.focus()
}
