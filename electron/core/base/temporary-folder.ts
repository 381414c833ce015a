import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { atExit } from './at-exit.ts'

export interface TemporaryFolder extends Disposable {
  readonly path: string
}

/** Deleted when it is disposed, or else when the process ends. */
export function temporaryFolder(): TemporaryFolder {
  const folder = mkdtempSync(path.join(tmpdir(), 'satchel-'))
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
  const onExit = atExit(remove)
  return {
    path: folder,
    [Symbol.dispose]() {
      onExit[Symbol.dispose]()
      remove()
    },
  }
}
