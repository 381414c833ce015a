// The second half of a double press was aimed at what the first half has since replaced.
import './second-press.css'

/** A little longer than a double-click is by default on macOS, Windows and Linux. */
export const DOUBLE_PRESS_MS = 600

const PRESSABLE = 'button:not([data-repeats]), [role=menuitem], .checkbox'
const MODIFIERS = new Set(['Alt', 'Control', 'Meta', 'Shift'])

let lastKey: { readonly code: string; at: number; hasActed: boolean } | undefined

export function ignoreSecondPresses(): void {
  shieldClickedSpots()
  dropRepeatedKeys()
}

/** Call it when something acts. If a key set that off, the same key does nothing for a moment. */
export function spendKey(): void {
  if (lastKey) lastKey.hasActed = true
}

/** Covers the spot rather than the button, since another item's button may take its place. */
function shieldClickedSpots(): void {
  const shield = document.createElement('div')
  shield.className = 'click-shield'
  // Or React Aria would make it inert behind a dialog.
  shield.dataset.reactAriaTopLayer = 'true'
  shield.addEventListener('mousedown', (event) => event.preventDefault())
  let timer: ReturnType<typeof setTimeout> | undefined

  window.addEventListener(
    'click',
    ({ target, detail, clientX, clientY }) => {
      const isByPointer = detail > 0 && target instanceof Element
      if (!isByPointer || (target !== shield && !target.closest(PRESSABLE))) return
      shield.style.left = `${clientX}px`
      shield.style.top = `${clientY}px`
      document.body.append(shield)
      clearTimeout(timer)
      timer = setTimeout(() => shield.remove(), DOUBLE_PRESS_MS)
    },
    { capture: true },
  )
}

function dropRepeatedKeys(): void {
  window.addEventListener(
    'keydown',
    (event) => {
      const { key, code, timeStamp } = event
      if (MODIFIERS.has(key)) return
      const mayAct =
        key === 'Enter' || key === ' ' || event.altKey || event.ctrlKey || event.metaKey
      if (lastKey?.hasActed && lastKey.code === code && timeStamp - lastKey.at < DOUBLE_PRESS_MS) {
        lastKey.at = timeStamp
        event.preventDefault()
        event.stopImmediatePropagation()
      } else lastKey = mayAct ? { code, at: timeStamp, hasActed: false } : undefined
    },
    { capture: true },
  )
  for (const type of ['pointerdown', 'input'])
    window.addEventListener(type, () => (lastKey = undefined), { capture: true })
}
