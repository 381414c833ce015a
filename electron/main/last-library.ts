// The Library as it was last shown, which fills the window while the engine reads a large home.
import { hash } from 'node:crypto'
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { app } from 'electron'

function fileFor(home: string): string {
  return path.join(
    app.getPath('userData'),
    'libraries',
    hash('sha1', `${app.getVersion()} ${home}`),
  )
}

/** The engine's answer to `library.list`, as JSON. */
export function readLastLibrary(home: string): Promise<string | null> {
  return readFile(fileFor(home), 'utf8').catch(() => null)
}

let saving = Promise.resolve('')

export function keepLastLibrary(home: string, json: string): void {
  const [file, digest] = [fileFor(home), hash('sha1', home + json)]
  saving = saving
    .then(async (saved) => {
      if (saved === digest) return digest
      await mkdir(path.dirname(file), { recursive: true })
      await writeFile(`${file}.partial`, json)
      await rename(`${file}.partial`, file)
      return digest
    })
    .catch(() => '')
}

export function forgetLastLibrary(home: string): void {
  saving = saving
    .then(() => rm(fileFor(home), { force: true }))
    .then(
      () => '',
      () => '',
    )
}
