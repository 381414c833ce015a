// Every kind of operation, with a fault at each of its writes.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { describe, expect } from 'vitest'
import { readFiles } from '../../testing/files.ts'
import { satchelHere } from '../../testing/in-process.ts'
import { OPERATIONS, saveUserFolder } from '../../testing/operations.ts'
import type { Finished, Sandbox } from '../../testing/sandbox.ts'
import { test } from '../../testing/test.ts'
import { interceptWrites, type Write } from '../../testing/write-faults.ts'
import { readState } from '../core/store/state.ts'

/** Given the write that it starts at, says which writes fail. */
type Fault = (at: number) => (write: Write) => void

const FAULTS: Record<string, Fault> = {
  'one write fails': (at) => (write) => write.step === at && write.fail('EIO'),
  'two fail in a row': (at) => (write) => [at, at + 1].includes(write.step) && write.fail('EIO'),
  'one write fails, and then a rename': (at) => {
    let left = 1
    return ({ step, call, fail }) =>
      (step === at || (step > at && call === 'renameSync' && (left -= 1) === 0)) && fail('EIO')
  },
  'one path stays locked': (at) => {
    let locked: string | undefined
    return ({ step, paths, fail }) => {
      if (step === at) locked = paths.at(-1)
      if (paths.includes(locked ?? '')) fail('EPERM')
    }
  },
  'no rename works any more': (at) => (write) =>
    write.step >= at && write.call === 'renameSync' && write.fail('EPERM'),
  'the disk is full': (at) => (write) =>
    write.step >= at && write.needsSpace && write.fail('ENOSPC'),
  'the process dies': (at) => (write) => write.step >= at && write.fail('EIO'),
}

/** The first and the last fault start at every write. The others take turns, unless all are asked for. */
const TURNS = process.env.SATCHEL_ALL_FAULTS ? 1 : 6

function startsAt(fault: number, { step }: Write): boolean {
  return fault === Object.keys(FAULTS).length - 1 || (step + fault) % TURNS === 0
}

/** A report may leave the disk in between only if it says so. */
const ADMITS_DELAY = /finishes it at its next run|tries again at each run|out of \.env again/

/** All that a user or a harness can see, by skill. What belongs to no skill is under ''. */
function viewOf(box: Sandbox): Record<string, Record<string, unknown>> {
  const view: Record<string, Record<string, unknown>> = { '': {} }
  const put = (key: string, name: string, value: unknown) => ((view[key] ??= {})[name] = value)
  for (const [file, text] of Object.entries(readFiles(box.user))) {
    if (/^\.hermes\/(satchel\/|skills\/\.plugin_sync)|\.satchel-partial$/.test(file)) continue
    const [, key = '', inside = file] =
      /\/skills\/((?:kit\/|more\/|\.old\/)?[^/]+)\/?(.*)/.exec(file) ?? []
    put(key && file.startsWith('out/') ? `out/${key}` : key, inside, text)
  }
  const { items, marks } = readState(box.home)
  for (const { key, base, pending } of items.values()) put(key, '(record)', [base, pending?.base])
  for (const mark of marks.values())
    if (mark.type !== 'dismissal')
      put(mark.key ?? '', mark.id, mark.type === 'held' ? mark.state : mark.isAllowed)
  return view
}

/** Wherever they are: live, or set aside. */
function keysIn(box: Sandbox): string[] {
  return Object.entries(readFiles(box.home.root))
    .filter(([file]) => /^(skills|satchel\/set-aside)\/.*\.env$/.test(file))
    .map(([, text]) => text)
    .toSorted()
}

async function run(args: string[], beforeWrite: (write: Write) => unknown): Promise<Finished> {
  using _ = interceptWrites(beforeWrite)
  const end = args.includes('--') ? args.indexOf('--') : args.length
  return await satchelHere(...args.toSpliced(end, 0, '--json'))
}

async function prepare(box: Sandbox, kind: string) {
  const args = await OPERATIONS[kind](box)
  await satchelHere('status')
  const reset = saveUserFolder(box)
  const [before, keys, writes] = [viewOf(box), keysIn(box), [] as Write[]]
  expect((await run(args, (write) => writes.push(write))).code).toBe(0)
  const after = viewOf(box)
  expect(after).not.toEqual(before)
  return { args, reset, before, after, keys, writes }
}

