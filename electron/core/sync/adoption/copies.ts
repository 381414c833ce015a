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
  /** A `link` or `folder` in `skills/` can give way to an import. Others count on a `fixed` one. */
  readonly form: 'link' | 'folder' | 'fixed'
  readonly key: string
  /** Where its files are. */
  readonly folder: string
  readonly hub?: HubInstall
  /** An installer or another agent has it too. Any other is the user's own, whatever it resembles. */
  readonly isFromTool: boolean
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
  readonly #hub: ReadonlyMap<string, HubInstall>
  readonly #installFolders = [agentsFolder(), codexFolder()].map(realLocation)
  readonly #toolFolders = [...this.#installFolders, realLocation(claudeFolder())]

  constructor(home: Home) {
    this.#home = home
    this.#hub = new Map(hubInstalls(home).map((install) => [install.key, install]))
  }

  describe(skill: ListedSkill): Copy {
    const folder = realLocation(skill.directory)
    const form = this.#formOf(skill, folder)
    const key = form === 'fixed' ? toSlashes(folder) : skill.key
    const hub = this.hubInstallOf(skill)
    const recorded = hub ? recordedByHub(hub) : this.#locked(skill, folder)
    const isInTool = (root: string): boolean =>
      contains(root, folder) || !!statsAt(path.join(root, path.basename(skill.directory)))
    const isFromTool = !!hub || !!recorded || this.#toolFolders.some(isInTool)
    return { form, key, folder, hub, recorded, isFromTool }
  }

  hubInstallOf({ source, key }: ListedSkill): HubInstall | undefined {
    return source.role === 'home' ? this.#hub.get(key) : undefined
  }

  #formOf({ source, key, directory }: ListedSkill, folder: string): Copy['form'] {
    const isLink = (inside: string): boolean =>
      statsAt(path.join(this.#home.skills, inside))?.isSymbolicLink() ?? false
    if (source.role !== 'home' || ancestorsOf(key).some((above) => above && isLink(above)))
      return 'fixed'
    if (isLink(key)) return 'link'
    const isOthersToo = this.#toolFolders.some(
      (root) =>
        contains(root, folder) ||
        realLocation(path.join(root, path.basename(directory))) === folder,
    )
    return isOthersToo ? 'fixed' : 'folder'
  }

  #locked({ directory }: ListedSkill, folder: string): Copy['recorded'] {
    const isCertain = this.#installFolders.includes(path.dirname(folder))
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
export function isSameAddress(a: string, b: string): boolean {
  const keyOf = (address: string): string =>
    placeOf(address)?.toLowerCase() ??
    (path.isAbsolute(address)
      ? realLocation(address)
      : sameRepositoryKey(address.replace(/\/\.well-known\/.*/, '')))
  return keyOf(a) === keyOf(b)
}

function recordedByHub({ origin }: HubInstall): Copy['recorded'] {
  if (!origin) return undefined
  if (origin.type === 'site') return { address: origin.url, isCertain: true }
  const inside = origin.type === 'github' ? origin.path : undefined
  return { address: githubUrl(origin.repository), path: inside, isCertain: true }
}
