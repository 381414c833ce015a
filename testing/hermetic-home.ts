import { cpSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { unpack } from './corpus.ts'
import { Repository } from './repository.ts'
import type { Sandbox } from './sandbox.ts'

/** Makes the sandbox's home the one that hermetic wrote, with its source as a real repository. */
export function hermeticHome(box: Sandbox) {
  const archive = unpack('hermetic-home', box.path('archive'))
  const upstream = new Repository(path.join(archive, 'source', 'field-kit'))
  upstream.commit()
  const relocated = (...parts: string[]) =>
    readFileSync(path.join(archive, ...parts), 'utf8')
      .replaceAll('file:///home/user/src/field-kit', upstream.url)
      .replaceAll('/home/user/.hermes', box.home.root)

  cpSync(path.join(archive, 'home'), box.home.root, { recursive: true })
  box.edit({
    '.plugin_sync_manifest.json': relocated('home/skills/.plugin_sync_manifest.json'),
    '../plugin-sync.yaml': relocated('plugin-sync.yaml'),
  })
  return { upstream, expected: (file: string) => relocated('expected', file) }
}
