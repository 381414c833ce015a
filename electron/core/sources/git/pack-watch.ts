import { readdirSync } from 'node:fs'
import path from 'node:path'
import { attempt } from '../../base/errors.ts'
import { statsAt } from '../../base/paths.ts'
import { removeLeftovers } from './leftovers.ts'
import type { TransferOptions } from './transfer.ts'

const WATCH_MS = 10

/**
 * No server says how large a download will be, so it is watched as it arrives. False if it outgrew
 * `room`, in which case nothing of it is left.
 */
export async function downloadWithin(
  repository: string,
  room: () => number,
  options: TransferOptions,
  download: (options: TransferOptions) => Promise<unknown>,
): Promise<boolean> {
  const overflow = new AbortController()
  const signal = AbortSignal.any([overflow.signal, ...(options.signal ? [options.signal] : [])])
  const watch = setInterval(() => arrivingBytes(repository) > room() && overflow.abort(), WATCH_MS)
  try {
    await download({ ...options, signal })
    return true
  } catch (error) {
    options.signal?.throwIfAborted()
    if (!overflow.signal.aborted) throw error
    removeLeftovers(repository)
    return false
  } finally {
    clearInterval(watch)
  }
}

function arrivingBytes(repository: string): number {
  const packs = path.join(repository, 'objects', 'pack')
  return (attempt(() => readdirSync(packs)) ?? [])
    .filter((name) => name.startsWith('tmp_pack_'))
    .reduce((sum, name) => sum + (attempt(() => statsAt(path.join(packs, name)))?.size ?? 0), 0)
}
