// Hermes' `config.yaml` and `.env`, as Hermes reads them.
import { isUtf8 } from 'node:buffer'
import { existsSync } from 'node:fs'
import path from 'node:path'
import { parseDocument } from 'yaml'
import { SatchelError } from '../base/errors.ts'
import { readIfExists } from '../base/files.ts'
import { readPlainFile } from '../base/read-file.ts'
import { parseDotenv } from '../base/text/dotenv.ts'
import { decodeText } from '../base/text/encoding.ts'
import type { Fields } from '../base/text/json.ts'
import { parseMapping } from '../base/text/yaml.ts'
import type { Home } from './home.ts'

export type Variables = Readonly<Record<string, string | undefined>>

export function hermesConfigFile(home: Home): string {
  return path.join(home.root, 'config.yaml')
}

export function envFile(home: Home): string {
  return path.join(home.root, '.env')
}

/** Nix and the like own such a home's config, and would put their version back. */
export function requireUnmanaged(home: Home): void {
  const marker = path.join(home.root, '.managed')
  const sign = existsSync(marker)
    ? `${marker} exists`
    : process.env.HERMES_MANAGED && 'HERMES_MANAGED is set'
  if (sign)
    throw new SatchelError(
      'refused',
      `Another tool manages this Hermes' config: ${sign}.`,
      'Make the change through that tool. Nothing was changed.',
    )
}

let last: { text: string; fields: Fields } | undefined

/** Hermes drops every setting when it cannot read the file, so that counts as empty here too. */
export function readHermesConfig(home: Home): Fields {
  const text = textOf(hermesConfigFile(home))
  try {
    // Every request needs it, and Hermes' own sample takes over 10 ms to parse.
    if (last?.text !== text) last = { text, fields: parseMapping(text) ?? {} }
    return last.fields
  } catch {
    return {}
  }
}

export function readEnvFile(home: Home): Variables {
  return parseDotenv(textOf(envFile(home), 'latin1'), process.env)
}

/** As in Hermes, `.env` wins over the environment. */
export function hermesVariables(home: Home): Variables {
  return { ...process.env, ...readEnvFile(home) }
}

export function expandVariables(text: string, variables: Variables): string {
  return text.replace(/\$\{(\w+)\}/g, (whole, name: string) => variables[name] ?? whole)
}

function textOf(file: string, fallback?: BufferEncoding): string {
  try {
    const data = readPlainFile(file)
    return decodeText(data)?.text ?? (fallback ? data.toString(fallback) : '')
  } catch {
    return ''
  }
}

export const BOM = '\uFEFF'

/** Throws if Hermes could not read the file, rather than treating it as empty. */
export function requireHermesConfig(home: Home): { text: string; bom: string; fields: Fields } {
  const file = hermesConfigFile(home)
  const data = readIfExists(file) ?? Buffer.alloc(0)
  const bom = data.toString().startsWith(BOM) ? BOM : ''
  const text = data.toString().slice(bom.length)
  const fields = isUtf8(data) ? parseMapping(text) : undefined
  if (fields) return { text, bom, fields }
  const cause =
    isUtf8(data) && !data.includes(0)
      ? (parseDocument(text).errors[0]?.message.split('\n')[0]?.replace(/:$/, '') ??
        'it is not a mapping of settings')
      : 'it is not UTF-8 text'
  throw new SatchelError(
    'bad-config',
    `${file} is malformed: ${cause}.`,
    'Hermes ignores all of it too. Correct it first; nothing was changed.',
  )
}
