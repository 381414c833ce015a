// The app's client for a remote home, without a window.
import { randomUUID } from 'node:crypto'
import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { afterAll, vi } from 'vitest'
import { parseAddress } from '../electron/core/remote/address.ts'
import { lookAt, provideEngine, type Sighting } from '../electron/core/remote/far-engine.ts'
import { EngineClient } from '../electron/main/engine-client.ts'
import { RemoteConnection } from '../electron/main/remote-connection.ts'
import { ROOT } from '../scripts/setup/paths.ts'
import type { AppEvent, EngineChannel, Input, Output } from '../shared/ipc.ts'
import type { Result } from '../shared/problem.ts'
import type { Connection } from '../shared/remote.ts'
import { writeFiles } from './files.ts'
import type { Sandbox } from './sandbox.ts'

export const PATIENTLY = { timeout: 60_000, interval: 20 }

export function look(address: string, appRoot = ROOT): Promise<Sighting> {
  return lookAt(parseAddress(address), appRoot)
}

/** As after the user's yes. */
export async function provide(address: string, appRoot = ROOT): Promise<Sighting> {
  return provideEngine(await look(address, appRoot))
}

const shared = mkdtempSync(path.join(tmpdir(), 'satchel-engine-'))
afterAll(() => rmSync(shared, { recursive: true, force: true }))

/** The tests of a file share one copy, and what Node has compiled of it. Without an address, the test is to make it. */
export async function shareEngine(box: Sandbox, address?: string): Promise<void> {
  writeFiles(box.user, { '.local/share/satchel': { link: shared } })
  const starter = path.join(shared, 'satchel.cjs')
  if (!address) rmSync(starter, { force: true })
  else if (!existsSync(starter)) await provide(address)
}

export class RemoteApp implements AsyncDisposable {
  readonly events: AppEvent[] = []
  readonly client: EngineClient
  connection!: RemoteConnection

  constructor(address: string, appRoot = ROOT) {
    this.client = new EngineClient(
      (listener) =>
        (this.connection = new RemoteConnection(
          parseAddress(address),
          (there, task) => lookAt(there, appRoot, task),
          listener,
        )),
      (event) => this.events.push(event),
    )
    this.connection.connect()
  }

  async send<C extends EngineChannel>(
    channel: C,
    input: Input<C>,
    task: string = randomUUID(),
  ): Promise<Result<Output<C>>> {
    return JSON.parse((await this.client.call(task, channel, input)) ?? 'null')
  }

  /** Throws unless it succeeds. */
  async call<C extends EngineChannel>(channel: C, input: Input<C>): Promise<Output<C>> {
    const result = await this.send(channel, input)
    if (result.ok) return result.value
    throw new Error(result.problem.message)
  }

  until(state: Connection['state']): Promise<Connection> {
    return vi.waitUntil(
      () => this.connection.state.state === state && this.connection.state,
      PATIENTLY,
    )
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.client.stop()
  }
}
