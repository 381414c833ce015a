import type { LeftOut } from '../../../shared/sources.ts'
import { sha256 } from '../base/hash.ts'
import { EXECUTABLE_MODE, FILE_MODE, sortTree, type Tree } from '../base/tree.ts'
import type { FolderFile } from '../store/folder-changes.ts'
import { isContentPath } from './format.ts'
import type { HomeSecrets } from './secrets.ts'

/** Gathers a backup's contents, and what the user has to hear of them. */
export class Packer {
  readonly secrets: HomeSecrets
  readonly contents = new Map<string, Buffer>()
  readonly leftOut: LeftOut[] = []
  readonly warnings = new Set<string>()

  constructor(secrets: HomeSecrets) {
    this.secrets = secrets
  }

  /** `label` is where the user finds these files. */
  tree(label: string, files: readonly FolderFile[]): Tree {
    const { safe = [], odd = [] } = Object.groupBy(files, ({ path }) =>
      isContentPath(path) ? 'safe' : 'odd',
    )
    for (const { path } of odd)
      this.leaveOut(`${label}/${path}`, 'It belongs to this computer, or its path is not portable.')
    return sortTree(
      safe.map(({ path, data, isExecutable }) => ({
        path,
        hash: this.keep(`${label}/${path}`, data),
        mode: isExecutable ? EXECUTABLE_MODE : FILE_MODE,
      })),
    )
  }

  keep(label: string, data: Buffer): string {
    const hash = sha256(data)
    this.inspect(label, data)
    this.contents.set(hash, data)
    return hash
  }

  /** The user's text is never altered, so all that can be done is to say so. */
  inspect(label: string, text: Buffer | string): void {
    for (const secret of this.secrets.foundIn(text))
      this.warnings.add(`${label} holds ${secret}, and so does the backup.`)
  }

  leaveOut(what: string, why: string): void {
    this.leftOut.push({ what, why })
  }
}
