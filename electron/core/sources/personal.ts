// Claude Code's own folder as a source: the user's skills, agents and commands, and nothing else.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import type { Source } from '../../../shared/sources.ts'
import { carriedKind } from '../base/carried.ts'
import { attempt } from '../base/errors.ts'
import { contains, joinPath, nameOf, nativePath, parentOf, realLocation } from '../base/paths.ts'
import { readPlainFile } from '../base/read-file.ts'
import { settledStamp } from '../base/stamp.ts'
import type { Home } from '../hermes/home.ts'
import { SKILL_FILE, SKIPPED_FOLDERS } from '../hermes/rules.ts'
import { claudeConfigFolder, claudeStateFile } from './claude-code.ts'
import { isMisnamed, SourceFileSystem, type TreeNode } from './file-system.ts'
import { PLUGIN_MANIFEST } from './manifests.ts'
import { agentsFolder, codexFolder } from './other-tools.ts'
import { globalSkillLock } from './skill-lock.ts'

export const PERSONAL_PLUGIN = 'personal'

const PARTS = ['skills', 'agents', 'commands']
const MAX_GROUP_DEPTH = 4
/** In the user's folder: what installers fill, and where keys lie. */
const NOT_PERSONAL = ['.agents/skills', '.codex', '.ssh', '.aws', '.gnupg']
const LEADS_OUT: TreeNode = { type: 'link', target: '/' }
const LEADS_NOWHERE: TreeNode = { type: 'link', target: '.git/nowhere' }

export function isPersonalSource({ only }: Source): boolean {
  return only === 'personal'
}

function isOtherTools(real: string): boolean {
  return [agentsFolder(), codexFolder()].some((folder) => contains(realLocation(folder), real))
}

/** A repository that has no remote was made here. One whose config is out of sight may have any. */
function isClone(folder: string): boolean {
  const git = path.join(folder, '.git')
  const config = attempt(() => readPlainFile(path.join(git, 'config')).toString())
  return config === undefined ? existsSync(git) : /^\s*\[(?:remote|include)/im.test(config)
}

/** Follows links, as dotfile managers make them, unless they lead to what is not the user's own work. */
export class PersonalFolder {
  readonly #root: string
  readonly #own: readonly string[]
  readonly #closed: readonly string[]
  readonly #installed = globalSkillLock()
  readonly #listed = new Map<string, ReadonlyMap<string, TreeNode>>()
  readonly #groups: string[] = []
  /** Repositories and plugins among the skills. Their next pull may bring a stranger's work. */
  readonly clones: string[] = []
  /** Items and folders of them that are links, and are not followed. */
  readonly linksOut: string[] = []

  constructor(home: Home, root = claudeConfigFolder()) {
    this.#root = realLocation(root)
    this.#own = PARTS.map((part) => path.join(this.#root, part))
    const user = realLocation(homedir())
    this.#closed = [
      ...NOT_PERSONAL.map((folder) => nativePath(user, folder)),
      codexFolder(),
      ...[home.root, path.join(this.#root, 'plugins'), claudeStateFile()].map(realLocation),
    ]
    for (const part of PARTS) this.#explore(part, 0)
  }

  get fileSystem(): SourceFileSystem {
    return new SourceFileSystem((folder) => {
      const nodes = this.#listed.get(folder) ?? this.#list(folder)
      this.#listed.set(folder, nodes)
      return nodes
    })
  }

  /** Finds the clones, and the folders that group skills. */
  #explore(folder: string, depth: number): void {
    const native = nativePath(this.#root, folder)
    const node = this.#nodeAt(folder)
    if (node === LEADS_OUT) this.linksOut.push(folder)
    if (depth > MAX_GROUP_DEPTH || node?.type !== 'folder') return
    const has = (name: string): boolean => existsSync(nativePath(native, name))
    if (depth > 0 && (isClone(native) || has(PLUGIN_MANIFEST))) {
      this.clones.push(native)
      return
    }
    if (has(SKILL_FILE)) return
    if (depth > 0 && folder.startsWith('skills/')) this.#groups.push(folder)
    for (const name of attempt(() => readdirSync(native)) ?? [])
      if (!name.startsWith('.') && !SKIPPED_FOLDERS.has(name))
        this.#explore(joinPath(folder, name), depth + 1)
  }

  #list(folder: string): ReadonlyMap<string, TreeNode> {
    if (folder === parentOf(PLUGIN_MANIFEST))
      return new Map([[nameOf(PLUGIN_MANIFEST), this.#manifest()]])
    const names = folder === '' ? PARTS : readdirSync(nativePath(this.#root, folder))
    const nodes = new Map<string, TreeNode>()
    if (folder === '') nodes.set(parentOf(PLUGIN_MANIFEST), { type: 'folder' })
    for (const name of names) {
      const node = this.#nodeAt(joinPath(folder, name))
      if (node) nodes.set(name, node)
    }
    return nodes
  }

  /** Declared as a plugin's are, so that `commands/test/` is not taken for fixtures. */
  #manifest(): TreeNode {
    const groups = this.#groups.filter((group) => this.#nodeAt(group)?.type === 'folder')
    const data = Buffer.from(JSON.stringify({ name: PERSONAL_PLUGIN, skills: groups }))
    return { type: 'file', size: data.length, executable: false, read: async () => data }
  }

  #nodeAt(relative: string): TreeNode | undefined {
    const [name, parent] = [nameOf(relative), parentOf(relative)]
    if (name === '.git' || carriedKind(name) === 'litter') return undefined
    if (isMisnamed(name)) return { type: 'misnamed' }
    if (parent === 'skills' && this.#installed.has(name)) return undefined
    const file = nativePath(this.#root, relative)
    const [now, stats] = [Date.now(), attempt(() => statSync(file))]
    if (!stats) return parent === '' ? undefined : LEADS_NOWHERE
    const real = realLocation(file)
    if (this.clones.some((clone) => contains(realLocation(clone), real))) return undefined
    if (!this.#mayRead(real)) {
      // Such a skill comes with its own source, so it is no fault of this one.
      const isSkill = parent === 'skills' || relative === 'skills'
      return isSkill && isOtherTools(real) ? undefined : LEADS_OUT
    }
    if (stats.isDirectory()) return this.#isLoop(real, parent) ? LEADS_OUT : { type: 'folder' }
    if (!stats.isFile()) return undefined
    return {
      type: 'file',
      size: stats.size,
      executable: (stats.mode & 0o100) !== 0,
      version: settledStamp(stats, now),
      read: async () => readFileSync(real),
    }
  }

  #mayRead(real: string): boolean {
    if (this.#own.some((folder) => contains(folder, real))) return true
    return ![this.#root, ...this.#closed].some(
      (closed) => contains(closed, real) || contains(real, closed),
    )
  }

  #isLoop(real: string, above: string): boolean {
    if (above === '') return false
    return (
      contains(real, realLocation(nativePath(this.#root, above))) ||
      this.#isLoop(real, parentOf(above))
    )
  }
}
