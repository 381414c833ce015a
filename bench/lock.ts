// Locking a large home, repeating it, and moving it by a backup, each as a whole command.
import { cpSync, rmSync } from 'node:fs'
import path from 'node:path'
import { skill, writeFiles } from '../testing/files.ts'
import { Repository } from '../testing/repository.ts'
import { timeSatchel } from './measure.ts'
import { syntheticSkills } from './synthetic.ts'

const ALLOW = '--allow-community'

export function benchLock(scratch: string): void {
  const [small, large] = [1000, 10_000].map((skills) =>
    measure(path.join(scratch, String(skills)), skills),
  )
  console.table(
    Object.entries(small ?? {}).map(([what, figure]) => ({
      what,
      '1,000 skills': figure,
      '10,000 skills': large?.[what],
    })),
  )
}

function measure(folder: string, skills: number): Record<string, string> {
  const time = (home: string, ...args: string[]): string => {
    const { seconds, megabytes = 0 } = timeSatchel([
      '--hermes-home',
      path.join(folder, home),
      ...args,
    ])
    return `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`
  }
  const upstream = new Repository(path.join(folder, 'kit'))
  upstream.commit(syntheticSkills(skills))
  const backup = path.join(folder, 'home.satchel')

  const figures: Record<string, string> = {}
  figures['add, for comparison'] = time('first', 'add', upstream.url, ALLOW)
  figures.lock = time('first', 'lock')
  figures.check = time('first', 'check')
  figures['sync --frozen, with nothing to do'] = time('first', 'sync', '--frozen')
  for (const name of ['plugin-sync.yaml', 'plugin-sync.lock'])
    cpSync(path.join(folder, 'first', name), path.join(folder, 'second', name))
  figures['sync --frozen, in an empty home'] = time('second', 'sync', '--frozen', ALLOW)

  for (let number = 0; number < skills; number += 10)
    writeFiles(path.join(folder, 'first', 'skills'), {
      [`kit/skill-${number}/references/notes.md`]: 'Mine.\n',
      [`own/own-${number}/SKILL.md`]: skill(`own-${number}`),
    })
  figures['backup create'] = time('first', 'backup', 'create', backup)
  figures['backup open'] = time('third', 'backup', 'open', backup, '--mine', ALLOW)
  rmSync(folder, { recursive: true })
  return figures
}
