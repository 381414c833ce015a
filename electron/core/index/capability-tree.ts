// skill-retriever's capability tree: categories for installed skills, and a catalogue of others.
import path from 'node:path'
import * as z from 'zod/mini'
import type { TreeSkill } from '../../../shared/compose.ts'
import { stampOf } from '../base/stamp.ts'
import { readOwnJson } from '../base/text/json.ts'
import type { Home } from '../hermes/home.ts'
import { analyse, type Analysis } from './document.ts'
import { Ranker } from './ranker.ts'

const STORED_TREE = z.object({
  source: z.string(),
  skills: z.array(
    z.object({
      name: z.string(),
      description: z.string(),
      categories: z.array(z.string()),
      url: z.optional(z.string()),
    }),
  ),
})

export function treeFile(home: Home): string {
  return path.join(home.satchel, 'capability-tree.json')
}

export class CapabilityTree {
  /** The file that it was read from. Undefined if there is no tree. */
  readonly source?: string
  readonly skills: readonly TreeSkill[]
  readonly #stamp: string
  readonly #tags: ReadonlyMap<string, string>
  #ranker?: Ranker<TreeSkill & { analysis: Analysis }>

  private constructor(home: Home, stamp: string) {
    const { source, skills = [] } = readOwnJson(treeFile(home), STORED_TREE) ?? {}
    this.#stamp = stamp
    this.source = source
    this.skills = skills
    this.#tags = new Map(this.skills.map((skill) => [skill.name, tagsOf(skill)]))
  }

  static of(home: Home, known?: CapabilityTree): CapabilityTree {
    const stamp = stampOf(treeFile(home))
    return known && known.#stamp === stamp ? known : new CapabilityTree(home, stamp)
  }

  tagsOf(name: string): string {
    return this.#tags.get(name) ?? ''
  }

  search(text: string, amount: number): TreeSkill[] {
    this.#ranker ??= new Ranker<TreeSkill & { analysis: Analysis }>().update(
      this.skills.map((skill) => ({
        ...skill,
        analysis: analyse(skill.name, skill.description, ''),
      })),
      this,
    )
    return this.#ranker
      .search(text)
      .top(amount)
      .map(({ item: { name, description, categories, url } }) => ({
        name,
        description,
        categories,
        url,
      }))
  }
}

/** The upper categories are too broad to say anything. */
function tagsOf({ categories }: TreeSkill): string {
  return categories.slice(-2).join(', ')
}
