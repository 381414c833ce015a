// Random lives of a locked home. Whatever they come to, another home can be made the same.
import { cpSync, renameSync } from 'node:fs'
import path from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { agent, pluginManifest, skill, writeFiles, type Files } from '../../../testing/files.ts'
import { satchelHere } from '../../../testing/in-process.ts'
import { SecondHome } from '../../../testing/lock.ts'
import type { Repository } from '../../../testing/repository.ts'
import { Sandbox } from '../../../testing/sandbox.ts'
import { perform } from '../../../testing/test.ts'
import { readState } from '../store/state.ts'

const PLUGINS = ['one', 'two', 'three']
const plugin = fc.constantFrom(...PLUGINS)
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ type: fc.constant('add'), plugin }) },
  { weight: 3, arbitrary: fc.record({ type: fc.constant('update'), plugin }) },
  { weight: 2, arbitrary: fc.record({ type: fc.constant('remove'), plugin }) },
  {
    weight: 6,
    arbitrary: fc.record({
      type: fc.constantFrom('rename', 'rename', 'move', 'delete', 'revoke', 'undo'),
      pick: fc.nat(),
    }),
  },
)
type Step = typeof step extends fc.Arbitrary<infer T> ? T : never

/** Each has the others' names, mentions its neighbour, and has a file that is named like a skill. */
function contentOf(name: string, version: number): Files {
  const neighbour = PLUGINS[(PLUGINS.indexOf(name) + 1) % PLUGINS.length]
  return {
    ...pluginManifest({ name }),
    'commands/code-review.md': `---\ndescription: Reviews for ${name}.\n---\n\nVersion ${version}.\n`,
    'skills/plan/SKILL.md': skill(
      'plan',
      `Run /code-review, and then /${neighbour}:code-review.\n`,
    ),
    'skills/plan/run.py': 'open("${CLAUDE_PLUGIN_ROOT}/skills/plan/data")\n',
    [`skills/${name}-only/SKILL.md`]: skill(`${name}-only`, `Run /${neighbour}:new-0 first.\n`),
    [`skills/${name}-only/${neighbour}-only.md`]: 'Notes.\n',
    [`skills/new-${version}/SKILL.md`]: skill(`new-${version}`),
    [`skills/new-${version - 1}`]: null,
    'agents/helper.md': agent('helper'),
  }
}

class Life {
  readonly box = new Sandbox()
  readonly #upstreams = new Map<string, Repository>()
  readonly #tally: Record<string, number>
  #serial = 0

  constructor(tally: Record<string, number>) {
    this.#tally = tally
    this.box.satchel = satchelHere
  }

  get keys(): string[] {
    return [...readState(this.box.home).items.keys()].toSorted()
  }

  async take(next: Step): Promise<void> {
    const { revision } = readState(this.box.home)
    await ('plugin' in next ? this.#changePlugin(next) : this.#changeSkill(next))
    if (readState(this.box.home).revision !== revision)
      this.#tally[next.type] = (this.#tally[next.type] ?? 0) + 1
  }

  moveOn(name: string): void {
    this.#upstreams.get(name)?.commit({ skills: null, ...contentOf(name, (this.#serial += 1)) })
  }

  async #changePlugin({ type, plugin: name }: Step & { plugin: string }): Promise<void> {
    const { box } = this
    const upstream = this.#upstreams.get(name) ?? box.upstream(contentOf(name, 0), name)
    this.#upstreams.set(name, upstream)
    if (!readState(box.home).entries.has(name)) {
      if (type === 'add') await box.satchel('add', upstream.url, '--allow-community')
    } else if (type === 'remove' && this.#serial % 2 === 0)
      await box.satchel('clear', name, '--yes')
    else if (type === 'remove') await perform(box, { type: 'remove', name })
    else if (type === 'update') {
      this.moveOn(name)
      await box.satchel('sync', name, '--allow-community', '--yes')
    }
  }

  async #changeSkill({ type, pick }: Step & { pick: number }): Promise<void> {
    const { box, keys } = this
    const [key, word] = [keys[pick % keys.length], `mine-${(this.#serial += 1)}`]
    if (!key) return
    if (type === 'rename') await box.satchel('rename', key, word)
    else if (type === 'move') await box.satchel('move', key, '--to', word)
    else if (type === 'delete') await box.satchel('delete', key, '--yes')
    else if (type === 'revoke') await box.satchel('revoke', key)
    else if (this.box.homeFile('plugin-sync.yaml').split('- name').length > 2)
      await box.satchel('undo')
  }
}

