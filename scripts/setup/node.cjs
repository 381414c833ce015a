// Plain JavaScript, because it has to run on whichever Node is on PATH.
const { existsSync } = require('node:fs')
const path = require('node:path')

const prefix = path.join(__dirname, '../../.toolchain/node')
const privateNode = path.join(prefix, process.platform === 'win32' ? 'node.exe' : 'bin/node')

const NODE_ADVICE =
  `Satchel needs Node 22.18 or later, and this is Node ${process.versions.node}. ` +
  'Install Node 24 from https://nodejs.org and run the command again.'

/**
 * A Node that runs TypeScript directly and can load better-sqlite3, which crashes on Node 20.
 * @returns {string | undefined}
 */
function findNode() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
  if (major > 22 || (major === 22 && minor >= 18)) return process.execPath
  return existsSync(privateNode) ? privateNode : undefined
}

/**
 * Installs a private Node, if micromamba is on PATH.
 * @returns {string | undefined}
 */
function installNode() {
  // Loaded late, since every command passes through this file.
  const { spawnSync } = require('node:child_process')
  if (spawnSync('micromamba', ['--version']).status !== 0) return undefined
  console.error(
    `[setup] Node ${process.versions.node} is too old: installing Node 24 in .toolchain`,
  )
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '-c', 'conda-forge', 'nodejs=24']
  spawnSync('micromamba', args, { stdio: ['ignore', 2, 2] })
  return findNode()
}

module.exports = { findNode, installNode, NODE_ADVICE }
