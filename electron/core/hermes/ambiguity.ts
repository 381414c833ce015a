import path from 'node:path'
import { realLocation } from '../base/paths.ts'
import type { SkillFolders } from './skill-folders.ts'

/** All that `skill_view` would find for each name. With two matches it loads neither. */
export class NameMatches {
  readonly #places = new Map<string, string[]>()

  addStems(root: string, { stems }: SkillFolders): void {
    for (const { stem, owner } of stems) this.#add(stem, `${stem}.md in ${path.join(root, owner)}`)
  }

  addSkill(name: string, directory: string): void {
    this.#add(name, directory)
    this.#add(path.basename(directory), directory)
  }

  /** Why Hermes cannot load the skill by its name, if it cannot. */
  clash(name: string, directory: string): string | undefined {
    const rival = this.#places
      .get(name)
      ?.find((place) => place !== directory && realLocation(place) !== realLocation(directory))
    return rival && `Its name also matches ${rival}.`
  }

  #add(name: string, place: string): void {
    const places = this.#places.get(name)
    if (!places) this.#places.set(name, [place])
    else if (!places.includes(place)) places.push(place)
  }
}
