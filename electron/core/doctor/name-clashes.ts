// Names that lead Hermes to more than one place, so that it loads none of them.
import path from 'node:path'
import type { LibrarySkill } from '../../../shared/library.ts'
import { readIfExists } from '../base/files.ts'
import { contains, statsAt, realLocation, toSlashes } from '../base/paths.ts'
import { isText } from '../base/text/encoding.ts'
import { withField } from '../base/text/frontmatter.ts'
import type { Home } from '../hermes/home.ts'
import type { Claim, Namespace } from '../hermes/namespace.ts'
import { BUNDLED_SKILLS } from '../hermes/reserved.ts'
import { MAX_NAME_LENGTH, SKILL_FILE } from '../hermes/rules.ts'
import type { SkillEdits } from '../library/skill-edits.ts'
import { shortenName, slug } from '../sync/naming/candidates.ts'
import type { Fault, PlacedFault } from './fault.ts'
import { otherFileNaming, withMentionsMoved } from './mentions.ts'
import { rewriteSkill, rewriting } from './rewrite.ts'

/** Whose name stays: that of the skill which someone else would put back, or which is used most. */
const STANDING = ['bundled', 'hub', 'external', 'plugin', 'agent', 'local']

type Remedy = Pick<Fault, 'fix' | 'applyFix' | 'advice' | 'isChoice'>

export class NameClashes {
  readonly #home: Home
  readonly #skills: ReadonlyMap<string, LibrarySkill>
  readonly #namespace: Namespace
  /** The names that fixes would give, and to which folder. */
  readonly #promised = new Map<string, string>()

  constructor(home: Home, skills: readonly LibrarySkill[], namespace: Namespace) {
    this.#home = home
    this.#skills = new Map(skills.map((skill) => [skill.directory, skill]))
    this.#namespace = namespace
  }

