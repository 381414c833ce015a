import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs'
import path from 'node:path'
import type { LibrarySkill } from '../../../shared/library.ts'
import { byteSize } from '../../../shared/words.ts'
import { ifExists } from '../errors.ts'
import { LIMITS, overLimit } from '../limits.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { contains, joinPath, realLocation } from '../paths.ts'
import type { FolderFile } from '../store/folder-changes.ts'
import { isLitter } from '../store/tree.ts'

const LOCAL = /^(?:\.git|\.?venv|node_modules|\.env(?:\.(?!example|sample|template|dist)[\w.-]+)?)$/
const PRIVATE_KEY = /^-----BEGIN [A-Z ]*PRIVATE KEY-----/

/** `inner` are those that lie in another of these skills, and so travel with that one. */
export function splitByNesting(
  skills: readonly LibrarySkill[],
): Record<'outer' | 'inner', LibrarySkill[]> {
  const folders = new Set(skills.map(({ directory }) => directory))
  const isNested = (folder: string): boolean =>
    folder !== path.dirname(folder) &&
    (folders.has(path.dirname(folder)) || isNested(path.dirname(folder)))
  const { outer = [], inner = [] } = Object.groupBy(skills, ({ directory }) =>
    isNested(directory) ? 'inner' : 'outer',
  )
  return { outer, inner }
}

/** The files that a copy of a skill gets. A link becomes its file, unless it leads out of the skill. */
export function filesToCopy(directory: string): { files: FolderFile[]; notes: string[] } {
  const root = realLocation(directory)
  const [files, notes]: [FolderFile[], string[]] = [[], []]
  let bytes = 0

  function visit(folder: string, above: readonly string[]): void {
    for (const name of readdirSync(path.join(root, folder)).toSorted()) {
      const relative = joinPath(folder, name)
      if (isLitter(relative)) continue
      const location = path.join(root, relative)
      const real = lstatSync(location).isSymbolicLink() ? realLocation(location) : location
      const stats = ifExists(() => statSync(real))
      if (LOCAL.test(name)) notes.push(`${relative} was left out: it belongs to this machine.`)
      else if (!stats || above.includes(real) || (!contains(root, real) && relative !== SKILL_FILE))
        notes.push(`${relative} was left out: it is a link that leads out of the skill.`)
      else if (stats.isDirectory()) visit(relative, [...above, real])
      else if (stats.isFile()) {
        bytes += stats.size
        if (bytes > LIMITS.itemBytes || files.length >= LIMITS.itemFiles)
          throw overLimit(
            `It is larger than ${byteSize(LIMITS.itemBytes)} or ${LIMITS.itemFiles} files.`,
          )
        const data = readFileSync(real)
        if (PRIVATE_KEY.test(data.toString('latin1', 0, 64)))
          notes.push(`${relative} was left out: it is a private key.`)
        else files.push({ path: relative, data, isExecutable: (stats.mode & 0o100) !== 0 })
      }
    }
  }

  visit('', [root])
  return { files, notes }
}
