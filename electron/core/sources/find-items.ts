// Finds items by their look, where no manifest says what they are.
import { LIMITS } from '../base/limits.ts'
import { below, isWithin, joinPath, nameOf, parentOf, stemOf } from '../base/paths.ts'
import { SKILL_FILE, SKIPPED_FOLDERS } from '../hermes/rules.ts'
import type { Snapshot } from './fetcher.ts'
import {
  fileItem,
  isFolderItem,
  isItemFile,
  readContent,
  skillAt,
  type FoundItem,
} from './items.ts'
import { PLUGIN_MANIFEST } from './manifests.ts'

export interface Scan {
  /** A decoy has `undeclared` set. */
  readonly items: FoundItem[]
  /** Folders below the root that have a plugin.json. */
  readonly pluginRoots: string[]
}

const DECOY_FOLDERS: readonly (readonly [folder: RegExp, reason: string])[] = [
  [/^_*(tests?|e2e|(test-?)?fixtures?|testdata)_*$/i, 'It looks like a test fixture.'],
  [
    /^[._]*(templates?|(skill|agent|plugin)-template|template-skill|examples?|samples?)$/i,
    'It looks like a template or an example.',
  ],
  [/^[._]*(deprecated|archived?|obsolete)$/i, 'It looks deprecated.'],
]
const OTHER_TOOL = "It lies in a tool's own folder, as a copy or for the repository's contributors."

export async function findItems(snapshot: Snapshot, root: string): Promise<Scan> {
  const { fileSystem } = snapshot
  const items: FoundItem[] = []
  const pluginRoots: string[] = []
  const loose: string[] = []
  const visited = new Set<string>()
  const linked: string[] = []

  function walk(folder: string): void {
    const real = fileSystem.resolve(folder)
    if (real.type !== 'folder' || visited.has(real.path)) return
    if (below(folder, root).split('/').length > LIMITS.depth) return
    visited.add(real.path)
    if (folder !== root && fileSystem.has(joinPath(folder, PLUGIN_MANIFEST)))
      pluginRoots.push(folder)
    const isSkill = fileSystem.has(joinPath(folder, SKILL_FILE))
    if (isSkill && (folder !== root || !fileSystem.isFolder(joinPath(root, 'skills')))) {
      items.push(skillAt(folder))
      return
    }
    for (const [name, entry] of fileSystem.children(folder)) {
      const path = joinPath(folder, name)
      if (entry.type !== 'folder') {
        if (
          entry.type !== 'outside' &&
          isItemFile(name, nameOf(folder) === 'commands' ? 'command' : undefined)
        )
          loose.push(path)
      } else if (
        name === '.github' ||
        !SKIPPED_FOLDERS.has(name) ||
        fileSystem.has(joinPath(path, SKILL_FILE))
      ) {
        if (entry.path === joinPath(real.path, name)) walk(path)
        else linked.push(path)
      }
    }
  }

  walk(root)
  // Links come last, so that a folder reached both ways is known by its real path.
  for (const path of linked) walk(path)
  const files = await Promise.all(loose.map((path) => classifyFile(snapshot, root, path)))
  items.push(...files.filter((item) => item !== undefined))
  return { items: markDecoys(items, root), pluginRoots }
}

/** Why a folder is probably not meant to be installed. */
export function decoyReason(relativeFolder: string): string | undefined {
  const parts = relativeFolder.split('/')
  const decoy = DECOY_FOLDERS.find(([folder]) => parts.some((part) => folder.test(part)))
  // `skills/.curated` is a group of skills; `.cursor/skills` belongs to a tool.
  const outside = parts.slice(0, parts.includes('skills') ? parts.indexOf('skills') : undefined)
  return decoy?.[1] ?? (outside.some((part) => part.startsWith('.')) ? OTHER_TOOL : undefined)
}

async function classifyFile(
  snapshot: Snapshot,
  root: string,
  path: string,
): Promise<FoundItem | undefined> {
  const folders = [nameOf(root), ...below(parentOf(path), root).split('/')].filter(Boolean)
  // `docs/commands` describes commands; `commands/docs` is a group of them.
  const outermost = folders
    .slice(root ? 1 : 0)
    .find((folder) => /^(docs?|skills|commands|(sub-?)?agents)$/i.test(folder))
  if (/^docs?$/i.test(outermost ?? '')) return undefined
  if (folders.at(-1) === 'skills') {
    const isCopy = snapshot.fileSystem.has(joinPath(parentOf(path), stemOf(path), SKILL_FILE))
    return {
      ...fileItem('skill', path),
      undeclared: isCopy ? 'The folder beside it has the same skill.' : undefined,
    }
  }
  const holder = folders.findLast((folder) => /^(commands|(sub-?)?agents)$/.test(folder))
  if (holder) return fileItem(holder === 'commands' ? 'command' : 'agent', path)

  const content = await readContent(snapshot, path).catch(() => undefined)
  const fields = content?.document.fields ?? {}
  if (!fields.name || !fields.description) return undefined
  const hasAgentKeys = ['tools', 'model', 'color'].some((key) => key in fields)
  if (folders.includes('skills') && !hasAgentKeys) return fileItem('skill', path)
  const isPersona = hasAgentKeys || /\bYou(?: are|'re) /.test(content?.document.body ?? '')
  return {
    ...fileItem('agent', path),
    undeclared: isPersona ? undefined : 'Only its frontmatter looks like an agent.',
  }
}

function markDecoys(items: readonly FoundItem[], root: string): FoundItem[] {
  const marked = items.map((item) => {
    // A skill's own name says something only outside a skills folder: `skills/test` is a skill.
    const ownNameCounts = isFolderItem(item) && !/(^|\/)skills\//.test(item.path)
    const folder = ownNameCounts ? item.path : parentOf(item.path)
    return {
      ...item,
      undeclared: (isWithin(folder, root) && decoyReason(below(folder, root))) || item.undeclared,
    }
  })
  if (marked.some((item) => !item.undeclared)) return marked

  // Everything lies in tools' folders, so those are the content: take one copy of each item.
  const rank = ({ path }: FoundItem): number => (/(^|\/)\.claude\//.test(path) ? 0 : 1)
  const taken = new Set<string>()
  return marked
    .toSorted((a, b) => rank(a) - rank(b))
    .map((item) => {
      const identity = `${item.kind}/${stemOf(item.path)}`
      if (item.undeclared !== OTHER_TOOL || taken.has(identity)) return item
      taken.add(identity)
      return { ...item, undeclared: undefined }
    })
}
