import type { ZodMiniType } from 'zod/mini'
import { readPlainFile } from '../read-file.ts'
import { decodeText } from './encoding.ts'

export type Fields = Readonly<Record<string, unknown>>

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function asFields(value: unknown): Fields {
  return isFields(value) ? value : {}
}

export function asText(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined
}

/** One string or a list of them, as many formats allow. */
export function asTextList(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string')
}

export function parseJson(data: Buffer): unknown {
  return JSON.parse(decodeText(data))
}

/** A whole number too large to be kept exactly, such as an id, stays text. */
export function parseExactJson(text: string): unknown {
  return JSON.parse(text, (_, value: unknown, context?: { source?: string }) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value,
  )
}

/** For lines of a log or a pipe: what is not a JSON object counts as empty. */
export function parseFields(text: string): Fields {
  try {
    return asFields(JSON.parse(text))
  } catch {
    return {}
  }
}

/** For files that only add detail: one that is missing or damaged counts as empty. */
export function readOptionalJson(file: string): Fields {
  try {
    return asFields(parseJson(readPlainFile(file)))
  } catch {
    return {}
  }
}

/** For a file that Satchel wrote and can do without. Undefined if it is missing or does not fit. */
export function readOwnJson<T>(file: string, schema: ZodMiniType<T>): T | undefined {
  return schema.safeParse(readOptionalJson(file)).data
}
