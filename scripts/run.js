// Every npm script starts here: get a recent Node, then hand over to tasks.ts.
import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { findNode, installNode, NODE_ADVICE } from './setup/node.cjs'

const node = findNode() ?? installNode()
if (!node) {
  console.error(NODE_ADVICE)
  process.exit(1)
}

const tasks = fileURLToPath(new URL('tasks.ts', import.meta.url))
process.env.PATH = [path.dirname(node), process.env.PATH].join(path.delimiter)
const { status } = spawnSync(node, [tasks, ...process.argv.slice(2)], { stdio: 'inherit' })
process.exit(status ?? 1)
