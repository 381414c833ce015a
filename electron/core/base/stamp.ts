import { statSync } from 'node:fs'

/** For one file: it changes with every write, and is empty if there is none. */
export function stampOf(file: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(file)
    return `${ino} ${size} ${ctimeMs}`
  } catch {
    return ''
  }
}
