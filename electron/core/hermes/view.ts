import type { Dirent } from 'node:fs'
import path from 'node:path'
import { nativePath } from '../base/paths.ts'
import { stampOf } from '../base/stamp.ts'
import type { Home } from './home.ts'
import { Namespace } from './namespace.ts'
import { SKILL_FILE } from './rules.ts'
import { readSkillSettings, type SkillSettings } from './settings.ts'
import { findSkillFolders, listFolder } from './skill-folders.ts'
import { readListing, type Listing } from './skill-listing.ts'

export interface StampedListing extends Listing {
  /** Changes with every write to its SKILL.md. */
  readonly stamp: string
}

export interface ListedSkill extends StampedListing {
  /** The home's `skills/`, or an external folder. */
  readonly root: string
  readonly key: string
  /** The key of the outermost skill that holds it, which is usually itself. */
  readonly owner: string
  readonly directory: string
}

export type MayDiffer = (folder: string) => boolean

/** What an earlier look found, and need not be read again. */
export interface Earlier {
  readonly skills?: ReadonlyMap<string, StampedListing>
  readonly folders?: ReadonlyMap<string, Dirent[]>
  /** Where a watcher has seen nothing happen, not even a stamp is taken. */
  readonly mayDiffer?: MayDiffer
}

/** A home's skills as Hermes sees them, at one moment. */
export class HermesView {
  readonly settings: SkillSettings
  readonly roots: readonly string[]
  /** By directory, in Hermes' order. */
  readonly skills = new Map<string, ListedSkill>()
  /** Every folder that Hermes looks into, in the order of its walk, with what lies in it. */
  readonly folders = new Map<string, Dirent[]>()
  /** An owner in it is a skill's key, or for an external skill its whole path. */
  readonly namespace = new Namespace()

  constructor(home: Home, earlier: Earlier = {}) {
    this.settings = readSkillSettings(home)
    this.roots = [home.skills, ...this.settings.externalFolders]
    for (const root of this.roots)
      this.#walk(root, (key) => (root === home.skills ? key : path.join(root, key)), earlier)
  }

  #walk(root: string, ownerOf: (key: string) => string, earlier: Earlier): void {
    const { mayDiffer = () => true } = earlier
    const { skills, stems } = findSkillFolders(root, (folder) => {
      const entries =
        (mayDiffer(folder) ? undefined : earlier.folders?.get(folder)) ?? listFolder(folder)
      this.folders.set(folder, entries)
      return entries
    })
    for (const { stem, owner, file } of stems)
      this.namespace.addStem(stem, ownerOf(owner), nativePath(root, file))
    for (const { key, owner } of skills) {
      const directory = nativePath(root, key)
      const known = earlier.skills?.get(directory)
      // The target of a link changes without any sign in this folder.
      const isUntouched = known && !mayDiffer(directory) && !this.#hasLinks(directory)
      const stamp = isUntouched ? known.stamp : stampOf(nativePath(directory, SKILL_FILE))
      const { name, description, fault } = known?.stamp === stamp ? known : readListing(directory)
      this.skills.set(directory, { root, key, owner, directory, stamp, name, description, fault })
      this.namespace.addName(name, ownerOf(owner), directory)
      this.namespace.addFolder(key, ownerOf(owner), directory)
    }
  }

  #hasLinks(directory: string): boolean {
    return this.folders.get(directory)?.some((entry) => entry.isSymbolicLink()) ?? false
  }
}
