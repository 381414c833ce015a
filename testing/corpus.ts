// Snapshots of real plugin repositories. They are not part of the project, and may be absent.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync } from 'node:fs'
import path from 'node:path'
import { ROOT } from '../scripts/setup/paths.ts'
import { Repository } from './repository.ts'

export const CORPUS = process.env.SATCHEL_CORPUS ?? path.resolve(ROOT, '../shared/corpus')
export const hasCorpus = existsSync(path.join(CORPUS, 'plugins'))

/** What each repository holds. */
export const TRUE_COUNTS = {
  'compound-engineering-2026-04': { skill: 44, agent: 50, command: 3, remote: 0 },
  'compound-engineering-2026-08': { skill: 33, agent: 0, command: 0, remote: 0 },
  'wshobson-agents': { skill: 181, agent: 202, command: 105, remote: 1 },
  'voltagent-subagents': { skill: 0, agent: 157, command: 0, remote: 0 },
  'claude-plugins-official': { skill: 28, agent: 24, command: 29, remote: 233 },
  'mattpocock-skills': { skill: 22, agent: 0, command: 0, remote: 0 },
  awskills: { skill: 78, agent: 0, command: 0, remote: 0 },
}

/** Unpacks an archive's content, without its top folder. */
export function unpack(archive: string, folder: string): string {
  mkdirSync(folder, { recursive: true })
  execFileSync('tar', [
    '-xzf',
    path.join(CORPUS, `${archive}.tar.gz`),
    '-C',
    folder,
    '--strip-components=1',
  ])
  return folder
}

/** Commits a plugin archive, in place of whatever the repository holds. */
export function commitArchive(name: string, repository: Repository): Repository {
  repository.empty()
  unpack(`plugins/${name}`, repository.folder)
  repository.commit()
  return repository
}

export function corpusRepository(name: string, parent: string): Repository {
  return commitArchive(name, new Repository(path.join(parent, name)))
}
