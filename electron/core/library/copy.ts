import { readdirSync, readFileSync, statSync } from 'node:fs'
import path from 'node:path'
import type { LibrarySkill } from '../../../shared/library.ts'
import { byteSize } from '../../../shared/words.ts'
import { carriedKind } from '../base/carried.ts'
import { homeComputer } from '../base/computer.ts'
import { ifExists } from '../base/errors.ts'
import { LIMITS, overLimit } from '../base/limits.ts'
import { ancestorsOf, contains, statsAt, joinPath, realLocation, toSlashes } from '../base/paths.ts'
import type { Home } from '../hermes/home.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import type { FolderFile } from '../store/folder-changes.ts'
import { listSkillFolder, type Installed } from '../store/skill-folder.ts'
import { readState } from '../store/state.ts'

export const PRIVATE_KEY = /^-----BEGIN [A-Z ]*PRIVATE KEY-----/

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

/** Gives, for a skill's folder, what Satchel installed there. */
export function installedIn(home: Home): (directory: string) => Installed {
  const { items } = readState(home)
  return (directory) => items.get(toSlashes(path.relative(home.skills, directory)))
}

/** The files that a copy of a skill gets. A link becomes its file, unless it leads out of the skill. */
export function filesToCopy(
  directory: string,
  record: Installed,
): { files: FolderFile[]; notes: string[] } {
  const root = realLocation(directory)
  const [files, notes]: [FolderFile[], string[]] = [[], []]
  const carried = new Set(listSkillFolder(root, record)?.carried)
  const isCarried = (real: string): boolean => {
    const inside = toSlashes(path.relative(root, real))
    return [inside, ...ancestorsOf(inside)].some((one) => carried.has(one))
  }
  let bytes = 0

  function visit(folder: string, above: readonly string[]): void {
    for (const name of readdirSync(path.join(root, folder)).toSorted()) {
      const [relative, kind] = [joinPath(folder, name), carriedKind(name)]
      if (kind === 'litter') continue
      if (kind || carried.has(relative)) {
        const why = kind
          ? `it belongs to ${homeComputer()}`
          : "it is only carried, and no part of the skill's content"
        notes.push(`${relative} was left out: ${why}.`)
        continue
      }
      const location = path.join(root, relative)
      const real = statsAt(location)?.isSymbolicLink() ? realLocation(location) : location
      const stats = ifExists(() => statSync(real))
      if (!stats || above.includes(real) || (!contains(root, real) && relative !== SKILL_FILE))
        notes.push(`${relative} was left out: it is a link that leads out of the skill.`)
      else if (isCarried(real))
        notes.push(`${relative} was left out: it is a link to what belongs to ${homeComputer()}.`)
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
