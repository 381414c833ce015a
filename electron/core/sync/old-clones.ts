// hermetic keeps a clone for each entry in `plugins/`, where Hermes may take it for a plugin.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { count } from '../../../shared/words.ts'
import { readIfExists } from '../base/files.ts'
import type { Home } from '../hermes/home.ts'
import { sameRepositoryKey } from '../sources/reference.ts'
import { NO_CHANGES, type State } from '../store/records.ts'
import { readState } from '../store/state.ts'
import type { Transaction } from '../store/transaction.ts'

const MOVED_TO = 'satchel/old-clones'

/** Where an entry's old clone may be. */
export function cloneFolders(home: Home, name: string): string[] {
  return [path.join(home.plugins, name), path.join(home.root, MOVED_TO, name)]
}

/** Only a clone of the entry's own repository counts, and never one that is a Hermes plugin. */
export function findOldClones(home: Home, state: State): string[] {
  return [...state.entries.values()]
    .filter(({ name, entry }) => {
      const [clone = '', moved = ''] = cloneFolders(home, name)
      const config = readIfExists(path.join(clone, '.git', 'config'))?.toString()
      const origin =
        config && /^\s*url\s*=\s*(.+?)\s*$/m.exec(config)?.[1]?.replaceAll('\\\\', '\\')
      return (
        origin &&
        sameRepositoryKey(origin) === sameRepositoryKey(entry.git ?? '') &&
        !['plugin.yaml', 'plugin.yml'].some((file) => existsSync(path.join(clone, file))) &&
        !existsSync(moved)
      )
    })
    .map(({ name }) => name)
    .toSorted()
}

export function planMoveClones(home: Home): Transaction {
  const state = readState(home)
  const names = findOldClones(home, state)
  return {
    ...NO_CHANGES,
    title: `Move ${count(names.length, 'old clone')} out of plugins/`,
    revision: state.revision,
    contents: new Map(),
    moves: names.map((name) => ({ before: `plugins/${name}`, after: `${MOVED_TO}/${name}` })),
  }
}
