// The connection to a real sshd is cut at random points of a sync. Takes SATCHEL_SEED and SATCHEL_RUNS.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect } from 'vitest'
import { skill } from '../../../testing/files.ts'
import { wholeness } from '../../../testing/interruptions.ts'
import { processesWith } from '../../../testing/processes.ts'
import { PATIENTLY, RemoteApp, shareEngine } from '../../../testing/remote.ts'
import type { Sandbox } from '../../../testing/sandbox.ts'
import { SshServer } from '../../../testing/ssh.ts'
import { sync, test } from '../../../testing/test.ts'

const SEED = Number(process.env.SATCHEL_SEED ?? 1)
const RUNS = Number(process.env.SATCHEL_RUNS ?? 2)

const WRITING_MS = 100
const NAMES = Array.from({ length: 40 }, (_, index) => `s${index}`)
const EDITED = 'kit/s0/SKILL.md'
const EDIT = 'A line of my own.'

/** Each updates every skill, drops one and adds one. */
function release(version: number) {
  const text = (name: string) => skill(name, `Release ${version}.\n\nOne.\n\nTwo.\n\nThe end.`)
  return {
    ...Object.fromEntries(NAMES.map((name) => [`skills/${name}/SKILL.md`, text(name)])),
    [`skills/only${version - 1}/SKILL.md`]: null,
    [`skills/only${version}/SKILL.md`]: text(`only${version}`),
  }
}

function after(skills: Record<string, string>, version: number): Record<string, string> {
  const next = (text: string) =>
    text.replaceAll(new RegExp(`(only|Release )${version - 1}\\b`, 'g'), `$1${version}`)
  return Object.fromEntries(Object.entries(skills).map((pair) => pair.map(next)))
}

interface Client extends AsyncDisposable {
  /** Whether it was reported as done. */
  sync(): Promise<boolean>
  untilCutOff?(): Promise<unknown>
}

const CLIENTS: Record<string, (box: Sandbox, address: string) => Promise<Client>> = {
  'the command line': async (box, address) => ({
    async sync() {
      const { code, stderr } = await box.satchel('--hermes-home', address, 'sync')
      if (code !== 0) expect([code, stderr]).toEqual([1, expect.stringMatching(/connection/i)])
      return code === 0
    },
    async [Symbol.asyncDispose]() {},
  }),
  async 'the app'(_, address) {
    const app = new RemoteApp(address)
    await app.until('connected')
    return {
      async sync() {
        await app.until('connected')
        const made = await app.send('plan.make', { request: { type: 'sync' } })
        const result = made.ok
          ? await app.send('plan.apply', { id: made.value.id, accept: [] })
          : made
        if (!result.ok) expect(result.problem.code).toBe('disconnected')
        return result.ok
      },
      untilCutOff: () => app.until('lost'),
      [Symbol.asyncDispose]: () => app[Symbol.asyncDispose](),
    }
  },
}

/** Until the new folders are being built, or at the latest until the sync is over. */
async function untilWriting(box: Sandbox, syncing: Promise<unknown>): Promise<void> {
  const isOver = syncing.then(() => true)
  while (!existsSync(path.join(box.home.satchel, 'staging')))
    if (await Promise.race([isOver, sleep(1, false)])) return
}

test.for(Object.keys(CLIENTS))(
  'a sync by %s that is cut off loses nothing',
  { timeout: 60_000 + RUNS * 30_000 },
  async (name, { box, needs }) => {
    needs('sshd')
    await using server = await SshServer.start(box.user)
    await shareEngine(box, server.address())
    const upstream = box.entry(release(1))
    await sync(box)
    box.edit({ [EDITED]: `${box.read(EDITED)}\n${EDIT}\n`, 'mine/SKILL.md': skill('mine') })
    await using client = await CLIENTS[name](box, server.address())

    let [skills, version, wholeMs] = [box.skills(), 1, 0]
    const publish = () => {
      version += 1
      upstream.commit(release(version))
      return after(skills, version)
    }
    const syncTo = async (wanted: typeof skills) => {
      const start = performance.now()
      expect(await client.sync()).toBe(true)
      wholeMs = performance.now() - start
      expect((skills = box.skills())).toEqual(wanted)
    }
    await syncTo(publish())

    const shares = await fc.sample(fc.noBias(fc.nat(1000)), { seed: SEED, numRuns: RUNS })
    for (const [run, share] of shares.entries()) {
      const wanted = publish()
      const syncing = client.sync()
      // Writing is too brief to be hit by chance, so every other cut falls near it.
      if (run % 2) await untilWriting(box, syncing)
      await sleep((share / 1000) * (run % 2 ? WRITING_MS : wholeMs))
      server.relay.isDown = true
      server.relay.cut()
      const isDone = await syncing
      await client.untilCutOff?.()

      // A lock goes with its process.
      const running = () => processesWith(box.user)
      await expect.poll(running, PATIENTLY).toEqual([])
      expect(isDone ? [wanted] : [skills, wanted]).toContainEqual(box.skills())
      expect(wholeness(box)).toMatchObject({ unfinished: 0, hasStaging: false })

      server.relay.isDown = false
      await syncTo(wanted)
    }
    expect(box.read(EDITED)).toContain(EDIT)
  },
)
