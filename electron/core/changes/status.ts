import type { SkillStatus } from '../../../shared/changes.ts'
import { compareText } from '../../../shared/words.ts'
import { carriedKind } from '../base/carried.ts'
import { SatchelError, toProblem } from '../base/errors.ts'
import { nameOf } from '../base/paths.ts'
import { fileIn, isAbsent, isSameTree, type Tree } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { observe, type ObserveOptions } from '../store/observe.ts'
import { directoryOf } from '../store/place.ts'
import type { ItemRecord } from '../store/records.ts'
import { findBase, hasOrigin } from '../sync/base/known.ts'
import { LINK_NOTE } from '../sync/decide.ts'
import { ContentCache } from '../sync/content-cache.ts'

const MOST_CARRIED_SHOWN = 100

/** How every skill in the home differs from what was installed. New versions enter History. */
export async function readStatus(home: Home, options: ObserveOptions = {}): Promise<SkillStatus[]> {
  const { state, skills } = await observe(home, options)
  const cache = new ContentCache(home)
  const live = new Map(skills.map((skill) => [skill.key, skill]))
  const withCarried = (status: SkillStatus): SkillStatus => {
    const carried = live
      .get(status.key)
      ?.carried?.filter((one) => carriedKind(nameOf(one)) !== 'litter')
    return carried?.length
      ? { ...status, carried: carried.toSorted().slice(0, MOST_CARRIED_SHOWN) }
      : status
  }

  const managed = [...state.items.values()].map((record): SkillStatus => {
    const { key, name, entry, base, pending, orphaned } = record
    const plain = { ...describe(home, key, name), entry, hasBase: base !== null }
    const { tree, busy = [] } = live.get(key) ?? {}
    if (base && !pending && !orphaned && busy.length === 0 && isSameTree(base, tree))
      return { ...plain, state: 'clean' }
    try {
      return examine(cache, record).status
    } catch (error) {
      return { ...plain, state: 'unreadable', problem: toProblem(error) }
    } finally {
      cache.retain()
    }
  })
  const others = skills
    .filter(({ key }) => !state.items.has(key))
    .map(({ key, name }) => describe(home, key, name))
  return [...managed, ...others].map(withCarried).toSorted((a, b) => compareText(a.key, b.key))
}

function describe(home: Home, key: string, name: string): SkillStatus {
  const folder = directoryOf(home, key)
  return { name, path: folder, key, entry: null, state: 'unmanaged', hasBase: false, files: [] }
}

export interface Examined {
  readonly status: SkillStatus
  readonly live: Tree | null
  readonly base: Tree | null
}

export function examine(cache: ContentCache, record: ItemRecord): Examined {
  const live = cache.readLive(record.key, record)
  if (fileIn(live, ''))
    throw new SatchelError('in-the-way', `${record.name} cannot be compared.`, LINK_NOTE)
  const base = findBase(cache, record, live ?? [])
  // Without a base, the manifest can still tell whether SKILL.md is as it was installed.
  const isMainEdited = !base && record.originHash !== '' && !hasOrigin(cache, record, live ?? [])
  const files = base
    ? cache.edits(base, live ?? [])
    : isMainEdited
      ? [
          {
            path: SKILL_FILE,
            change: fileIn(live, SKILL_FILE) ? ('changed' as const) : ('deleted' as const),
          },
        ]
      : []
  const status: SkillStatus = {
    ...describe(cache.home, record.key, record.name),
    entry: record.entry,
    state: isAbsent(live) ? 'missing' : conditionOf(record, files.length > 0),
    hasBase: base !== null,
    files,
  }
  return { status, live, base }
}

function conditionOf({ pending, orphaned }: ItemRecord, isEdited: boolean): SkillStatus['state'] {
  if (pending) return 'conflict'
  if (orphaned) return 'no-upstream'
  return isEdited ? 'modified' : 'clean'
}
