// How a file names its skill's folder. Wherever it can, it does so without the path of the home.
import path from 'node:path'
import { below, isWithin, joinPath, linkFrom, toSlashes } from '../../base/paths.ts'
import { languagesIn, lineBefore } from '../../base/text/fences.ts'
import type { Home } from '../../hermes/home.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import { PLUGIN_FILES } from './linker.ts'
import type { Remarks } from './remarks.ts'
import {
  expansion,
  folderVariable,
  isShellScript,
  quotingIn,
  quotingOfLine,
  withFolderVariable,
  type Quoting,
} from './shell.ts'

export const HERMES_SKILL_DIR = '${HERMES_SKILL_DIR}'

/** A `copy` is a page of the plugin, which several skills may read. `other` is a program or data. */
type Style = 'main' | 'page' | 'copy' | 'shell' | 'other'

export interface SkillPlace {
  readonly home: Home
  readonly entry: string
  readonly key: string
}

const SHELL_LANGUAGE = /^(?:(?:ba|z)?sh|shell|console)$/
const COMMAND =
  /(?:^|[`;&|(])\s*(?:(?:ba|z)?sh|python3?|node|bun|deno|npx|uv|ruby|source|cd|cat|ls|cp|mkdir|chmod) [^`]*$/

/** For one text, which it has to be asked about from start to end. */
export class FolderSpelling {
  readonly style: Style
  /** The plugin's data folder, as seen from the skill's. */
  readonly dataPath: string
  /** In a shell script. */
  readonly quotingAt?: (offset: number) => Quoting
  readonly #file: string
  readonly #text: string
  readonly #place: SkillPlace
  readonly #remarks: Remarks
  readonly #languageAt: (offset: number) => string | undefined
  #isUsed = false

  constructor(file: string, text: string, place: SkillPlace, remarks: Remarks) {
    this.style = styleOf(file, text)
    this.dataPath = linkFrom(`skills/${place.key}`, `plugin-data/${place.entry}`)
    this.quotingAt = this.style === 'shell' ? quotingIn(text) : undefined
    this.#file = file
    this.#text = text
    this.#place = place
    this.#remarks = remarks
    this.#languageAt = languagesIn(text)
  }

  get isProse(): boolean {
    return this.style !== 'shell' && this.style !== 'other'
  }

  /** For the path at `offset`. `quote` stood between its folder and the rest. */
  spell(target: string, offset: number, quote = ''): string {
    const { home, key } = this.#place
    const quoting = this.quotingAt?.(offset)
    if (quoting && quoting !== 'literal') {
      this.#isUsed = true
      return joinPath(expansion(folderVariable(key), quoting) + quote, target)
    }
    if (!this.isProse) {
      this.#remarks.need({ type: 'home', root: home.root, file: this.#file })
      return escapedInString(toSlashes(path.join(home.skills, key, target))) + quote
    }
    if (this.style === 'copy') {
      explainCopies(PLUGIN_FILES, this.#remarks)
      return joinPath(`\${CLAUDE_PLUGIN_ROOT}${quote}`, below(target, PLUGIN_FILES))
    }
    // Hermes fills it in only in SKILL.md.
    if (this.style === 'page')
      this.#remarks.explain(
        'HERMES_SKILL_DIR',
        `\`${HERMES_SKILL_DIR}\`, in this skill's other files too`,
      )
    const spelled = joinPath(HERMES_SKILL_DIR + quote, target)
    return this.#needsQuotes(offset) ? `"${spelled}"` : spelled
  }

  spellData(rest: string, offset: number, quote: string): string {
    if (this.style !== 'copy') return this.spell(this.dataPath + rest, offset, quote)
    this.#remarks.explain('CLAUDE_PLUGIN_DATA', `\`${inSkill(this.dataPath)}\``)
    return `\${CLAUDE_PLUGIN_DATA}${quote}${rest}`
  }

  /** Gives a shell script the variable that was spelled into it, and `programs` on its PATH. */
  finish(text: string, programs?: string): string {
    if (this.style !== 'shell' || (!this.#isUsed && !programs)) return text
    const variable = folderVariable(this.#place.key)
    const lines = programs ? [`PATH="\${${variable}}/${programs}:$PATH"`] : []
    return withFolderVariable(text, this.#file, variable, lines)
  }

  /** Hermes puts the folder in as it is. Outside a block of shell, a command is only guessed at where that matters. */
  #needsQuotes(offset: number): boolean {
    const before = lineBefore(this.#text, offset)
    const isCommand =
      SHELL_LANGUAGE.test(this.#languageAt(offset) ?? '') ||
      (/[^\w/\\:.~+@-]/.test(this.#place.home.root) && COMMAND.test(before))
    return isCommand && quotingOfLine(before) === 'none'
  }
}

/** A path in the skill's folder, as its note names it. */
export function inSkill(target: string): string {
  return joinPath(HERMES_SKILL_DIR, target)
}

/** Copied pages keep this placeholder, since each skill that reads them sees them from elsewhere. */
export function explainCopies(rootPath: string, remarks: Remarks): void {
  remarks.explain('CLAUDE_PLUGIN_ROOT', `\`${inSkill(rootPath)}\``)
}

export function isPage(file: string): boolean {
  return /\.(md|mdx|markdown|txt)$/i.test(file)
}

function styleOf(file: string, text: string): Style {
  if (file === SKILL_FILE) return 'main'
  if (isPage(file)) return isWithin(file, PLUGIN_FILES) ? 'copy' : 'page'
  return isShellScript(file, text) ? 'shell' : 'other'
}

/** In a form that Python, JavaScript and JSON all read. */
export function escapedInString(text: string): string {
  return text.replace(
    /["'`$\\]/g,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}
