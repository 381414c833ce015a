import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import path from 'node:path'
import { realLocation, toSlashes } from '../paths.ts'
import { isLitter } from '../store/tree.ts'
import { SourceTree, type TreeNode } from './source-tree.ts'

/** A local folder as a source. Each subfolder is listed once, when it is first needed. */
export function folderTree(root: string): SourceTree {
  const listed = new Map<string, Map<string, TreeNode>>()
  return new SourceTree((folder) => {
    const nodes = listed.get(folder) ?? listFolder(path.join(root, folder))
    listed.set(folder, nodes)
    return nodes
  })
}

function listFolder(folder: string): Map<string, TreeNode> {
  const nodes = new Map<string, TreeNode>()
  for (const name of readdirSync(folder)) {
    const node = name === '.git' || isLitter(name) ? undefined : nodeAt(path.join(folder, name))
    if (node) nodes.set(name, node)
  }
  return nodes
}

function nodeAt(file: string): TreeNode | undefined {
  const stats = lstatSync(file, { throwIfNoEntry: false })
  if (stats?.isDirectory()) return { type: 'folder' }
  if (stats?.isSymbolicLink()) {
    // An absolute link may well point into the same folder.
    const target = readlinkSync(file)
    const relative = path.isAbsolute(target)
      ? path.relative(path.dirname(file), realLocation(target))
      : target
    return { type: 'link', target: toSlashes(relative) }
  }
  if (!stats?.isFile()) return undefined
  return {
    type: 'file',
    size: stats.size,
    executable: (stats.mode & 0o100) !== 0,
    read: async () => readFileSync(file),
  }
}
