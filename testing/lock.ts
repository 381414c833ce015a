import path from 'node:path'
import { expect } from 'vitest'
import { homeAt } from '../electron/core/hermes/home.ts'
import { readFiles, skill, writeFiles, type Files } from './files.ts'
import type { Repository } from './repository.ts'
import type { Finished, Sandbox } from './sandbox.ts'

export const [LOCK, ALLOW] = ['plugin-sync.lock', '--allow-community']
export const FROZEN = ['sync', '--frozen']
export const at = (name: string, body?: string): Files => ({
  [`skills/${name}/SKILL.md`]: skill(name, body),
})

export async function locked(box: Sandbox, files: Files, fields?: object): Promise<Repository> {
  const upstream = box.entry(files, fields)
  await box.satchel('sync', ALLOW)
  await box.satchel('lock')
  return upstream
}

export async function expectRepeatable(box: Sandbox, name?: string): Promise<SecondHome> {
  const second = new SecondHome(box, name)
  const { code, stderr } = await second.satchel(...FROZEN, ALLOW)
  expect(code, stderr).toBe(0)
  expect([second.skills(), await second.drift()]).toEqual([box.skills(), []])
  return second
}

/** Another home in the sandbox, which shares only the list of sources and the lock with the first. */
export class SecondHome {
  readonly home
  readonly #box: Sandbox

  constructor(box: Sandbox, name = 'second home') {
    this.#box = box
    this.home = homeAt(box.path(name))
    this.pull()
  }

  pull(): void {
    const names = ['plugin-sync.yaml', 'plugin-sync.lock']
    const files = names.map((name) => [name, this.#box.homeFile(name)])
    writeFiles(this.home.root, Object.fromEntries(files))
  }

  satchel(...args: string[]): Promise<Finished> {
    return this.#box.satchel('--hermes-home', this.home.root, ...args)
  }

  get lock(): string {
    return readFiles(this.home.root)['plugin-sync.lock']
  }

  /** As `Sandbox.skills`, with the first home's path in place of its own. */
  skills(): Record<string, string> {
    const { '.plugin_sync_manifest.json': _, ...files } = readFiles(this.home.skills)
    const [own, first] = [this.home, this.#box.home].map(({ root }) => root + path.sep)
    return Object.fromEntries(
      Object.entries(files).map(([file, text]) => [file, text.replaceAll(own, first)]),
    )
  }

  /** The kind of each cause for which `check` fails. */
  async drift(): Promise<string[]> {
    const { code, json } = await this.satchel('check', '--json')
    const kinds = json.causes.map(({ kind }: { kind: string }) => kind)
    if (code !== (kinds.length > 0 ? 1 : 0)) throw new Error(`check exited with ${code}`)
    return kinds
  }
}