/** The view that a report stands for. Only a sync's skills can fail alone. */
function reported(
  { code, json }: Finished,
  { before, after }: Awaited<ReturnType<typeof prepare>>,
) {
  if (code === 0) return after
  if (!json.outcome) return before
  const failed = new Set<string>([
    ...json.outcome.missed.map(({ key }: { key: string }) => key),
    ...(json.entries ?? []).flatMap(({ items }: { items: { key: string; action: string }[] }) =>
      items.filter(({ action }) => action === 'fail').map(({ key }) => key),
    ),
  ])
  const keys = Object.keys({ ...before, ...after })
  return Object.fromEntries(
    keys.map((key) => [key, (failed.has(key) ? before : after)[key]]).filter(([, one]) => one),
  )
}

describe.for(Object.keys(OPERATIONS))('%s', (kind) => {
  test(
    'is whole and truly reported, whichever writes fail',
    { timeout: 600_000 },
    async ({ box }) => {
      const prepared = await prepare(box, kind)
      const { args, reset, before, after, keys, writes } = prepared
      // Until the journal has it, any failure just stops it, so one kind of fault is enough there.
      const begun = writes.findIndex(({ paths }) => paths[0].endsWith('journal.jsonl'))
      let failures = 0
      for (const [index, [name, faultAt]] of Object.entries(FAULTS).entries()) {
        const starts =
          index === 0 ? writes : writes.slice(begun).filter((one) => startsAt(index, one))
        for (const { step, call, paths } of starts) {
          const where = `${name} at ${step}, ${call} ${paths.join(' ')}`
          const fault = faultAt(step)
          reset()
          const report = await run(args, fault)
          const said = `${where}\n${report.stderr}`
          expect(report.stderr, where).not.toContain('Unexpected error')
          if (report.code !== 0) failures += 1
          const isPartial =
            report.json.outcome?.operation && report.code !== 0 && !report.json.entries
          if (!ADMITS_DELAY.test(report.stderr) && !isPartial)
            expect(viewOf(box), said).toEqual(reported(report, prepared))

          const lasts =
            name === 'one path stays locked' && !/journal|objects|satchel$/.test(paths.join())
          using _ = interceptWrites((write) => lasts && fault({ ...write, step: 0 }))
          expect((await satchelHere('status')).code, said).toBe(0)
          const unrelated = await satchelHere('trust', 'add', 'someone')
          expect(unrelated.code, `${said}${unrelated.stderr}`).toBe(0)
          _[Symbol.dispose]()

          await satchelHere('history')
          const view = viewOf(box)
          for (const key of Object.keys({ ...before, ...after, ...view }).filter(Boolean))
            expect([before[key], after[key]], `${key}: ${said}`).toContainEqual(view[key])
          if (kind === 'sync')
            expect(
              ['kit/moved', 'kit/renamed'].filter((key) => view[key]?.['SKILL.md']),
              said,
            ).toHaveLength(1)
          expect(keysIn(box), said).toEqual(keys)
          // A partial file that is itself locked has to wait for a later write.
          const unlocked = Object.keys(box.skills()).filter(
            (file) => !(lasts && report.stderr.includes(path.join(box.home.skills, file))),
          )
          expect(unlocked.join(), said).not.toContain('.satchel-partial')
          expect(existsSync(path.join(box.home.satchel, 'staging')), said).toBe(false)
          if (!isDeepStrictEqual(view, after) && !isDeepStrictEqual(view, before)) {
            await satchelHere(...args)
            expect(viewOf(box), `again: ${said}`).toEqual(after)
          }
        }
      }
      expect(failures).toBeGreaterThan(2)
    },
  )

  test('outlasts a virus scanner that holds each file for a moment', async ({ box }) => {
    const { args, reset, after } = await prepare(box, kind)
    reset()
    let renames = 0
    const report = await run(
      args,
      ({ call, fail }) => call === 'renameSync' && (renames += 1) % 4 > 0 && fail('EPERM'),
    )
    expect([report.code, viewOf(box)]).toEqual([0, after])
  })
})
