// Random lives of a home, checked against a model that only remembers what the user wrote.
import { existsSync, readFileSync, renameSync } from 'node:fs'
import path from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { longSkill, readFiles, writeFiles } from '../../../testing/files.ts'
import { Sandbox } from '../../../testing/sandbox.ts'
import { forceReversal, perform, resolve, states, sync } from '../../../testing/test.ts'
import { SatchelError } from '../base/errors.ts'
import { sha256 } from '../base/hash.ts'
import { listHistory, readOperation } from './operations.ts'

const NAMES = ['a', 'b', 'c']
const name = fc.constantFrom(...NAMES)
const change = fc.record({
  name,
  file: fc.constantFrom('SKILL.md', 'SKILL.md', 'references/r.md', 'data.bin'),
  how: fc.constantFrom('first', 'first', 'middle', 'append', 'delete'),
})
const step = fc.oneof(
  { weight: 5, arbitrary: fc.record({ type: fc.constant('upstream'), change }) },
  { weight: 5, arbitrary: fc.record({ type: fc.constant('edit'), change }) },
  { weight: 6, arbitrary: fc.record({ type: fc.constant('sync'), undo: fc.boolean() }) },
  {
    weight: 5,
    arbitrary: fc.record({
      type: fc.constant('resolve'),
      side: fc.constantFrom('mine', 'theirs'),
      undo: fc.boolean(),
    }),
  },
  { weight: 1, arbitrary: fc.record({ type: fc.constant('remove'), undo: fc.boolean() }) },
  {
    weight: 2,
    arbitrary: fc.record({ type: fc.constant('undo'), entry: fc.nat(), undo: fc.boolean() }),
  },
  { weight: 1, arbitrary: fc.record({ type: fc.constantFrom('drop', 'move'), name }) },
  {
    weight: 3,
    arbitrary: fc.record({
      type: fc.constant('carry'),
      name,
      file: fc.constantFrom('.env.', 'node_modules/', 'references/._', '__pycache__/', '.git/'),
      isUpstreams: fc.boolean(),
    }),
  },
)
type Step = typeof step extends fc.Arbitrary<infer T> ? T : never

class Life {
  readonly box = new Sandbox()
  readonly source = this.box.path('source/skills')
  /** Every file content with the user's words in it that Satchel has had before it. */
  readonly written = new Set<string>()
  /** The texts of the user's carried files. */
  readonly carried: string[] = []
  readonly tally: Record<string, number>
  #serial = 0

  constructor(tally: Record<string, number>) {
    this.tally = tally
    writeFiles(
      this.source,
      Object.fromEntries(NAMES.map((one) => [`${one}/SKILL.md`, longSkill(one)])),
    )
  }