/** Each is done to a home that passes the check, and gives what takes it back. */
async function expectEachDrift(second: SecondHome, key: string): Promise<void> {
  const { skills, root } = second.home
  const [folder, aside] = [path.join(skills, key), path.join(root, 'aside')]
  const [entry] = readState(second.home).entries.keys()
  const lock = second.lock
  const expectDrift = async (kind: string): Promise<void> =>
    expect(await second.drift()).toContain(kind)

  writeFiles(folder, { 'added.txt': 'Mine.\n' })
  await expectDrift('altered')
  writeFiles(folder, { 'added.txt': null })
  cpSync(folder, path.join(skills, 'copy'), { recursive: true })
  await expectDrift('doubled')
  renameSync(folder, aside)
  await expectDrift('renamed')
  writeFiles(skills, { copy: null })
  await expectDrift('deleted')
  renameSync(aside, folder)
  writeFiles(skills, { [`${entry}/stray/SKILL.md`]: skill('stray') })
  await expectDrift('extra')
  writeFiles(skills, { [`${entry}/stray`]: null, 'own/SKILL.md': Buffer.from([0xff, 0xc3, 0x28]) })
  await expectDrift('unloadable')
  writeFiles(skills, { own: null })
  writeFiles(root, {
    'plugin-sync.lock': lock.replace(/"commit":"\w+"/, `"commit":"${'1'.repeat(40)}"`),
  })
  await expectDrift('other-version')
  writeFiles(root, { 'plugin-sync.lock': lock, 'plugin-sync.yaml': '[]\n' })
  await expectDrift('config')
}

test(
  'a frozen sync gives the same names and bytes, and check fails on each kind of drift',
  { timeout: 3_600_000 },
  async () => {
    const tally: Record<string, number> = {}
    const order = fc.shuffledSubarray(PLUGINS, { minLength: 2 })
    await fc.assert(
      fc.asyncProperty(
        order,
        fc.array(step, { minLength: 7, maxLength: 10 }),
        async (first, steps) => {
          const life = new Life(tally)
          using box = life.box
          await box.satchel('lock')
          for (const name of first) await life.take({ type: 'add', plugin: name })
          const follower = new SecondHome(box, 'follower')
          await follower.satchel('sync', '--frozen', '--allow-community')
          for (const next of steps) await life.take(next)
          for (const name of PLUGINS) life.moveOn(name)

          expect((await box.satchel('lock', '--json')).json.isChanged).toBe(false)
          const empty = new SecondHome(box, 'empty')
          follower.pull()
          for (const other of [empty, follower]) {
            const { code, stderr } = await other.satchel('sync', '--frozen', '--allow-community')
            expect(code, stderr).toBe(0)
            expect(other.skills()).toEqual(box.skills())
            expect([await other.drift(), other.lock]).toEqual([
              [],
              box.homeFile('plugin-sync.lock'),
            ])
          }
          const [key] = life.keys
          if (key) await expectEachDrift(empty, key)
        },
      ),
      {
        seed: Number(process.env.SATCHEL_SEED ?? 1),
        numRuns: Number(process.env.SATCHEL_RUNS ?? 4),
        endOnFailure: true,
      },
    )
    // The usual runs have to reach the cases that they are meant to test.
    if (process.env.SATCHEL_SEED) return
    const events = ['add', 'update', 'remove', 'rename', 'move', 'delete', 'revoke', 'undo']
    expect(events.filter((event) => !tally[event])).toEqual([])
  },
)
