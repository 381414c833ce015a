import type { LeftOut } from '../../../shared/sources.ts'
import { homeComputer } from '../base/computer.ts'
import { sha256 } from '../base/hash.ts'
import { isUtf8Text } from '../base/text/encoding.ts'
import { EXECUTABLE_MODE, FILE_MODE, sortTree, type Tree } from '../base/tree.ts'
import type { FolderFile } from '../store/folder-changes.ts'
import { isCredentialFile } from './credential-files.ts'
import { isContentPath } from './format.ts'
import { assignsSecret, type HomeSecrets } from './secrets.ts'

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
    return sortTree(
      files.flatMap((file) => {
        const [{ path, isExecutable }, place] = [file, `${label}/${file.path}`]
        const fault = faultOf(file)
        if (fault) {
          this.leaveOut(place, fault)
          return []
        }
        const data = this.data(place, file.data)
        const hash = sha256(data)
        this.contents.set(hash, data)
        return { path, hash, mode: isExecutable ? EXECUTABLE_MODE : FILE_MODE }
      }),
    )
  }

  data(label: string, data: Buffer): Buffer {
    if (isUtf8Text(data)) return Buffer.from(this.text(label, data.toString()))
    this.inspect(label, data)
    return data
  }

  /** Only what is surely a secret is replaced, since the text is the user's. */
  text(label: string, text: string): string {
    const cleaned = this.secrets.replacedIn(text, (standIn) =>
      this.leaveOut(`A secret in ${label}`, `${standIn} stands in its place.`),
    )
    this.inspect(label, cleaned)
    return cleaned
  }

  inspect(label: string, text: Buffer | string): void {
    const found = this.secrets.foundIn(text)
    if (found.length === 0 && assignsSecret(text.toString())) found.push('what looks like a key')
    for (const secret of found)
      this.warnings.add(`${label} holds ${secret}, and so does the backup.`)
  }

  leaveOut(what: string, why: string): void {
    if (!this.leftOut.some((one) => one.what === what && one.why === why))
      this.leftOut.push({ what, why })
  }
}

function faultOf(file: FolderFile): string | undefined {
  if (!isContentPath(file.path))
    return `It belongs to ${homeComputer()}, or its path is not portable.`
  return isCredentialFile(file) ? 'It holds a login or a private key.' : undefined
}
