// A power cut keeps only what was flushed. So the order of writes and flushes shows what it could cost.
import { existsSync, lstatSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { readFiles } from '../../testing/files.ts'
import { satchelHere } from '../../testing/in-process.ts'
import { MINE, OPERATIONS } from '../../testing/operations.ts'
import { test } from '../../testing/test.ts'
import { interceptWrites, type Write } from '../../testing/write-faults.ts'
import { sha256 } from '../core/base/hash.ts'

/** What a power cut would lose: contents that are not flushed, and names whose folder is not. */
class Unflushed {
  readonly contents = new Set<string>()
  readonly names = new Set<string>()

  note({ call, paths: [first, second], flushes }: Write): void {
    if (call === 'writeFileSync' && !existsSync(first)) this.names.add(first)
    if (call === 'writeFileSync') this.contents.add(first)
    if (call === 'renameSync') this.names.add(second)
    if (!flushes) return
    this.contents.delete(first)
    for (const name of this.names) if (path.dirname(name) === first) this.names.delete(name)
  }

  isDurable(file: string): boolean {
    return existsSync(file) && !this.contents.has(file) && !this.names.has(file)
  }
}

/** The texts that this write destroys: those that it deletes, or renames another file onto. */
function destroyedBy({ call, paths }: Write): string[] {
  const target = /^(rm|unlink|rename)Sync$/.test(call) ? paths.at(-1) : undefined
  if (!target || !existsSync(target)) return []
  return lstatSync(target).isDirectory()
    ? Object.values(readFiles(target))
    : [readFileSync(target, 'latin1')]
}

test.for([
  'sync',
  'revocation',
  'resolution',
  'revert',
  'restore',
  'edit of the config',
  'secret',
  "doctor's fix",
])('%s deletes no sole copy before another is durable', async (kind, { box }) => {
  const unflushed = new Unflushed()
  const journal = path.join(box.home.satchel, 'journal.jsonl')
  const [early, safe]: [string[], string[]] = [[], []]
  let isWatching = false
  using _ = interceptWrites((write) => {
    for (const text of isWatching ? destroyedBy(write).filter((one) => one.includes(MINE)) : []) {
      const copy = path.join(box.home.satchel, 'objects', sha256(text))
      const isSafe = unflushed.isDurable(copy) && unflushed.isDurable(journal)
      ;(isSafe ? safe : early).push(text)
    }
    // A carried file has no copy, so its new name has to be durable before its old folder goes.
    if (write.call === 'rmSync' && write.paths[0].includes('staging'))
      early.push(...[...unflushed.names].filter((name) => /kit[/\\].*\.env$/.test(name)))
    unflushed.note(write)
  })
  const args = await OPERATIONS[kind](box)
  // A look stores the edits without a flush, and that must not pass for a durable copy.
  await satchelHere('status')
  for (const name of unflushed.names) if (name.endsWith('.env')) unflushed.names.delete(name)
  early.length = 0
  isWatching = true
  expect((await satchelHere(...args)).code).toBe(0)
  expect(early).toEqual([])
  expect(safe.length).toBeGreaterThan(0)
})
