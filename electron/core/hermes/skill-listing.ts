import { isUtf8 } from 'node:buffer'
import path from 'node:path'
import { toProblem } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import { readPlainFile } from '../base/read-file.ts'
import { decodeText, copyString } from '../base/text/encoding.ts'
import { asText, asTextList, type Fields } from '../base/text/json.ts'
import { parseMapping } from '../base/text/yaml.ts'
import { LISTING_WINDOW, MAX_DESCRIPTION_LENGTH, MAX_NAME_LENGTH, SKILL_FILE } from './rules.ts'

/** What Hermes' `skills_list` makes of a SKILL.md. */
export interface Listing {
  readonly name: string
  readonly description: string
  /** Why Hermes leaves it out, or cannot load it by that name. */
  readonly fault?: string
}

/** The values of `platforms` that Hermes knows. */
export const SYSTEMS = /^(?:macos|darwin|linux|windows|win32)$/i
const ENVIRONMENTS = /^(?:kanban|docker|s6)$/i
const PLATFORMS: Record<string, string> = { macos: 'darwin', windows: 'win32' }

export function readListing(directory: string): Listing {
  const folder = path.basename(directory)
  const file = path.join(directory, SKILL_FILE)
  try {
    const data = readPlainFile(file)
    if (isUtf8(data)) return listingOf(data, folder)
    return { name: folder, description: '', fault: `Its ${SKILL_FILE} is not UTF-8 text.` }
  } catch (error) {
    return { name: folder, description: '', fault: toProblem(error).message }
  }
}

export function listingOf(data: Buffer, folder: string): Listing {
  const window = decodeText(data.subarray(0, 4 * LISTING_WINDOW))
    .replace(/\r\n?/g, '\n')
    .slice(0, LISTING_WINDOW)
  const { fields, body } = splitLikeHermes(window)
  const name = asText(fields.name) ?? folder
  const description =
    asText(fields.description) ??
    body
      .split('\n')
      .find((line) => line.trim() && !line.trim().startsWith('#'))
      ?.trim()
  return {
    name: copyString(name.slice(0, MAX_NAME_LENGTH)),
    description: copyString(description?.slice(0, MAX_DESCRIPTION_LENGTH) ?? ''),
    fault: faultOf(fields, name),
  }
}

function faultOf(fields: Fields, name: string): string | undefined {
  if ('name' in fields && typeof fields.name !== 'string') return 'Its name is not text.'
  if (name.length > MAX_NAME_LENGTH) return `Its name is longer than ${MAX_NAME_LENGTH} characters.`
  return isForThisSystem(fields.platforms)
    ? undefined
    : `It is only for ${[fields.platforms].flat().join(', ')}.`
}

export function isForThisSystem(platforms: unknown): boolean {
  const names = [platforms || []]
    .flat()
    .map((name) => (asText(name) ?? JSON.stringify(name)).trim().toLowerCase())
  return (
    names.length === 0 || names.some((name) => process.platform.startsWith(PLATFORMS[name] ?? name))
  )
}

/** What the index in Hermes' prompt takes from a file. Undefined if it leaves the skill out. */
export function readPromptEntry(
  directory: string,
  file = SKILL_FILE,
): Omit<Listing, 'fault'> | undefined {
  const folder = path.basename(directory)
  try {
    const data = readPlainFile(path.join(directory, file))
    const text = isUtf8(data) ? decodeText(data.subarray(0, LIMITS.frontmatterLength)) : ''
    const { fields } = splitLikeHermes(text.replace(/\r\n?/g, '\n'))
    const environments = asTextList(fields.environments)
    const isForElsewhere =
      environments.length > 0 && environments.every((name) => ENVIRONMENTS.test(name))
    if (isForElsewhere || !isForThisSystem(fields.platforms)) return undefined
    return {
      name: copyString(asText(fields.name) ?? folder),
      description: asText(fields.description) ?? '',
    }
  } catch {
    return file === SKILL_FILE ? { name: folder, description: '' } : undefined
  }
}

/** Hermes is not lenient: when the YAML is broken it cuts each line at the first colon. */
export function splitLikeHermes(text: string): { fields: Fields; body: string } {
  const end = text.startsWith('---') ? /\n---\s*\n/.exec(text) : null
  if (!end) return { fields: {}, body: text }
  const yaml = text.slice(3, end.index)
  const pairs = (): string[][] =>
    [...yaml.matchAll(/^([^:\n]*):(.*)$/gm)].map((match) => match.slice(1).map((s) => s.trim()))
  return {
    fields: parseMapping(yaml) ?? Object.fromEntries(pairs()),
    body: text.slice(end.index + end[0].length),
  }
}
