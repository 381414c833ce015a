// The skills that Hermes has without Satchel, and what is known of where each came from.
import path from 'node:path'
import { locationOf } from '../../../../shared/sources.ts'
import { SatchelError } from '../../base/errors.ts'
import { ancestorsOf, contains, realLocation, statsAt, toSlashes } from '../../base/paths.ts'
import type { Home } from '../../hermes/home.ts'
import { hubInstalls, type HubInstall } from '../../hermes/hub.ts'
import type { ListedSkill } from '../../hermes/view.ts'
import { agentsFolder, claudeFolder, codexFolder } from '../../sources/other-tools.ts'
import { githubUrl, sameRepositoryKey } from '../../sources/reference.ts'
import { globalSkillLock, type SkillLock } from '../../sources/skill-lock.ts'
import { placeOf } from '../gate/trusted-address.ts'

export interface Copy {
  /**
   * A `link` or `folder` in `skills/` can give way to an import. A `shared` one lies in another
   * tool's folder, which Hermes reads too. Any other is `fixed`: someone else counts on it as it is.
   */
  readonly form: 'link' | 'folder' | 'shared' | 'fixed'
  readonly key: string
  /** Where its files are. */
  readonly folder: string
  readonly hub?: HubInstall
  /** What its installer has on record. */
  readonly recorded?: {
    readonly address: string
    readonly path?: string
    readonly hash?: string
    /** The record is of this very folder, and not only of its name. */
    readonly isCertain: boolean
  }
}

export class Copies {
  readonly #home: Home
  readonly #lock: SkillLock = globalSkillLock()
  readonly #hub: readonly HubInstall[]
  readonly #shared = [agentsFolder(), codexFolder()].map(realLocation)

  constructor(home: Home) {
    this.#home = home
    this.#hub = hubInstalls(home)
  }

  describe(skill: ListedSkill): Copy {
    const folder = realLocation(skill.directory)
    const form = this.#formOf(skill, folder)
    const key = form === 'link' || form === 'folder' ? skill.key : toSlashes(folder)
    const hub = form === 'folder' ? this.#hub.find((install) => install.key === key) : undefined
    return {
      form,
      key,
      folder,
      hub,
      recorded: hub ? recordedByHub(hub) : this.#locked(skill, folder),
    }
  }

  #formOf({ source, key, directory }: ListedSkill, folder: string): Copy['form'] {
    const isLink = (inside: string): boolean =>
      statsAt(path.join(this.#home.skills, inside))?.isSymbolicLink() ?? false
    if (source.role !== 'home' || ancestorsOf(key).some((above) => above && isLink(above)))
      return source.role === 'external' && this.#isShared(folder) ? 'shared' : 'fixed'
    if (isLink(key)) return 'link'
    const isOthersToo = [...this.#shared, claudeFolder()].some(
      (root) =>
        contains(realLocation(root), folder) ||
        realLocation(path.join(root, path.basename(directory))) === folder,
    )
    return isOthersToo ? 'fixed' : 'folder'
  }

  #isShared(folder: string): boolean {
    return this.#shared.includes(path.dirname(folder))
  }

  #locked({ directory }: ListedSkill, folder: string): Copy['recorded'] {
    const isCertain = this.#isShared(folder)
    const locked = this.#lock.get(path.basename(isCertain ? folder : directory))
    const address = locked?.site ?? (locked?.source && locationOf(locked.source)?.address)
    return address ? { address, path: locked?.path, hash: locked?.hash, isCertain } : undefined
  }
}

/** Not even on request is it replaced, or taken for an import that a removal would then delete. */
export function refuseOthersSkill(key: string): void {
  const isThere = key === toSlashes(path.join(agentsFolder(), path.basename(key))) && statsAt(key)
  const recorded = isThere && globalSkillLock().get(path.basename(key))
  if (!recorded) return
  throw new SatchelError(
    'in-the-way',
    `${key} is there already: "npx skills" installed it from ${recorded.label}.`,
    'Leave this item out, or first remove that one with "npx skills remove".',
  )
}

/** However each of them spells it: with https or ssh, in other capitals, as a site or its index. */
export function isSameSource(a: string, b: string): boolean {
  const keyOf = (address: string): string =>
    placeOf(address)?.toLowerCase() ??
    (path.isAbsolute(address)
      ? realLocation(address)
      : sameRepositoryKey(address.replace(/\/\.well-known\/.*/, '')))
  return keyOf(a) === keyOf(b)
}

function recordedByHub({ reference, identifier }: HubInstall): Copy['recorded'] {
  const [owner, repository, ...inside] = (
    reference ?? /^skills[-.]sh\/(.+)/.exec(identifier)?.[1]
  )?.split('/') ?? ['']
  if (!owner || !repository) return undefined
  const address = githubUrl(`${owner}/${repository}`)
  return { address, path: reference && inside.join('/'), isCertain: true }
}
