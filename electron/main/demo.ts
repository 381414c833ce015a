import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { app } from 'electron'

const FILES = import.meta.glob<string>('./**', {
  base: '../../demo',
  query: '?raw',
  import: 'default',
  eager: true,
  exhaustive: true,
})

export function demoFolder(part: 'home' | 'marketplace' | '' = ''): string {
  return path.join(app.getPath('userData'), 'demo', part)
}

/** Writes the demo home and its sample marketplace. What the user changed there stays. */
export function createDemo(): void {
  for (const [name, text] of Object.entries(FILES)) {
    const file = path.join(demoFolder(), name)
    if (existsSync(file)) continue
    mkdirSync(path.dirname(file), { recursive: true })
    writeFileSync(file, text)
  }
}
