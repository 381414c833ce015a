import { homedir } from 'node:os'
import path from 'node:path'
import type { Staying } from '../../../shared/move-in.ts'
import { attempt, ifExists } from '../base/errors.ts'
import { isFolder, realLocation } from '../base/paths.ts'
import { readPlainFile } from '../base/read-file.ts'
import { decodeText } from '../base/text/encoding.ts'
import { asFields, isFields, parseExactJson, type Fields } from '../base/text/json.ts'
import { claudeConfigFolder, claudeStateFile } from '../sources/claude-code.ts'
import { withTilde } from './finding.ts'

/** A string, which stays, or a comment or a last comma, which people leave in these files. */
const STRING_OR_SLIP = /("(?:[^"\\\n]|\\.)*")|\/\/.*|\/\*[^]*?\*\/|,(?=\s*[}\]])/g

/** Reads each file of other agents once, and keeps note of those that it cannot. */
export class AgentFiles {
  readonly unreadable: Staying[] = []
  readonly #read = new Map<string, Fields>()
  readonly #workingFolder?: string

  constructor(workingFolder?: string) {
    this.#workingFolder = workingFolder
  }

  get settings(): Fields {
    return this.json(path.join(claudeConfigFolder(), 'settings.json'))
  }

  /** Those that Claude Code has worked in and that are still there, with what it keeps for each. */
  get projects(): [folder: string, own: Fields][] {
    const recorded = Object.entries(asFields(this.json(claudeStateFile()).projects))
    const all = new Map<string, Fields>(
      this.#workingFolder ? [[realLocation(this.#workingFolder), {}]] : [],
    )
    for (const [folder, own] of recorded)
      if (path.isAbsolute(folder) && attempt(() => isFolder(folder)))
        all.set(realLocation(folder), asFields(own))
    return [...all]
  }

  /** Without the user's own folder, whose `.claude` is no project's. */
  get projectFolders(): string[] {
    const own = [homedir(), path.dirname(claudeConfigFolder())].map(realLocation)
    return this.projects.map(([folder]) => folder).filter((folder) => !own.includes(folder))
  }

  /** Empty if it is missing or cannot be read. */
  json(file: string): Fields {
    const fields = this.#read.get(file) ?? this.#parse(file)
    this.#read.set(file, fields)
    return fields
  }

  text(file: string): string {
    try {
      return ifExists(() => decodeText(readPlainFile(file))) ?? ''
    } catch {
      this.unreadable.push({ what: withTilde(file), why: 'It cannot be read as a text file.' })
      return ''
    }
  }

  #parse(file: string): Fields {
    const text = this.text(file)
    if (text.trim() === '') return {}
    const tidied = (): string => text.replace(STRING_OR_SLIP, '$1').replace(STRING_OR_SLIP, '$1')
    const value = attempt(() => parseExactJson(text)) ?? attempt(() => parseExactJson(tidied()))
    // The parser's message would quote the text, which may hold a key.
    if (!isFields(value))
      this.unreadable.push({
        what: withTilde(file),
        why: 'It is not valid JSON, so nothing in it was looked at.',
      })
    return asFields(value)
  }
}
