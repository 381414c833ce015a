// The skills that Hermes can load, ready to be ranked.
import { statSync, type Dirent } from 'node:fs'
import type { IndexInfo } from '../../../shared/compose.ts'
import { ifExists } from '../base/errors.ts'
import { touchedBy } from '../base/folder-watcher.ts'
import { nativePath } from '../base/paths.ts'
import { stampOf } from '../base/stamp.ts'
import type { Home } from '../hermes/home.ts'
import { Namespace } from '../hermes/namespace.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import {
  DISABLED,
  isDisabledBy,
  readSkillSettings,
  type SkillSettings,
} from '../hermes/settings.ts'
import { findSkillFolders, listFolder, type SkillFolders } from '../hermes/skill-folders.ts'
import { CapabilityTree } from './capability-tree.ts'
import { readEntry, type IndexEntry } from './entry.ts'
import { indexFile, loadEntries, saveEntries } from './index-file.ts'
import { Ranker } from './ranker.ts'

export class SkillIndex {
  readonly home: Home
  readonly ranker = new Ranker<IndexEntry>()
  settings: SkillSettings
  tree: CapabilityTree
  readonly #isKept: boolean
  #entries: Map<string, IndexEntry>
  #roots = new Map<string, SkillFolders>()
  #listings = new Map<string, Dirent[]>()
  #leftOut = new Map<IndexEntry, string>()

  /** Without `isKept` it reads every skill, and writes nothing. */
  constructor(home: Home, { isKept = true } = {}) {
    this.home = home
    this.#isKept = isKept
    this.#entries = isKept ? loadEntries(home) : new Map()
    this.settings = readSkillSettings(home)
    this.tree = CapabilityTree.of(home)
    this.refresh()
  }

  /** Every folder in which a change could alter the index. */
  get folders(): string[] {
    return [...this.#roots.values()].flatMap(({ folders }) => folders)
  }

  get roots(): string[] {
    return [...this.#roots.keys()]
  }

  /** Reads the skills that changed. Given the paths that did, it looks at nothing else on disk. */
  refresh(changed?: readonly string[]): void {
    const mayDiffer = changed ? touchedBy(changed) : () => true
    const [old, listings] = [this.#listings, new Map<string, Dirent[]>()]
    const list = (folder: string): Dirent[] => {
      const entries = (mayDiffer(folder) ? undefined : old.get(folder)) ?? listFolder(folder)
      listings.set(folder, entries)
      return entries
    }
    this.settings = readSkillSettings(this.home)
    this.tree = CapabilityTree.of(this.home, this.tree)
    this.#roots = new Map(
      [this.home.skills, ...this.settings.externalFolders].map((root) => [
        root,
        findSkillFolders(root, list),
      ]),
    )
    this.#listings = listings

    const directories = new Set(
      [...this.#roots].flatMap(([root, { skills }]) =>
        skills.map(({ key }) => nativePath(root, key)),
      ),
    )
    const fresh = [...directories].flatMap((directory) => {
      const known = this.#entries.get(directory)?.stamp
      const stamp =
        known !== undefined && !mayDiffer(directory)
          ? known
          : stampOf(nativePath(directory, SKILL_FILE))
      return stamp === known ? [] : readEntry(directory, stamp)
    })
    const removed = [...this.#entries.keys()].filter((directory) => !directories.has(directory))
    for (const entry of fresh) this.#entries.set(entry.directory, entry)
    for (const directory of removed) this.#entries.delete(directory)
    if (this.#isKept) saveEntries(this.home, fresh, removed)
    this.ranker.update(this.#loadable(), this.tree)
  }

  find(name: string): { entry: IndexEntry; leftOut?: string } | undefined {
    const named = [...this.#entries.values()].filter((entry) => entry.name === name)
    const entry = named.find((one) => !this.#leftOut.has(one)) ?? named[0]
    return entry && { entry, leftOut: this.#leftOut.get(entry) }
  }

  names(): Set<string> {
    return new Set(this.#entries.values().map(({ name }) => name))
  }

  info(): IndexInfo {
    const file = indexFile(this.home)
    return {
      skills: this.ranker.size,
      leftOut: [...this.#leftOut].map(([{ name, directory }, why]) => ({ name, directory, why })),
      file,
      bytes: ifExists(() => statSync(file).size) ?? 0,
      tree: this.tree.source ? { source: this.tree.source, skills: this.tree.skills.length } : null,
    }
  }

  #loadable(): IndexEntry[] {
    const matches = new Namespace()
    for (const [root, found] of this.#roots) matches.addStems(root, found)
    for (const { name, directory } of this.#entries.values()) matches.addSkill(name, directory)
    const names = new Set<string>()
    this.#leftOut = new Map()
    return [...this.#entries.values()].filter((entry) => {
      const { name, directory, leftOut } = entry
      const why =
        leftOut ??
        (isDisabledBy(this.settings.disabled, name, directory)
          ? DISABLED
          : matches.clash(name, directory)) ??
        (names.has(name) ? 'It is a link to a skill that is in the index.' : undefined)
      if (why) this.#leftOut.set(entry, why)
      else names.add(name)
      return !why
    })
  }
}