  /** `wanted` itself, unless anything but the skill in `directory` has it. */
  free(wanted: string, directory: string): string {
    const isFree = (name: string): boolean =>
      this.#namespace.otherMatch(name, directory) === undefined &&
      (this.#promised.get(name) ?? directory) === directory &&
      !BUNDLED_SKILLS.has(name)
    let name = wanted
    for (let number = 2; !isFree(name); number += 1)
      name = shortenName(`${wanted}-${number}`, MAX_NAME_LENGTH)
    this.#promised.set(name, directory)
    return name
  }

  /** Hermes skips only a few dot-folders, so a backup in any other is live. */
  isHidden({ directory }: LibrarySkill): boolean {
    return (
      directory.startsWith(this.#home.skills + path.sep) &&
      directory.includes(`${path.sep}.`, this.#home.skills.length)
    )
  }

  hiddenCopy(skill: LibrarySkill): Fault {
    const isCopy = this.#matching(skill.name, 'name').some((other) => !this.isHidden(other))
    return {
      code: 'hidden-copy',
      severity: isCopy ? 'error' : 'warning',
      message: isCopy
        ? `Hermes looks into this dot-folder too, finds a second ${skill.name} there, and loads neither.`
        : 'It lies in a dot-folder, which hides it from you and not from Hermes.',
      isChoice: !isCopy,
      ...this.#settingAside(skill),
    }
  }

  clashes(): PlacedFault[] {
    return [...new Set(this.#skills.values().map(({ name }) => name))].flatMap((name) => {
      const named = this.#matching(name, 'name')
      const others = this.#matching(name, 'folder').filter((skill) => skill.name !== name)
      const files = this.#places(name, 'stem')
      if (named.length + others.length + files.length === 1) return []
      if (named.every(({ isDisabled }) => isDisabled)) return []
      const [keeper, ...rest] = named.toSorted(
        (a, b) => this.#rank(a) - this.#rank(b) || b.uses - a.uses,
      )
      if (!keeper || this.isHidden(keeper)) return []
      const rivals = [...rest, ...others].filter(
        ({ directory }) => realLocation(directory) !== realLocation(keeper.directory),
      )
      const fault = (skill: LibrarySkill, rival: string, remedy: Remedy): PlacedFault => ({
        code: 'name-clash',
        severity: 'error',
        path: skill.directory,
        name: skill.name,
        message: `The name ${name} also matches ${this.#short(rival)}, so Hermes refuses to load it.`,
        ...remedy,
      })
      return [
        ...rivals.flatMap((rival) => {
          const remedy = this.#givingWay(rival, name)
          const isVictim = rival.name === name && !this.isHidden(rival)
          return [
            fault(keeper, rival.directory, remedy),
            ...(isVictim ? [fault(rival, keeper.directory, remedy)] : []),
          ]
        }),
        ...files.map((file) => fault(keeper, file, this.#movingFile(file))),
      ]
    })
  }

  #places(name: string, kind: Claim['kind']): string[] {
    return this.#namespace
      .matches(name)
      .flatMap((match) => (match.kind === kind ? match.place : []))
  }

  #matching(name: string, kind: 'name' | 'folder'): LibrarySkill[] {
    return this.#places(name, kind).flatMap((place) => this.#skills.get(place) ?? [])
  }

  #rank(skill: LibrarySkill): number {
    // Among equals, the one whose folder has the name keeps it.
    const isAtHome = path.basename(skill.directory) === skill.name
    return (
      2 * (this.isHidden(skill) ? STANDING.length : STANDING.indexOf(skill.origin.type)) +
      Number(!isAtHome)
    )
  }

  #givingWay(skill: LibrarySkill, name: string): Remedy {
    if (this.isHidden(skill)) return this.#settingAside(skill)
    const { directory, origin, key } = skill
    const [folder, group] = [path.basename(directory), path.basename(path.dirname(directory))]
    const movesFolder = folder === name
    const canMove =
      ['local', 'agent'].includes(origin.type) &&
      realLocation(directory) === path.join(realLocation(this.#home.skills), key ?? '')
    if (movesFolder && !canMove)
      return {
        fix: null,
        advice: `Remove ${this.#short(directory)}, or give it another name and folder. Disabling it does not help.`,
      }
    const wanted =
      skill.name === name
        ? movesFolder
          ? `${group === 'skills' ? 'my' : group}-${name}`
          : folder
        : skill.name
    const better = this.free(shortenName(slug(wanted), MAX_NAME_LENGTH), directory)
    if (movesFolder && statsAt(path.join(path.dirname(directory), better)))
      return { fix: null, advice: 'Rename one of the two folders.' }
    return {
      fix: `Rename ${skill.name === name ? '' : 'the folder '}${this.#short(directory)} to ${better}.`,
      isChoice: !this.#isSafeToEdit(directory),
      applyFix(edits) {
        if (skill.name === name)
          rewriteSkill(
            edits,
            directory,
            rewriting((document) => withField(document, 'name', better)),
          )
        if (movesFolder) edits.renameFolder(directory, better)
      },
    }
  }

  #settingAside({ directory }: LibrarySkill): Remedy {
    return {
      fix: `Move ${this.#short(directory)} to satchel/set-aside.`,
      applyFix: (edits) => edits.setAside(directory),
    }
  }

  #movingFile(file: string): Remedy {
    const holder = [...this.#skills.keys()].findLast((directory) => contains(directory, file))
    const target = path.join(
      path.dirname(file),
      `${this.free(`${path.basename(file, '.md')}-notes`, file)}.md`,
    )
    if (!holder && statsAt(file)?.isSymbolicLink())
      return { fix: null, advice: 'Rename that link.' }
    const inside = (location: string): string => toSlashes(path.relative(holder ?? '', location))
    const dependent = holder && otherFileNaming(holder, inside(file))
    return {
      isChoice: Boolean(dependent) || !this.#isSafeToEdit(holder ?? path.dirname(file)),
      advice:
        dependent &&
        `Rename it by hand, along with its mention in ${dependent}, which the fix leaves as it is.`,
      fix: `Rename ${this.#short(file)} to ${path.basename(target)}${holder ? `, in its ${SKILL_FILE} too` : ''}.`,
      applyFix(edits: SkillEdits) {
        edits.move(file, target)
        if (holder)
          rewriteSkill(edits, holder, (text) =>
            withMentionsMoved(text, inside(file), inside(target)),
          )
      },
    }
  }

  /** Not in a folder that others may share, nor where the encoding would be a guess. */
  #isSafeToEdit(directory: string): boolean {
    if (!contains(this.#home.skills, directory)) return false
    const data = readIfExists(path.join(directory, SKILL_FILE))
    return !data || isText(data)
  }

  #short(location: string): string {
    return contains(this.#home.skills, location)
      ? toSlashes(path.relative(this.#home.skills, location))
      : location
  }
}
