import { statSync, type Stats } from 'node:fs'

/** For one file: it changes with every write, and is empty if there is none. */
export function stampOf(file: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(file)
    return `${ino} ${size} ${ctimeMs}`
  } catch {
    return ''
  }
}

const CLOCK_TICK_MS = 20
/** For file systems that count whole seconds, or pairs of them. */
const COARSE_TICK_MS = 2000

/** The same from a look at `lookedAt`. Undefined if a write could still come within the same tick. */
export function settledStamp(
  { size, mtimeMs, ctimeMs, ino }: Stats,
  lookedAt: number,
): string | undefined {
  const tick = ctimeMs % 1000 === 0 ? COARSE_TICK_MS : CLOCK_TICK_MS
  return ctimeMs + tick < lookedAt ? `${size} ${mtimeMs} ${ctimeMs} ${ino}` : undefined
}
