// Satchel's own files of JSON that hold what the user chose, and that nothing can rebuild.
import * as z from 'zod/mini'
import { errorMessage, SatchelError } from '../base/errors.ts'
import { decodeText } from '../base/text/encoding.ts'
import { asFields } from '../base/text/json.ts'

export interface VersionedFormat<T> {
  readonly version: number
  readonly schema: z.ZodMiniType<T>
  /** What holds while the file cannot be read, as a sentence. */
  readonly meanwhile: string
  /** What to do about a damaged one, where starting afresh is not it. */
  readonly remedy?: string
}

/** Undefined for a file that is missing or empty. Throws if it is damaged, or of a newer Satchel. */
export function parseVersioned<T>(
  data: Buffer | null,
  file: string,
  {
    version,
    schema,
    meanwhile,
    remedy = 'Correct it, or move it away to start afresh.',
  }: VersionedFormat<T>,
): T | undefined {
  const unread = (what: string, hint: string): SatchelError =>
    new SatchelError('damaged', `${file} ${what}.`, `${hint} ${meanwhile}`)
  const damaged = (cause: string): SatchelError => unread(`cannot be read: ${cause}`, remedy)
  let json: unknown
  try {
    const text = data && decodeText(data).trim()
    if (!text) return undefined
    json = JSON.parse(text)
  } catch (error) {
    throw damaged(`it is not JSON (${errorMessage(error)})`)
  }
  if (Number(asFields(json).version) > version)
    throw unread('was written by a newer Satchel', 'Update Satchel.')
  const parsed = schema.safeParse(json)
  if (!parsed.success) throw damaged(describeIssue(parsed.error.issues[0]))
  return parsed.data
}

function describeIssue(issue: z.core.$ZodIssue | undefined): string {
  if (issue?.code === 'unrecognized_keys')
    return `${z.core.toDotPath([...issue.path, issue.keys[0] ?? ''])} is not a known field`
  if (issue?.code === 'custom') return issue.message
  const place = z.core.toDotPath(issue?.path ?? []) || 'its top level'
  return issue?.code === 'invalid_value'
    ? `${place} must be ${issue.values.join(' or ')}`
    : `${place} is missing or of the wrong kind`
}
