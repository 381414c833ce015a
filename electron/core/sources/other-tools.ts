// The skills that `npx skills` and Codex have put on this computer. Their files are only ever read.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { compareText } from '../../../shared/words.ts'
import { expandTilde, realLocation } from '../base/paths.ts'
import type { Home } from '../hermes/home.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { findSkillFolders, listFolder } from '../hermes/skill-folders.ts'
import { readListing } from '../hermes/skill-listing.ts'
import { HermesView } from '../hermes/view.ts'
import { claudeConfigFolder } from './claude-code.ts'
import { globalSkillLock, projectSkillLock, type RecordedSource } from './skill-lock.ts'

export interface OtherToolSkill {
  readonly name: string
  readonly description: string
  /** With every link resolved. */
  readonly folder: string
  /** `agents` is the shared folder, for a skill of which `npx skills` has no record. */
  readonly tool: 'npx-skills' | 'codex' | 'agents'
  /** The project that it belongs to. */
  readonly project?: string
  readonly origin?: RecordedSource
  /** `namesake` is another folder of its name: a copy, an import, or a different skill. */
  readonly inHermes?: 'link' | 'external' | 'copy' | 'namesake'
}

/** The folder that `npx skills` installs into, and Codex and many others read. */
export function agentsFolder(base = homedir()): string {
  return path.join(base, '.agents', 'skills')
}

export function codexHome(): string {
  return path.resolve(expandTilde(process.env.CODEX_HOME?.trim() || '~/.codex'))
}

export function codexFolder(): string {
  return path.join(codexHome(), 'skills')
}

export function claudeFolder(): string {
  return path.join(claudeConfigFolder(), 'skills')
}

/** The user's own, then those of each of `projects`. Asks no network. */
export function otherToolSkills(
  home: Home,
  projects: readonly string[] = [],
  view = new HermesView(home),
): OtherToolSkill[] {
  const seen = Map.groupBy(view.skills.values(), ({ name }) => name)
  const found = new Map<string, OtherToolSkill>()

  function add(
    directory: string,
    origin: RecordedSource | undefined,
    owner: Pick<OtherToolSkill, 'tool' | 'project'>,
  ): void {
    const folder = realLocation(directory)
    if (found.has(folder)) return
    const { name, description } = readListing(directory)
    const namesakes = seen.get(name) ?? []
    const ways = namesakes.filter((skill) => realLocation(skill.directory) === folder)
    const same = ways.find(({ source }) => source.role !== 'home') ?? ways[0]
    const way =
      same?.source.role !== 'home' ? 'external' : same.directory === directory ? 'copy' : 'link'
    const inHermes = same ? way : namesakes.length > 0 ? 'namesake' : undefined
    const tool = origin ? 'npx-skills' : owner.tool
    found.set(folder, { ...owner, name, description, folder, tool, origin, inHermes })
  }

  for (const project of [undefined, ...projects]) {
    const lock = project === undefined ? globalSkillLock() : projectSkillLock(project)
    const roots = [
      { root: agentsFolder(project), tool: 'agents' as const },
      {
        root: project ? path.join(project, '.codex/skills') : codexFolder(),
        tool: 'codex' as const,
      },
    ]
    const unplaced = new Map(lock)
    for (const { root, tool } of roots)
      for (const key of skillsIn(root)) {
        // A second folder of a recorded name is a copy for another agent.
        if (lock.has(key) && !unplaced.delete(key)) continue
        add(path.join(root, key), lock.get(key), { tool, project })
      }
    // For a single agent it makes a copy there, and none in the shared folder.
    const copies = project
      ? ['.hermes', '.claude'].map((agent) => path.join(project, agent, 'skills'))
      : [home.skills, claudeFolder()]
    for (const [key, origin] of unplaced) {
      const copy = copies.find((root) => existsSync(path.join(root, key, SKILL_FILE)))
      if (copy) add(path.join(copy, key), origin, { tool: 'npx-skills', project })
    }
  }
  return [...found.values()].toSorted(
    (a, b) => compareText(a.project ?? '', b.project ?? '') || compareText(a.name, b.name),
  )
}

/** Not those in dot-folders, such as Codex's own in `.system`. */
function skillsIn(root: string): string[] {
  return findSkillFolders(root, (folder) =>
    listFolder(folder).filter(({ name }) => !name.startsWith('.')),
  ).skills.flatMap(({ key, owner }) => (key && key === owner ? key : []))
}
