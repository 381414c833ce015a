#!/usr/bin/env node
// CommonJS, like the command's own bundle: the ES module loader would add a tenth to a sync.
const { existsSync } = require('node:fs')
const path = require('node:path')
const { findNode, installNode, NODE_ADVICE } = require('../scripts/setup/node.cjs')

const cli = path.join(__dirname, '../dist/cli/cli.cjs')
const node = findNode() ?? installNode()

if (!node || !existsSync(cli)) {
  console.error(node ? 'Satchel is not built yet. Run: npm run build' : NODE_ADVICE)
  process.exitCode = 1
} else if (node === process.execPath) {
  require('node:module').enableCompileCache()
  require(cli)
} else {
  const child = require('node:child_process').spawn(node, process.argv.slice(1), {
    stdio: 'inherit',
  })
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    // On Windows the console tells the child itself, and a kill would give it no time to clean up.
    process.on(signal, () => process.platform === 'win32' || child.kill(signal))
  }
  child.on('exit', (code, signal) => {
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal)
    process.exit(code ?? 1)
  })
}
