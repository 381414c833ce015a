import { readFileSync, statSync } from 'node:fs'
import path from 'node:path'
import { ifExists } from '../errors.ts'
import { expandTilde, realLocation } from '../paths.ts'
import { decodeText } from '../text/encoding.ts'
import { asFields, asTextList, type Fields } from '../text/json.ts'
import { parseMapping } from '../text/yaml.ts'
import type { Home } from './home.ts'

/** The part of Hermes' `config.yaml` that decides which skills it sees. */
export interface SkillSettings {
  readonly externalFolders: readonly string[]
  readonly disabled: ReadonlySet<string>
}

export function readSkillSettings(home: Home): SkillSettings {
  const skills = asFields(readConfig(home).skills)
  const ownFolder = realLocation(home.skills)
  const external = asTextList(skills.external_dirs)
    .map((folder) => folder.trim())
    .filter(Boolean)
    .map((folder) => realLocation(path.resolve(home.root, expandTilde(expandVariables(folder)))))
    .filter((folder) => folder !== ownFolder && ifExists(() => statSync(folder).isDirectory()))
  return { externalFolders: [...new Set(external)], disabled: new Set(asTextList(skills.disabled)) }
}

/** Hermes drops every setting when it cannot read the file, so that counts as empty here too. */
function readConfig(home: Home): Fields {
  try {
    const data = readFileSync(path.join(home.root, 'config.yaml'))
    return parseMapping(decodeText(data)?.text ?? '') ?? {}
  } catch {
    return {}
  }
}

function expandVariables(text: string): string {
  return text.replace(
    /\$\{(\w+)\}|\$(\w+)/g,
    (whole, braced?: string, bare?: string) => process.env[braced ?? bare ?? ''] ?? whole,
  )
}
