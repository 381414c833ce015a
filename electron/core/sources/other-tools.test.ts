import path from 'node:path'
import { expect } from 'vitest'
import { skill, writeFiles } from '../../../testing/files.ts'
import { test } from '../../../testing/test.ts'
import { otherToolSkills } from './other-tools.ts'

const lock = (version: number, skills: object): string => JSON.stringify({ version, skills })

test('lists what npx skills and Codex have installed, with its source and how Hermes sees it', ({
  box,
}) => {
  process.env.XDG_STATE_HOME = path.join(box.user, 'state')
  process.env.CODEX_HOME = '~/codex'
  writeFiles(box.user, {
    '.agents/.skill-lock.json': `\uFEFF${lock(1, { 'My Copy': { source: 'acme/old' }, gone: { source: 'acme/old' } })}`,
    'state/skills/.skill-lock.json': lock(3, {
      linked: {
        source: 'acme/kit',
        sourceType: 'github',
        ref: 'next',
        skillPath: 'skills/linked/SKILL.md',
      },
      site: {
        source: 'example.com',
        sourceType: 'well-known',
        sourceBaseUrl: 'https://example.com',
      },
    }),
    '.agents/skills/linked/SKILL.md': skill('linked'),
    '.agents/skills/own/SKILL.md': skill('own'),
    '.agents/skills/site/SKILL.md': skill('site'),
    '.hermes/skills/linked': { link: '../../.agents/skills/linked' },
    '.hermes/skills/my-copy/SKILL.md': skill('my-copy'),
    '.hermes/skills/own/SKILL.md': skill('own'),
    '.hermes/config.yaml': 'skills:\n  external_dirs: [~/codex/skills]\n',
    'codex/skills/.system/builtin/SKILL.md': skill('builtin'),
    'codex/skills/coded/SKILL.md': skill('coded'),
    'codex/skills/own': { link: '../../.agents/skills/own' },
    'work/.agents/skills/local/SKILL.md': skill('local'),
    'work/skills-lock.json': lock(1, { local: { source: '../kit', sourceType: 'local' } }),
  })
  const project = path.join(box.user, 'work')
  const kit = { git: 'https://github.com/acme/kit.git', branch: 'next' }

  expect(otherToolSkills(box.home, [project])).toMatchObject([
    { name: 'coded', tool: 'codex', origin: undefined, inHermes: 'external' },
    {
      name: 'linked',
      tool: 'npx-skills',
      origin: { source: kit, path: 'skills/linked' },
      inHermes: 'link',
    },
    {
      name: 'my-copy',
      origin: { source: { git: 'https://github.com/acme/old.git' } },
      inHermes: 'copy',
    },
    { name: 'own', tool: 'agents', inHermes: 'external' },
    { name: 'site', origin: { site: 'https://example.com' }, inHermes: undefined },
    { name: 'local', project, origin: { source: { path: path.join(box.user, 'kit') } } },
  ])
})
