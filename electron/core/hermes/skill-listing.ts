import { isUtf8 } from 'node:buffer'
import { readFileSync, statSync } from 'node:fs'
import path from 'node:path'
import { toProblem } from '../errors.ts'
import { asText, asTextList, type Fields } from '../text/json.ts'
import { parseMapping } from '../text/yaml.ts'
import { LISTING_WINDOW, MAX_DESCRIPTION_LENGTH, MAX_NAME_LENGTH, SKILL_FILE } from './rules.ts'

/** What Hermes' `skills_list` makes of a SKILL.md. */
export interface Listing {
  readonly name: string
  readonly description: string
  /** Why Hermes leaves it out, or cannot load it by that name. */
  readonly fault?: string
}

const PLATFORMS: Record<string, string> = { macos: 'darwin', windows: 'win32' }

export function readListing(directory: string): Listing {
  const folder = path.basename(directory)
  const file = path.join(directory, SKILL_FILE)
  try {
    const data = statSync(file).isFile() ? readFileSync(file) : undefined
    if (data && isUtf8(data)) return listingOf(data.toString(), folder)
    return { name: folder, description: '', fault: `Its ${SKILL_FILE} is not UTF-8 text.` }
  } catch (error) {
    return { name: folder, description: '', fault: toProblem(error).message }
  }
}

export function listingOf(text: string, folder: string): Listing {
  const window = text
    .slice(0, 2 * LISTING_WINDOW)
    .replace(/\r\n?/g, '\n')
    .slice(0, LISTING_WINDOW)
  const { fields, body } = splitLikeHermes(window.replace(/^\uFEFF/, ''))
  const name = asText(fields.name) ?? folder
  const description =
    asText(fields.description) ??
    body
      .split('\n')
      .find((line) => line.trim() && !line.trim().startsWith('#'))
      ?.trim()
  return {
    name: name.slice(0, MAX_NAME_LENGTH),
    description: description?.slice(0, MAX_DESCRIPTION_LENGTH) ?? '',
    fault: faultOf(fields, name),
  }
}

function faultOf(fields: Fields, name: string): string | undefined {
  if ('name' in fields && typeof fields.name !== 'string') return 'Its name is not text.'
  if (name.length > MAX_NAME_LENGTH) return `Its name is longer than ${MAX_NAME_LENGTH} characters.`
  const platforms = asTextList(fields.platforms).filter(Boolean)
  const fits = platforms
    .map((platform) => platform.trim().toLowerCase())
    .some((platform) => process.platform.startsWith(PLATFORMS[platform] ?? platform))
  return platforms.length > 0 && !fits ? `It is only for ${platforms.join(', ')}.` : undefined
}

/** Hermes is not lenient: when the YAML is broken it cuts each line at the first colon. */
function splitLikeHermes(text: string): { fields: Fields; body: string } {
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
