import { isDeepStrictEqual } from 'node:util'
import type { FileVersions } from '../../../shared/history.ts'
import type { Entry } from '../../../shared/sources.ts'
import { editConfig } from '../config/edit.ts'
import { parseConfig } from '../config/parse.ts'
import type { FileChange } from '../store/records.ts'
import { readTracked } from '../store/tracked-file.ts'
import { sha256, type ContentLookup } from '../store/tree.ts'
import { mergeText, splitText } from '../sync/merge/text.ts'
import { decodeText, encodeText } from '../text/encoding.ts'
import { parseMapping } from '../text/yaml.ts'
import { fileVersions } from './entries.ts'

/** Takes back a change to a file outside `skills/`. `later` is what that would replace. */
export function undoFile(
  change: FileChange,
  content: ContentLookup,
  contents: Map<string, Buffer>,
): { change: FileChange; later?: FileVersions } {
  const live = readTracked(change)
  const now = live ? sha256(live) : null
  const whole = { ...change, before: now, after: change.before }
  if (now === change.after || now === change.before) return { change: whole }

  const data =
    live &&
    (change.isConfig
      ? undoEntries(change, live, content)
      : change.isMasked && undoLines(change, live, content))
  if (!data)
    return { change: whole, later: fileVersions({ ...change, before: change.after, after: now }) }
  contents.set(sha256(data), data)
  return { change: { ...whole, after: sha256(data) } }
}

/** Takes back just the lines that were changed. Undefined if they have changed again. */
function undoLines(
  { path, before, after }: FileChange,
  live: Buffer,
  content: ContentLookup,
): Buffer | undefined {
  const [old, then, now] = [
    before ? content(before) : Buffer.alloc(0),
    content(after ?? ''),
    live,
  ].map(splitText)
  if (!old || !then || !now) return undefined
  const { segments, toBytes } = mergeText(path, then, now, old)
  const data = toBytes(segments.flatMap((segment) => ('lines' in segment ? segment.lines : [])))
  return segments.every((segment) => 'lines' in segment) &&
    parseMapping(data.toString().replace(/^\uFEFF/, ''))
    ? data
    : undefined
}

/** Takes back just the entries that were changed. Undefined if one of them has changed again. */
function undoEntries(
  { path, before, after }: FileChange,
  live: Buffer,
  content: ContentLookup,
): Buffer | undefined {
  const entriesIn = (data: Buffer | undefined): Map<string, Entry> => {
    const text = data && decodeText(data)?.text
    if (text === undefined) throw new Error('That version cannot be read.')
    return new Map(parseConfig(text, path).entries.map((entry) => [entry.name, entry]))
  }
  const stored = (hash: string | null): Map<string, Entry> =>
    entriesIn(hash ? content(hash) : Buffer.alloc(0))
  try {
    const [old, then, now, decoded] = [
      stored(before),
      stored(after),
      entriesIn(live),
      decodeText(live),
    ]
    const names = [...new Set([...old.keys(), ...then.keys()])].filter(
      (name) => !isDeepStrictEqual(old.get(name), then.get(name)),
    )
    const isUntouched = (name: string): boolean =>
      [old, then].some((version) => isDeepStrictEqual(version.get(name), now.get(name)))
    if (!decoded || !names.every(isUntouched)) return undefined
    const edit = {
      put: names.flatMap((name) => old.get(name) ?? []),
      remove: names.filter((name) => !old.has(name)),
    }
    return encodeText({ ...decoded, text: editConfig(decoded.text, path, edit) })
  } catch {
    return undefined
  }
}
