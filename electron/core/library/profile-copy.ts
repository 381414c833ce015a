import { existsSync } from 'node:fs'
import path from 'node:path'
import type { LibrarySkill } from '../../../shared/library.ts'
import { someOf } from '../../../shared/words.ts'
import { SatchelError } from '../base/errors.ts'
import { ancestorsOf, contains, nativePath, realLocation, toSlashes } from '../base/paths.ts'
import { findHomes, homeAt, looksLikeHome, requireExisting, type Home } from '../hermes/home.ts'
import type { Namespace } from '../hermes/namespace.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { findSkillFolders, type SkillFolders } from '../hermes/skill-folders.ts'
import { readListing } from '../hermes/skill-listing.ts'
import { HermesView } from '../hermes/view.ts'
import { fileTransaction } from '../store/file-changes.ts'
import { folderChange } from '../store/folder-changes.ts'
import { skillFolder } from '../store/staging.ts'
import type { Transaction } from '../store/transaction.ts'
import { filesToCopy, installedIn, splitByNesting } from './copy.ts'

/** `profile` is the name of one, or the folder of any home. */
export function otherHome(home: Home, profile: string): Home {
  const homes = findHomes(home.root)
  const known = homes.find((one) => one.profile === profile || one.path === profile)
  const other = homeAt(known?.path ?? profile)
  if (!known && !/[/\\]/.test(profile))
    throw new SatchelError(
      'not-found',
      `There is no profile "${profile}".`,
      `Choose from ${someOf(homes.map((one) => one.profile))}, or give the path of a home.`,
    )
  requireExisting(other)
  if (!known && !looksLikeHome(other))
    throw new SatchelError(
      'bad-input',
      `${other.root} does not look like a Hermes home.`,
      'Give the folder that holds config.yaml and skills.',
    )
  if (realLocation(other.root) === realLocation(home.root))
    throw new SatchelError('bad-input', 'That is the profile that they are in.', 'Choose another.')
  return other
}

/** A transaction for `to`. It overwrites nothing, and brings no name that would clash there. */
export function planCopy(from: Home, to: Home, skills: readonly LibrarySkill[]): Transaction {
  const { namespace } = new HermesView(to)
  const notes: string[] = []
  const installedAt = installedIn(from)
  const copies = splitByNesting(skills).outer.flatMap(({ name, directory }) => {
    const key = contains(from.skills, directory)
      ? toSlashes(path.relative(from.skills, directory))
      : path.basename(directory)
    const folder = skillFolder(to, key)
    const isInSkill = ancestorsOf(key).some(
      (above) => above && existsSync(path.join(to.skills, above, SKILL_FILE)),
    )
    const contents = findSkillFolders(directory)
    const arriving = contents.skills.map(({ key: inner }) => ({
      name: readListing(nativePath(directory, inner)).name,
      folder: nativePath(folder, inner),
    }))
    const obstacle =
      existsSync(folder) || isInSkill
        ? 'that profile has a skill in its folder'
        : clashIn(namespace, arriving, contents)
    if (obstacle) {
      notes.push(`${name} was left out: ${obstacle}.`)
      return []
    }
    for (const one of arriving) {
      namespace.addName(one.name, key, one.folder)
      namespace.addFolder(path.basename(one.folder), key, one.folder)
    }
    for (const { stem, file } of contents.stems)
      namespace.addStem(stem, key, nativePath(folder, file))
    const { files, notes: own } = filesToCopy(directory, installedAt(directory))
    if (files.some(({ data }) => data.includes(from.skills)))
      own.push('It names files in the profile that it came from.')
    notes.push(...own.map((note) => `${name}: ${note}`))
    return [{ name, ...folderChange(key, files, folder) }]
  })
  if (copies.length === 0)
    throw new SatchelError('in-the-way', someOf(notes, 3), 'Nothing was copied.')
  return {
    ...fileTransaction(
      to,
      `Copy ${someOf(
        copies.map(({ name }) => name),
        3,
      )} from ${from.root}`,
      [],
    ),
    skills: copies.map(({ change }) => change),
    contents: new Map(copies.flatMap(({ contents }) => [...contents])),
    notes,
  }
}

/** A clash runs both ways: a newcomer may not load, or may stop a skill that is there. */
function clashIn(
  namespace: Namespace,
  arriving: readonly { name: string; folder: string }[],
  { stems }: SkillFolders,
): string | undefined {
  for (const { name } of arriving) {
    const other = namespace.otherMatch(name)
    if (other) return `the name ${name} is taken in that profile, by ${other}`
  }
  const lookups = [
    ...arriving.map(({ folder }) => [path.basename(folder), `folder ${path.basename(folder)}`]),
    ...stems.map(({ stem }) => [stem, `file ${stem}.md`]),
  ]
  for (const [lookup = '', what] of lookups) {
    const stopped = namespace.skillNamed(lookup)
    if (stopped) return `its ${what} would stop Hermes from loading ${stopped}`
  }
  return undefined
}
