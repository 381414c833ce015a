// Two computers, and a backup that goes from one to the other.
import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { satchelHere } from './in-process.ts'
import { Sandbox } from './sandbox.ts'

/** Another user's home. From now on, commands run there. */
export function elsewhere(): Sandbox {
  const other = new Sandbox()
  other.satchel = satchelHere
  return other
}

export async function backUp(box: Sandbox) {
  const file = box.path('set-up.satchel')
  const { json, stderr, code } = await box.satchel('backup', 'create', file, '--json')
  if (code !== 0) throw new Error(stderr)
  return { file, saved: json, text: gunzipSync(readFileSync(file)).toString() }
}

/** With what became of each thing beside the plugins that it installs, by kind and name. */
export async function openBackup(box: Sandbox, ...args: string[]) {
  const finished = await box.satchel('backup', 'open', ...args, '--json')
  const brought: { kind: string; name: string; action: string }[] =
    finished.json.backup?.brought ?? []
  const actions = brought.map(({ kind, name, action }) => [`${kind} ${name}`, action])
  return { ...finished, actions: Object.fromEntries(actions) }
}

export async function allow(box: Sandbox, name: string) {
  const [{ key, digest }] = (await box.satchel('review', name, '--json')).json
  return box.satchel('approve', key, '--digest', digest)
}