  async take(next: Step): Promise<void> {
    const { box, source } = this
    if (next.type === 'upstream') return this.#change(source, 'theirs', next.change)
    if (next.type === 'edit')
      return this.#change(path.join(box.home.skills, 'kit'), 'mine', next.change)
    if (next.type === 'carry') return this.#carry(next)
    if (!('undo' in next)) {
      const folder = path.join(source, next.name)
      if (next.type === 'drop') writeFiles(source, { [next.name]: null })
      else if (existsSync(folder) && !existsSync(`${folder}2`)) renameSync(folder, `${folder}2`)
      return
    }

    if (next.type === 'sync') box.configure({ name: 'kit', path: path.dirname(source) })
    const before = this.#bytes()
    for (const text of Object.values(box.skills()))
      if (text.includes('mine-')) this.written.add(text)
    const operation = await this.#operate(next)
    expect(Object.values(box.skills()).join('')).not.toMatch(/^(<{7}|={7}|>{7})|left-out/m)
    if (!next.undo || !listHistory(box.home).some(({ id }) => id === operation)) return
    await forceReversal(box, { type: 'undo' })
    expect(this.#bytes()).toEqual(before)
    this.#count('undone')
  }

  /** Each is live, or is brought back here to prove that it can be. */
  async checkNothingIsLost(): Promise<void> {
    const { box } = this
    const everything = Object.entries(readFiles(box.home.root))
    for (const text of this.carried) {
      const places = everything.filter(([, own]) => own === text).map(([file]) => file)
      expect(places).toEqual([expect.stringMatching(/^(skills|satchel\/set-aside)\//)])
      this.#count(places[0].startsWith('skills') ? 'carried' : 'set aside')
    }
    await states(box)
    const versions = listHistory(box.home).flatMap(({ id }) =>
      readOperation(box.home, id).skills.flatMap(({ key, files }) =>
        files.flatMap((file) =>
          (['before', 'after'] as const).map((side) => ({ id, key, side, hash: file[side] })),
        ),
      ),
    )
    for (const text of this.written) {
      if (Object.values(box.skills()).includes(text)) continue
      const version = versions.find(({ hash }) => hash === sha256(Buffer.from(text, 'latin1')))
      if (!version) throw new Error(`Lost: ${text}`)
      await forceReversal(box, { type: 'restore', ...version })
      expect(Object.values(box.skills())).toContain(text)
      this.#count('restored')
    }
  }

  async #operate(next: Step & { undo: boolean }): Promise<number | null | undefined> {
    const { box } = this
    const words = () =>
      new Set(
        Object.values(box.skills())
          .join('\n')
          .match(/mine-\d+/g),
      )
    const mine = words()
    if (next.type === 'undo') {
      await states(box)
      const entries = listHistory(box.home)
      const id = entries[next.entry % entries.length]?.id
      const undone = await forceReversal(box, { type: 'undo', id }).catch((error: unknown) => {
        if (!(
          error instanceof SatchelError &&
          ['not-found', 'in-the-way', 'bad-input'].includes(error.code)
        ))
          throw error
      })
      return undone?.outcome?.operation
    }
    if (next.type === 'resolve') {
      const [key] =
        Object.entries(await states(box)).find(([, state]) => state === 'conflict') ?? []
      if (!key) return undefined
      const { operation } = await resolve(box, key, next.side)
      if (next.side === 'mine') expect(words()).toEqual(mine)
      expect((await states(box))[key]).not.toBe('conflict')
      this.#count('resolved')
      return operation
    }

    const done = await perform(
      box,
      next.type === 'sync' ? { type: 'sync' } : { type: 'remove', name: 'kit' },
      { yes: true },
    )
    expect([...done.problems, ...done.missed]).toEqual([])
    for (const { action } of done.items) this.#count(action)
    // Only a yes to replacing an unmanaged folder may take the user's words off the disk.
    if (!done.items.some(({ action }) => action === 'replace')) expect(words()).toEqual(mine)
    if (next.type === 'sync') {
      const after = this.#bytes()
      expect((await sync(box, { yes: true })).operation).toBeNull()
      expect(this.#bytes()).toEqual(after)
    }
    return done.operation
  }

  #change(
    root: string,
    author: string,
    { name: skill, file, how }: { name: string; file: string; how: string },
  ): void {
    const folder = [skill, `${skill}2`]
      .map((one) => path.join(root, one))
      .find((one) => existsSync(one))
    const target = path.join(folder ?? path.join(root, skill), file)
    const word = `${author}-${(this.#serial += 1)}`
    const old = existsSync(target) ? readFileSync(target, 'utf8') : longSkill(skill)
    const lines = old
      .split('\n')
      .toSpliced({ first: 5, middle: 13 }[how] ?? -1, how === 'append' ? 0 : 1, word)
    const text = file === 'data.bin' ? `\0${word}` : lines.join('\n')
    writeFiles(path.dirname(target), {
      [path.basename(target)]: how === 'delete' && file !== 'SKILL.md' ? null : text,
    })
  }

  #carry({ name: skill, file, isUpstreams }: Step & { type: 'carry' }): void {
    const root = isUpstreams ? this.source : path.join(this.box.home.skills, 'kit')
    const folder = [skill, `${skill}2`]
      .map((one) => path.join(root, one))
      .find((one) => existsSync(one))
    if (!folder) return
    const text = `${isUpstreams ? 'left-out' : 'carried'}-${(this.#serial += 1)}`
    writeFiles(folder, { [file + this.#serial]: text })
    if (!isUpstreams) this.carried.push(text)
  }

  #bytes() {
    return { ...this.box.skills(), config: readFiles(this.box.home.root)['plugin-sync.yaml'] }
  }

  #count(event: string): void {
    this.tally[event] = (this.tally[event] ?? 0) + 1
  }
}

test(
  'nothing is lost, a second sync changes nothing, and undo gives back the exact bytes',
  { timeout: 3_600_000 },
  async () => {
    const tally: Record<string, number> = {}
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 35 }), async (steps) => {
        const life = new Life(tally)
        using _ = life.box
        for (const next of [{ type: 'sync', undo: false } as const, ...steps]) await life.take(next)
        await life.checkNothingIsLost()
      }),
      {
        seed: Number(process.env.SATCHEL_SEED ?? 1),
        numRuns: Number(process.env.SATCHEL_RUNS ?? 40),
      },
    )
    // The runs have to reach the cases that they are meant to test.
    const events = ['merge', 'conflict', 'remove', 'resolved', 'undone', 'restored', 'carried']
    expect(events.filter((event) => (tally[event] ?? 0) < 5)).toEqual([])
  },
)
