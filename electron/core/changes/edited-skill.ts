import type {
  ChangedFile,
  FileComparison,
  FileSide,
  SkillChanges,
} from '../../../shared/changes.ts'
import { SatchelError } from '../base/errors.ts'
import { sha256 } from '../base/hash.ts'
import { isText } from '../base/text/encoding.ts'
import {
  CARRIED_HASH,
  changeBetween,
  normalText,
  type ContentLookup,
  type Tree,
} from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import { conflictsOf, mergeTrees, type FileMerge } from '../merge/trees.ts'
import type { ItemRecord } from '../store/records.ts'
import { readState } from '../store/state.ts'
import { ContentCache } from '../sync/content-cache.ts'
import { examine, type Examined } from './status.ts'

const MAX_SHOWN_BYTES = 2 * 1024 ** 2

/** One managed skill in its three versions, as they are at this moment. */
export interface EditedSkill extends Examined {
  readonly cache: ContentCache
  readonly revision: number
  readonly record: ItemRecord
  /** Upstream's version: the waiting update, or else the base. */
  readonly theirs: Tree | null
  readonly files: readonly FileMerge[]
  readonly digest: string
}

export function openSkill(home: Home, key: string): EditedSkill {
  const { items, revision } = readState(home)
  const record = items.get(key)
  if (!record) {
    throw new SatchelError(
      'not-found',
      `Satchel did not install skills/${key}, so it has no base to compare with.`,
      'Its earlier versions are in History.',
    )
  }
  const cache = new ContentCache(home)
  const examined = examine(cache, record)
  const { base, live } = examined
  const theirs = record.pending?.base ?? base
  return {
    ...examined,
    cache,
    revision,
    record,
    theirs,
    files: theirs ? mergeTrees(base, live ?? [], theirs, cache) : [],
    digest: sha256(JSON.stringify([live, base, theirs, record.pending?.key])),
  }
}

export function describeChanges({
  status,
  digest,
  record,
  files,
  base,
  cache,
}: EditedSkill): SkillChanges {
  const changed = files.map((file): ChangedFile => ({
    path: file.path,
    mine: changeBetween(base ? file.base : file.theirs, file.mine, cache.content),
    theirs: base ? changeBetween(file.base, file.theirs, cache.content) : undefined,
    conflicts: conflictsOf(file),
  }))
  return {
    status,
    digest,
    commit: record.commit,
    update: record.pending && { commit: record.pending.commit },
    files: changed.filter(
      ({ mine, theirs, conflicts }) => (mine ?? theirs) || conflicts.length > 0,
    ),
  }
}

export function compareFile({ files, cache }: EditedSkill, path: string): FileComparison {
  const file = files.find((candidate) => candidate.path === path)
  if (!file) throw noSuchFile(path)
  const side = (name: 'base' | 'mine' | 'theirs'): FileSide =>
    sideOf(file[name]?.hash, cache.content)
  return { base: side('base'), mine: side('mine'), theirs: side('theirs'), result: file.result }
}

export function noSuchFile(path: string): SatchelError {
  return new SatchelError(
    'not-found',
    `The skill has no changed file ${path}.`,
    'It may have just been reverted.',
  )
}

/** A content as it is shown. Line ends are no edit, so they are all the same here. */
export function sideOf(hash: string | null | undefined, content: ContentLookup): FileSide {
  if (!hash) return { type: 'absent' }
  if (hash === CARRIED_HASH) return { type: 'carried' }
  const data = content(hash)
  if (!data) return { type: 'expired' }
  if (data.length > MAX_SHOWN_BYTES) return { type: 'too-large', size: data.length }
  return isText(data)
    ? { type: 'text', text: normalText(data) }
    : { type: 'binary', size: data.length }
}
