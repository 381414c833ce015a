// Claude Code's path placeholders, which Hermes would leave as they are.
import { someOf } from '../../../../shared/words.ts'
import { joinPath, resolveInside } from '../../base/paths.ts'
import type { Linker } from './linker.ts'

export const HERMES_SKILL_DIR = '${HERMES_SKILL_DIR}'

export interface PlaceholderContext {
  readonly linker: Linker
  /** What stands for the installed folder: Hermes' own placeholder works in SKILL.md only. */
  readonly skillDirectory: string
  readonly dataDirectory: string
  readonly isMarkdown: boolean
  readonly notes: Set<string>
}

const variable = (name: string): string => String.raw`\$\{${name}(?::-[^{}\n]*)?\}|\$${name}\b`
const FOLDER_PATH = new RegExp(
  String.raw`(${variable('CLAUDE_(?:PLUGIN_ROOT|SKILL_DIR)')}|(?<!\$)\{baseDir\})("?)((?:/[\w@.+-]+)*)`,
  'g',
)
const PLUGIN_DATA = new RegExp(variable('CLAUDE_PLUGIN_DATA'), 'g')
/** Before a bare root, these show that it is being used rather than talked about. */
const USE = /(?:\bcd|\bpushd|=|\s--?[\w-]+)\s*["']?$/

export function hasPlaceholders(data: Buffer | string): boolean {
  return data.includes('CLAUDE_') || data.includes('{baseDir}')
}

export function resolvePlaceholders(text: string, context: PlaceholderContext): string {
  if (!hasPlaceholders(text)) return text
  const { linker, notes } = context
  const unresolved = new Set<string>()

  const resolved = text
    .replace(FOLDER_PATH, (whole, name: string, quote: string, tail: string, offset: number) => {
      if (name === '{baseDir}' && !context.isMarkdown) return whole
      const [rest = ''] = text.slice(offset + whole.length, offset + whole.length + 200).split('\n')
      // A name that is filled in later needs all of its folder.
      const relative = tail.replace(/^[$<{*[]/.test(rest) ? /\/[^/]*$/ : /(?<=[^./])\.+$/, '')
      const isRoot = name.includes('PLUGIN_ROOT')
      const source = resolveInside(isRoot ? linker.pluginRoot : linker.itemFolder, `.${relative}`)
      const isMention =
        relative === '' &&
        isRoot &&
        context.isMarkdown &&
        !USE.test(text.slice(Math.max(0, offset - 40), offset))
      const path =
        source === undefined
          ? undefined
          : (linker.ownPath(source) ?? (isMention ? undefined : linker.request(source)))
      if (path === undefined) {
        if (!isMention) unresolved.add(name + relative)
        return whole
      }
      if (isRoot && relative === '') requestNamedPaths(rest, linker)
      return joinPath(context.skillDirectory + quote, path) + tail.slice(relative.length)
    })
    .replace(PLUGIN_DATA, () => context.dataDirectory)

  if (resolved !== text)
    notes.add("Claude Code's path placeholders now lead to the installed files.")
  if (unresolved.size > 0) {
    notes.add(`Left as written, since the plugin has no such file: ${someOf([...unresolved], 3)}.`)
  }
  if (!context.isMarkdown && /["'.]CLAUDE_(PLUGIN_ROOT|SKILL_DIR)\b/.test(resolved)) {
    notes.add(
      "A script reads Claude Code's path variables from the environment, which Hermes does not set.",
    )
  }
  return resolved
}

/** After `cd` to the plugin's root, the rest of the line may name any of its files. */
function requestNamedPaths(line: string, linker: Linker): void {
  for (const [path] of line.matchAll(/[\w.-]+(?:\/[\w.-]+)+/g)) {
    const source = resolveInside(linker.pluginRoot, path)
    if (source) linker.request(source)
  }
}

/** What Claude Code fills in from the running session, in a skill's main file. */
export function resolveSessionPlaceholders(text: string, notes: Set<string>): string {
  const resolved = text
    .replaceAll('${CLAUDE_SESSION_ID}', () => '${HERMES_SESSION_ID}')
    .replaceAll('${CLAUDE_PROJECT_DIR}', '.')
  if (resolved !== text)
    notes.add("Claude Code's session and project placeholders now mean Hermes' own.")
  return resolved
}
