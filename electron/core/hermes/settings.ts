import path from 'node:path'
import { expandTilde, isFolder, realLocation } from '../base/paths.ts'
import { asFields, asTextList } from '../base/text/json.ts'
import { expandVariables, hermesVariables, readHermesConfig } from './config.ts'
import type { Home } from './home.ts'

export const DISABLED = "It is disabled in Hermes' config."

/** The part of Hermes' `config.yaml` that decides which skills it sees. */
export interface SkillSettings {
  readonly externalFolders: readonly string[]
  /** External folders that are named and not there. */
  readonly missingFolders: readonly string[]
  readonly disabled: ReadonlySet<string>
  /** Those that are disabled only on one of Hermes' platforms, such as `telegram`. */
  readonly disabledOn: (platform: string) => ReadonlySet<string>
}

export function readSkillSettings(home: Home): SkillSettings {
  const skills = asFields(readHermesConfig(home).skills)
  const ownFolder = realLocation(home.skills)
  const names = (value: unknown): Set<string> =>
    new Set(asTextList(value).map((name) => name.trim()))
  const external = [...names(skills.external_dirs)]
    .filter(Boolean)
    .map((folder) => expandVariables(folder.replace(/\$(\w+)/g, '$${$1}'), hermesVariables(home)))
    .map((folder) => realLocation(path.resolve(home.root, expandTilde(folder))))
    .filter((folder) => folder !== ownFolder)
  return {
    externalFolders: [...new Set(external.filter(isFolder))],
    missingFolders: external.filter((folder) => !isFolder(folder)),
    disabled: names(skills.disabled),
    disabledOn: (platform) => names(asFields(skills.platform_disabled)[platform]),
  }
}

/** Hermes leaves a skill out of its index for its folder's name too. */
export function isDisabledBy(
  disabled: ReadonlySet<string>,
  name: string,
  directory: string,
): boolean {
  return disabled.size > 0 && (disabled.has(name) || disabled.has(path.basename(directory)))
}
