import { readdirSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { HERMES_BUNDLED_SKILLS } from '../../../scripts/setup/paths.ts'
import { writeFiles } from '../../../testing/files.ts'
import { Hermes } from '../../../testing/hermes.ts'
import { test } from '../../../testing/test.ts'
import { findHomes, resolveHome } from './home.ts'
import { BUNDLED_SKILLS, CORE_COMMANDS } from './reserved.ts'
import { slashCommand } from './rules.ts'
import { readListing } from './skill-listing.ts'

test('a named home is taken literally, and otherwise the active profile counts', ({ box }) => {
  const work = path.join(box.home.root, 'profiles', 'work')
  writeFiles(box.home.root, { active_profile: 'work\n', 'profiles/work/config.yaml': '' })
  expect(resolveHome('~/other').root).toBe(path.join(box.user, 'other'))
  expect(resolveHome().root).toBe(box.home.root)

  delete process.env.HERMES_HOME
  expect(resolveHome().root).toBe(work)
  expect(findHomes()).toEqual([
    { path: box.home.root, profile: 'default', active: false },
    { path: work, profile: 'work', active: true },
  ])
})

test('the reserved names are those of the real Hermes', async ({ box, needs }) => {
  needs('hermes')
  const folders = readdirSync(HERMES_BUNDLED_SKILLS, { recursive: true, encoding: 'utf8' })
    .filter((file) => path.basename(file) === 'SKILL.md')
    .map((file) => path.join(HERMES_BUNDLED_SKILLS, path.dirname(file)))
  const names = folders.flatMap((folder) => [path.basename(folder), readListing(folder).name])
  expect(BUNDLED_SKILLS).toEqual(new Set(names))

  const commands = await new Hermes(box).probe<string[]>('core_commands')
  expect(CORE_COMMANDS).toEqual(new Set(commands.map(slashCommand)))
})
