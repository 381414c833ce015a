// Where a skill lies. Its key, which is what the journal stores, spells both parts as one text.
import path from 'node:path'
import { contains, nativePath, toSlashes } from '../base/paths.ts'
import type { Home } from '../hermes/home.ts'

export interface SkillPlace {
  /** The home's `skills/`, or the skills folder of another harness or of an export. */
  readonly root: string
  /** From there, with slashes. */
  readonly path: string
}

export function isOutsideHome(key: string): boolean {
  return path.isAbsolute(key)
}

export function placeOfKey(home: Home, key: string): SkillPlace {
  return isOutsideHome(key)
    ? { root: path.dirname(path.normalize(key)), path: path.basename(key) }
    : { root: home.skills, path: key }
}

/** For reading and showing. Whoever writes there asks `skillFolder`, which checks the way. */
export function directoryOf(home: Home, key: string): string {
  const place = placeOfKey(home, key)
  return nativePath(place.root, place.path)
}

export function keyOf(home: Home, directory: string): string {
  const isInside = contains(home.skills, directory)
  return toSlashes(isInside ? path.relative(home.skills, directory) : directory)
}
