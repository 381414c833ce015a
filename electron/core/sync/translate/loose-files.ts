import { ancestorsOf, isWithin, joinPath, nameOf, parentOf, stemOf } from '../../base/paths.ts'
import type { Namespace } from '../../hermes/namespace.ts'
import { SKILL_FILE, SKIPPED_FOLDERS, SUPPORT_FOLDERS } from '../../hermes/rules.ts'
import { listingOf } from '../../hermes/skill-listing.ts'
import type { Placement } from '../naming/assign.ts'
import type { ItemFiles } from './item-files.ts'

/**
 * Hermes answers to the name of every loose Markdown file and nested skill. Those that would make
 * another name ambiguous move under `references/`. Returns the new path of each moved file.
 */
export function moveClashingFiles(
  itemFiles: ItemFiles,
  placement: Placement,
  claims: () => Namespace,
): Map<string, string> {
  const moves = new Map<string, string>()
  const visible = [...itemFiles.files.keys()]
    .filter(
      (path) => path.endsWith('.md') && path !== SKILL_FILE && !isSupportFile(itemFiles, path),
    )
    .toSorted()
  const ownNames = new Set(
    [placement.name, nameOf(placement.key)].map((name) => name.toLowerCase()),
  )

  function move(path: string, name: string): void {
    let target = joinPath('references', path)
    while ([...itemFiles.files.keys()].some((other) => isWithin(other, target))) {
      target = joinPath(parentOf(target), 'moved', nameOf(path))
    }
    for (const [from, file] of [...itemFiles.files].filter(([other]) => isWithin(other, path))) {
      const to = target + from.slice(path.length)
      itemFiles.files.delete(from)
      itemFiles.files.set(to, file)
      moves.set(from, to)
    }
    itemFiles.notes.add(
      `${path} moved to ${target}, because Hermes would confuse it with the skill "${name}".`,
    )
  }

  for (const path of visible.filter(isNestedSkill)) {
    const file = itemFiles.files.get(path)
    if (!file) continue
    const [folder, key] = [parentOf(path), joinPath(placement.key, parentOf(path))]
    const { name } = listingOf(file.data, nameOf(folder))
    const isFree =
      !placement.moved?.includes(path) &&
      ![name, nameOf(folder)].some((own) => ownNames.has(own.toLowerCase())) &&
      claims().isNameFree(name, placement.exempt) &&
      claims().isFolderFree(key, placement.exempt)
    if (isFree) {
      claims().addName(name, placement.owner)
      claims().addFolder(key, placement.owner)
      ownNames.add(name.toLowerCase()).add(nameOf(folder).toLowerCase())
    } else move(folder, name)
  }

  for (const path of visible.filter((file) => nameOf(file) !== SKILL_FILE && !moves.has(file))) {
    const stem = stemOf(path)
    const isClashing = ownNames.has(stem.toLowerCase()) || placement.moved?.includes(path)
    if (isClashing || !claims().isStemFree(stem, placement.exempt)) move(path, stem)
    else claims().addStem(stem, placement.owner)
  }
  return moves
}

function isNestedSkill(path: string): boolean {
  return nameOf(path) === SKILL_FILE && !path.split('/').some((part) => SKIPPED_FOLDERS.has(part))
}

function isSupportFile(itemFiles: ItemFiles, path: string): boolean {
  return ancestorsOf(path).some(
    (folder) =>
      SUPPORT_FOLDERS.has(nameOf(folder)) &&
      itemFiles.files.has(joinPath(parentOf(folder), SKILL_FILE)),
  )
}
