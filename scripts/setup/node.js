// Plain JavaScript, because it has to run on whichever Node is on PATH.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

const prefix = fileURLToPath(new URL('../../.toolchain/node', import.meta.url))
const privateNode = path.join(prefix, process.platform === 'win32' ? 'node.exe' : 'bin/node')

export const NODE_ADVICE =
  `Satchel needs Node 22.18 or later, and this is Node ${process.versions.node}. ` +
  'Install Node 24 from https://nodejs.org and run the command again.'

/**
 * A Node that runs TypeScript directly and can load better-sqlite3, which crashes on Node 20.
 * @returns {string | undefined}
 */
export function findNode() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
  if (major > 22 || (major === 22 && minor >= 18)) return process.execPath
  return existsSync(privateNode) ? privateNode : undefined
}

/**
 * Installs a private Node, if micromamba is on PATH.
 * @returns {string | undefined}
 */
export function installNode() {
  if (spawnSync('micromamba', ['--version']).status !== 0) return undefined
  console.error(
    `[setup] Node ${process.versions.node} is too old: installing Node 24 in .toolchain`,
  )
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '-c', 'conda-forge', 'nodejs=24']
  spawnSync('micromamba', args, { stdio: ['ignore', 2, 2] })
  return findNode()
}
