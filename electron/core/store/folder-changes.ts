import { sha256 } from '../base/hash.ts'
import { EXECUTABLE_MODE, FILE_MODE, sortTree, type Tree } from '../base/tree.ts'
import type { Change, SkillState } from './records.ts'
import { readTree } from './skill-folder.ts'

export interface FolderFile {
  readonly path: string
  readonly data: Buffer
  readonly isExecutable: boolean
}

export interface FolderChange {
  readonly change: Change<SkillState> & { readonly after: { readonly tree: Tree } }
  readonly contents: ReadonlyMap<string, Buffer>
}

/** Puts a folder that Satchel does not go on managing in place. `location` is where `key` is. */
export function folderChange(
  key: string,
  files: readonly FolderFile[],
  location = key,
): FolderChange {
  const hashed = files.map((file) => ({ ...file, hash: sha256(file.data) }))
  const tree = sortTree(
    hashed.map(({ path, hash, isExecutable }) => ({
      path,
      hash,
      mode: isExecutable ? EXECUTABLE_MODE : FILE_MODE,
    })),
  )
  return {
    change: {
      before: { key, tree: readTree(location, null), record: null },
      after: { key, tree, record: null },
    },
    contents: new Map(hashed.map(({ hash, data }) => [hash, data])),
  }
}
