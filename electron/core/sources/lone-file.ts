// A SKILL.md that is served by itself, outside any repository.
import { readFileSync, statSync } from 'node:fs'
import { ifExists } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import type { Task } from '../base/task.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { badDownload, download, isWebPage, tooLarge } from './downloads/http.ts'
import type { Snapshot } from './fetcher.ts'
import { hideCredentials } from './reference.ts'
import { SourceFileSystem } from './file-system.ts'

export async function openLoneFile(address: string, task: Task): Promise<Snapshot> {
  const label = hideCredentials(address)
  task.onProgress?.({ message: `Fetching ${label}` })
  const data = await readFile(address, task)
  const files = new Map([
    [
      SKILL_FILE,
      { type: 'file' as const, size: data.length, executable: false, read: async () => data },
    ],
  ])
  return {
    fileSystem: new SourceFileSystem((folder) => (folder === '' ? files : new Map())),
    label,
    name: new URL(address).pathname.split('/').at(-2) || 'skill',
    isLocal: false,
    isLoneFile: true,
    url: label,
    branch: null,
    commit: null,
    folder: label,
    versions: () => [],
    isPublished: async () => false,
  }
}

async function readFile(address: string, task: Task): Promise<Buffer> {
  const [url, mostBytes] = [new URL(address), LIMITS.documentBytes]
  if (url.protocol === 'file:') {
    if (!ifExists(() => statSync(url).isFile())) throw badDownload(address, 'is no file')
    if (statSync(url).size > mostBytes) throw tooLarge(address, mostBytes)
    return readFileSync(url)
  }
  const { data } = await download(address, { ...task, mostBytes })
  if (!isWebPage(data)) return data
  throw badDownload(address, 'is a web page, not a SKILL.md', 'Give the address of the raw file.')
}
