// Paths of the home that a backup was made of become those of the home that opens it.
import { sha256 } from '../base/hash.ts'
import { toSlashes } from '../base/paths.ts'
import { isUtf8Text } from '../base/text/encoding.ts'
import type { Tree } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import { mapTexts } from '../hermes/mcp-definition.ts'
import { escapedInString } from '../sync/translate/folder-spelling.ts'
import type { Backup } from './format.ts'

/** Not as part of a longer path or name, and not on the way to a profile, which is another home. */
const [BEFORE, AFTER] = [String.raw`(?<![\w.-])`, String.raw`(?![\w-]|\.\w|[/\\]+profiles[/\\])`]

export function rehoming(from: string, { root }: Home): (text: string) => string {
  const [old, own] = [from.replaceAll('\\', '/'), toSlashes(root)]
  // Where two spellings of the old path are the same, the later one counts.
  const spellings = new Map([
    [from.replaceAll('\\', '\\\\'), own],
    [escapedInString(old), escapedInString(own)],
    [from, root],
    [old, own],
  ])
  const choices = [...spellings.keys()].map((one) => one.replace(/[^\w\s]/g, '\\$&'))
  const pattern = new RegExp(`${BEFORE}(?:${choices.join('|')})${AFTER}`, 'g')
  return (text) => text.replace(pattern, (found) => spellings.get(found) ?? found)
}

/** Copies of sources stay as they are, and so does what Hermes shipped. */
export function rehomed(backup: Backup, home: Home): Backup {
  const inText = rehoming(backup.home, home)
  const contents = new Map(backup.contents)
  const inTree = (tree: Tree): Tree =>
    tree.map((file) => {
      const data = contents.get(file.hash)
      if (!data || !isUtf8Text(data)) return file
      const moved = Buffer.from(inText(data.toString()))
      const hash = sha256(moved)
      contents.set(hash, moved)
      return { ...file, hash }
    })
  const inFiles = <T extends { files: Tree }>(one: T): T => ({ ...one, files: inTree(one.files) })
  return {
    ...backup,
    skills: backup.skills.map(inFiles),
    edits: backup.edits.map((one) => ({ ...inFiles(one), base: one.base && inTree(one.base) })),
    bundled: backup.bundled.map(inFiles),
    bundles: backup.bundles.map((one) => ({ ...one, instruction: inText(one.instruction) })),
    servers: backup.servers.map((one) => ({
      ...one,
      definition: mapTexts(one.definition, inText),
    })),
    contents,
  }
}
