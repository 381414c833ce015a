// A project's skills stay with it: a later Hermes reads them from the project's own folders.
import { existsSync, readdirSync } from 'node:fs'
import path from 'node:path'
import { count, someOf } from '../../../shared/words.ts'
import { attempt } from '../base/errors.ts'
import { contains, realLocation } from '../base/paths.ts'
import { readHermesConfig } from '../hermes/config.ts'
import { hermesFacts } from '../hermes/facts.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { namedRoots } from '../hermes/skill-roots.ts'
import { withTilde, type Finding, type Looking } from './finding.ts'

export function findProjects({ home, known, files }: Looking): Finding[] {
  const facts = hermesFacts(home)
  const trusted = new Set(namedRoots(home, readHermesConfig(home), facts).map(({ of }) => of))
  return files.projectFolders.flatMap((folder): Finding[] => {
    const [own, place] = [path.join(folder, '.claude', 'skills'), withTilde(folder)]
    const shared = path.join(folder, '.agents', 'skills')
    // One that is a link to the shared folder is read from there.
    const copied = skillsIn(own).filter(
      (name) => !contains(realLocation(shared), realLocation(path.join(own, name))),
    )
    const names = [...new Set([...copied, ...skillsIn(shared)])]
    if (names.length === 0) return []
    const target = withTilde(path.join(folder, '.hermes'))
    if (
      !facts.traits.has('project-skills') ||
      realLocation(home.root) === path.join(folder, '.hermes')
    ) {
      const cause = facts.knowsTraits
        ? 'This Hermes cannot keep skills for one project; a later one can.'
        : 'Hermes was not found, and only a later one keeps skills for one project.'
      const why = `${cause} To have them everywhere, import ${withTilde(copied.length > 0 ? own : shared)}.`
      return [{ what: `${count(names.length, 'skill')} of ${place}`, why }]
    }

    const name = path.basename(folder)
    const needsEntry = copied.length > 0 && !known.some((entry) => entry.target === target)
    const copying = needsEntry ? ' Those of .claude are reviewed and copied to .hermes/skills.' : ''
    return [
      {
        belonging: {
          id: `project:${place}`,
          kind: 'project',
          name,
          detail: place,
          note: `${someOf(names)}.${copying} While it works there, Hermes then loads whatever the project's .hermes and .agents hold.`,
          state: !needsEntry && trusted.has(folder) ? 'here' : 'optional',
        },
        entry: needsEntry ? { name, path: withTilde(own), target, trust: 'review' } : undefined,
        project: trusted.has(folder) ? undefined : folder,
      },
    ]
  })
}

function skillsIn(folder: string): string[] {
  const names = attempt(() => readdirSync(folder)) ?? []
  return names.filter((name) => existsSync(path.join(folder, name, SKILL_FILE)))
}
