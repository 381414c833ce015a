// What a plan says of a skill that Hermes has from elsewhere, or would have twice.
import path from 'node:path'
import { someOf } from '../../../../shared/words.ts'
import { carriedKind } from '../../base/carried.ts'
import { nameOf, realLocation } from '../../base/paths.ts'
import type { HermesView } from '../../hermes/view.ts'
import { listSkillFolder } from '../../store/skill-folder.ts'
import type { Copy } from './copies.ts'

export const KEPT_MEANWHILE = 'Hermes keeps the one that it has, unless you allow this one.'

export function adoptionNotes(name: string, { form, key, folder, hub }: Copy): string[] {
  if (form === 'fixed')
    return [
      `Hermes has ${name} already, from ${folder}. Other tools use that folder, so Satchel neither changes nor updates it, and installs no second one.`,
    ]
  if (form === 'link') {
    const carried = listSkillFolder(folder, null)?.carried ?? []
    const left = carried.filter((file) => carriedKind(nameOf(file)) !== 'litter')
    return [
      `Adopts the skill that Hermes has already. Its link skills/${key} goes, and ${folder} stays as it is.`,
      ...(left.length > 0 ? [`Not copied from there: ${someOf(left, 3)}.`] : []),
    ]
  }
  return [
    `Adopts the skill that Hermes has already, and moves it from skills/${key}.`,
    ...(hub
      ? [
          `Hermes' hub still lists it. Once it has moved, run "hermes skills uninstall ${hub.name}", or the hub may install a second copy.`,
        ]
      : []),
  ]
}

/** For a skill that goes to another harness' folder. */
export function readByHermesNotes(view: HermesView, name: string, key: string): string[] {
  const links = [...view.folders].flatMap(([parent, entries]) =>
    entries.flatMap((entry) => (entry.isSymbolicLink() ? path.join(parent, entry.name) : [])),
  )
  const folder = realLocation(path.dirname(key))
  if (![...view.roots, ...links].some((one) => realLocation(one) === folder)) return []
  const other = view.namespace.otherMatch(name, path.normalize(key))
  return [
    other
      ? `Hermes reads ${folder} too, and would see ${name} twice: there, and in ${other}. It may then load neither.`
      : `Hermes reads ${folder} too, so it gets this skill as well.`,
  ]
}
