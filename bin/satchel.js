#!/usr/bin/env node
import { existsSync } from 'node:fs'
import module from 'node:module'
import { findNode, NODE_ADVICE } from '../scripts/setup/node.js'

const cli = new URL('../dist/node/cli.js', import.meta.url)
const node = findNode()

if (!node || !existsSync(cli)) {
  console.error(node ? 'Satchel is not built yet. Run: npm run build' : NODE_ADVICE)
  process.exitCode = 1
} else if (node === process.execPath) {
  module.enableCompileCache()
  await import(cli.href)
} else {
  const { spawn } = await import('node:child_process')
  const child = spawn(node, process.argv.slice(1), { stdio: 'inherit' })
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM'])) {
    process.on(signal, () => child.kill(signal))
  }
  child.on('exit', (code) => process.exit(code ?? 1))
}
