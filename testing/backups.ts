// Two computers, and a backup that goes from one to the other.
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { satchelHere } from './in-process.ts'
import { Sandbox, SATCHEL } from './sandbox.ts'

/** Another user's home. From now on, commands run there. */
export function elsewhere(): Sandbox {
  const other = new Sandbox()
  other.satchel = satchelHere
  return other
}

const NOBODY = '65534'

/** From now on its commands run as `nobody`. False unless this is root, and `nobody` can read the build. */
export function handToNobody(box: Sandbox): boolean {
  const node = ['--reuid', NOBODY, '--regid', NOBODY, '--clear-groups', process.execPath]
  if (spawnSync('setpriv', [...node, '--check', SATCHEL]).status !== 0) return false
  box.satchel = (...args) => {
    // The test and its Hermes write there too.
    spawnSync('chown', ['-R', `${NOBODY}:${NOBODY}`, box.folder])
    return box.run('setpriv', [...node, SATCHEL, ...args])
  }
  return true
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
