// The text of a lock: a line of JSON for each entry and each item. Every line stands by itself and
// their order says nothing, so that keeping both sides' lines is a right merge.
import * as z from 'zod/mini'
import { ITEM_KINDS } from '../../../shared/sources.ts'
import { compareText } from '../../../shared/words.ts'
import { attempt, SatchelError } from '../base/errors.ts'
import { sha256 } from '../base/hash.ts'
import { ancestorsOf, isPortableName } from '../base/paths.ts'
import { isFields } from '../base/text/json.ts'
import { isLoadableName, SKIPPED_FOLDERS } from '../hermes/rules.ts'
import { entryNameFault } from '../store/entry-name.ts'
import type { Lock, LockedEntry, LockedItem } from './lock.ts'

const LOCK_VERSION = 1

const hash = z.string().check(z.regex(/^[\da-f]{64}$/))
const commit = z.string().check(z.regex(/^(?:[\da-f]{40}|[\da-f]{64})$/))
const yes = z.optional(z.literal(true))
const entry = z.string().check(z.refine((name) => !entryNameFault(name)))
const version = z.object({
  commit: z.optional(commit),
  sha256: z.optional(hash),
  version: z.optional(z.string().check(z.regex(/^\w[\w.+-]*$/))),
})

/** Parsing puts the keys in this order, which is also how they are written. */
const ENTRY_LINE = z.object({
  entry,
  source: z.string(),
  at: version,
  plugin: z.optional(version),
  listedAs: z.optional(z.string()),
  submodules: z.optional(z.record(z.string(), commit)),
  config: z.string(),
  cleared: yes,
})
const ITEM_LINE = z.object({
  entry,
  key: z.string().check(z.refine(isSkillFolder)),
  name: z.string().check(z.refine(isLoadableName)),
  kind: z.enum(ITEM_KINDS),
  from: z.string(),
  at: z.optional(version),
  chosen: z.optional(z.object({ name: yes, category: yes, withoutCommand: yes })),
  unlinked: z.optional(z.array(z.string())),
  holdsShared: yes,
  moved: z.optional(z.array(z.string())),
  digest: z.optional(hash),
})

const RELOCK = 'Take an intact version of it from git, or write it anew with: satchel lock'

export function lockText(lock: Lock): string {
  const blocks = [...lock]
    .toSorted(([a], [b]) => compareText(a, b))
    // The heading and the blank lines never change, and so keep git from joining neighbours' changes.
    .map(([name, locked]) => [`# ${name}`, ...linesOf(name, locked).map((line) => `${line}\n`)])
  const header = JSON.stringify({ lockVersion: LOCK_VERSION })
  return [header, '', ...blocks.flat(), '# Written by Satchel. See: satchel lock --help', ''].join(
    '\n',
  )
}

/** Names all that it says, however the file was saved or merged. */
export function lockDigest(lock: Lock): string {
  return sha256(lockText(lock))
}

export function isSameEntry(a: LockedEntry | undefined, b: LockedEntry | undefined): boolean {
  return (a && linesOf('', a).join('\n')) === (b && linesOf('', b).join('\n'))
}

function linesOf(name: string, { items, ...own }: LockedEntry): string[] {
  const line = (keys: readonly string[], fields: object): string => {
    const values = new Map<string, unknown>(Object.entries({ ...fields, entry: name }))
    return JSON.stringify(Object.fromEntries(keys.map((key) => [key, sorted(values.get(key))])))
  }
  return [
    line(Object.keys(ENTRY_LINE.shape), own),
    ...items
      // A renamed item keeps its line's place.
      .toSorted((a, b) => compareText(a.from, b.from) || compareText(a.key, b.key))
      .map((item) => line(Object.keys(ITEM_LINE.shape), item)),
  ]
}

function sorted(value: unknown): unknown {
  if (!isFields(value)) return value
  return Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => compareText(a, b)))
}

/** It may be a stranger's, so every name and folder in it is checked. */
export function parseLock(text: string, file: string): Lock {
  const entries = new Map<string, Omit<LockedEntry, 'items'>>()
  const items = new Map<string, { entry: string; item: LockedItem }>()
  const seen = new Set<string>()
  let hasVersion = false
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const line = raw.trim()
    if (line === '' || line.startsWith('#') || seen.has(line)) continue
    seen.add(line)
    const fault = (message: string, hint = RELOCK): SatchelError =>
      new SatchelError('bad-config', `${file}:${index + 1}: ${message}`, hint)
    const read = <T>(schema: z.ZodMiniType<T>): T => {
      const { data, error } = schema.safeParse(fields)
      if (!error) return data
      throw fault(`Its "${error.issues[0]?.path.join('.')}" is missing, or is not allowed.`)
    }

    if (/^[<=>|]{7}/.test(line))
      throw fault(
        'A merge has left a conflict here.',
        'Keep the lines of both sides, or of the right one.',
      )
    const fields: unknown = attempt(() => JSON.parse(line))
    if (!isFields(fields)) throw fault('This is not a line of a lock.')
    if ('lockVersion' in fields) {
      if (fields.lockVersion !== LOCK_VERSION)
        throw fault(`This Satchel reads only locks of version ${LOCK_VERSION}.`, 'Update Satchel.')
      hasVersion = true
    } else if (!hasVersion) throw fault('A lock starts with its "lockVersion".')
    else if ('key' in fields) {
      const { entry: name, ...item } = read(ITEM_LINE)
      if (items.has(item.key.toLowerCase())) throw fault(`The folder ${item.key} is locked twice.`)
      items.set(item.key.toLowerCase(), { entry: name, item })
    } else {
      const { entry: name, ...own } = read(ENTRY_LINE)
      if (entries.has(name)) throw fault(`${name} is locked twice, as if two branches changed it.`)
      entries.set(name, own)
    }
  }

  const fault = (message: string): SatchelError =>
    new SatchelError('bad-config', `${file}: ${message}`, RELOCK)
  if (!hasVersion) throw fault('It is empty.')
  for (const [key, { entry: name, item }] of items) {
    if (!entries.has(name) || entries.get(name)?.cleared)
      throw fault(`${item.key} belongs to ${name}, which it does not lock.`)
    if (ancestorsOf(key).some((folder) => items.has(folder)))
      throw fault(`${item.key} lies inside another skill.`)
  }
  const itemsOf = Map.groupBy(items.values(), (one) => one.entry)
  return new Map(
    [...entries].map(([name, own]) => [
      name,
      { ...own, items: (itemsOf.get(name) ?? []).map(({ item }) => item) },
    ]),
  )
}

/** Below `skills/` on every system, and where Hermes looks. */
function isSkillFolder(key: string): boolean {
  return key
    .split('/')
    .every((part) => isPortableName(part) && !part.startsWith('.') && !SKIPPED_FOLDERS.has(part))
}
