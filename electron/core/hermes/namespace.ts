import path from 'node:path'
import { realLocation } from '../base/paths.ts'
import type { SkillFolders } from './skill-folders.ts'

/** All that `skill_view` would find for each name. With two matches it loads neither. */
export class Namespace {
  readonly #places = new Map<string, string[]>()
  readonly #skills = new Map<string, string>()

  addStems(root: string, { stems }: SkillFolders): void {
    for (const { stem, owner } of stems) this.#add(stem, `${stem}.md in ${path.join(root, owner)}`)
  }

  addSkill(name: string, directory: string): void {
    this.#skills.set(name, directory)
    this.#add(name, directory)
    this.#add(path.basename(directory), directory)
  }

  /** What answers to the name, besides the skill in `directory`. */
  otherMatch(name: string, directory?: string): string | undefined {
    return this.#places
      .get(name)
      ?.find(
        (place) =>
          directory === undefined ||
          (place !== directory && realLocation(place) !== realLocation(directory)),
      )
  }

  /** The folder of the skill that a new file or folder of this name would stop from loading. */
  skillNamed(name: string): string | undefined {
    return this.#skills.get(name)
  }

  /** Why Hermes cannot load the skill by its name, if it cannot. */
  clash(name: string, directory: string): string | undefined {
    const other = this.otherMatch(name, directory)
    return other && `Its name also matches ${other}.`
  }

  #add(name: string, place: string): void {
    const places = this.#places.get(name)
    if (!places) this.#places.set(name, [place])
    else if (!places.includes(place)) places.push(place)
  }
}
