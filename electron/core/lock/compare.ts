// What differs between a lock and a list of sources, or between two locks.
import path from 'node:path'
import type { Drift } from '../../../shared/lock.ts'
import { shortCommit } from '../../../shared/words.ts'
import type { ConfigFile } from '../config/file.ts'
import { sourceKey } from '../sync/frozen.ts'
import { identityOf, idOf, isLockable, type Lock, type LockedEntry } from './lock.ts'

export function configDrifts(lock: Lock, config: ConfigFile): Drift[] {
  const file = path.basename(config.path)
  const listed = new Map(config.entries.filter(isLockable).map((entry) => [entry.name, entry]))
  const causeFor = (name: string): string | undefined => {
    const [entry, locked] = [listed.get(name), lock.get(name)]
    if (locked?.cleared) return undefined
    if (!entry) return `is in the lock, and not in ${file}`
    if (!locked) return `is in ${file}, and not in the lock`
    const own = identityOf(entry, path.dirname(config.path))
    if (own.source !== locked.source)
      return `comes from ${own.source} in ${file}, and from ${locked.source} in the lock`
    if (entry.commit && !locked.at.commit?.startsWith(entry.commit.toLowerCase()))
      return `is pinned in ${file} at another commit than the lock has`
    if (entry.sha256 && locked.at.sha256 !== entry.sha256.toLowerCase())
      return `is pinned in ${file} at another hash than the lock has`
    return own.config === locked.config ? undefined : `has changed in ${file} since it was locked`
  }
  return [...new Set([...listed.keys(), ...lock.keys()])].flatMap((entry) => {
    const cause = causeFor(entry)
    return cause ? { kind: 'config', entry, message: `${entry} ${cause}.` } : []
  })
}

/** `installed` is what the home's records come to. How an item got its bytes does not count. */
export function entryDrifts(entry: string, locked: LockedEntry, installed?: LockedEntry): Drift[] {
  if (locked.cleared) return installed ? [extraEntry(entry)] : []
  if (!installed) return [{ kind: 'missing', entry, message: `${entry} is not installed.` }]
  const drifts: Drift[] = []
  const add = (kind: Drift['kind'], message: string, key?: string): void =>
    void drifts.push({ kind, entry, key, message })

  for (const part of ['at', 'plugin'] as const) {
    const [own, wanted] = [installed, locked].map((one) => idOf(one[part]))
    if (own !== wanted)
      add('other-version', `${entry} is at ${shortId(own)}, and the lock has ${shortId(wanted)}.`)
  }
  if (installed.source !== locked.source || installed.config !== locked.config)
    add('other-version', `${entry} was installed from another entry than the one that is locked.`)
  const isOtherVersion = drifts.length > 0

  const present = Map.groupBy(
    installed.items.filter(({ digest }) => digest),
    ({ kind, from }) => sourceKey({ kind, path: from }),
  )
  for (const { key, name, kind, from, digest } of locked.items.filter((item) => item.digest)) {
    const own = present.get(sourceKey({ kind, path: from }))?.shift()
    if (!own) add('missing', `${key} is not installed.`, key)
    else if (own.name !== name)
      add('renamed', `${own.key} is called ${own.name}, and in the lock ${name}.`, own.key)
    else if (own.key !== key) add('renamed', `${own.key} lies in ${key} in the lock.`, own.key)
    else if (own.digest !== digest && !isOtherVersion)
      add('other-version', `${key} was installed with other content than the lock has.`, key)
  }
  for (const { key } of [...present.values()].flat())
    add('extra', `${key} is not in the lock.`, key)
  return drifts
}

export function extraEntry(entry: string): Drift {
  return { kind: 'extra', entry, message: `${entry} is installed, and not in the lock.` }
}

function shortId(id: string | undefined): string {
  return id ? shortCommit(id) : 'no version'
}
