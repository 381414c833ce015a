import { cpSync } from 'node:fs'
import path from 'node:path'
import { ROOT } from '../scripts/setup/paths.ts'
import { longSkill, skill, writeFiles } from './files.ts'
import type { Sandbox } from './sandbox.ts'

const LONG = 'a-skill-with-a-name-that-goes-on-for-much-longer-than-it-should'

/** Something for every screen to show: plugins, a tap, a review, a conflict, an update, faults and servers. */
export async function fillHome(box: Sandbox): Promise<void> {
  box.serveAsGitHub()
  const market = box.upstream({}, 'acme/plugins.git')
  cpSync(path.join(ROOT, 'demo/marketplace'), market.folder, { recursive: true })
  market.commit()
  const kit = box.entry({ [`skills/${LONG}/SKILL.md`]: longSkill(LONG, {}, 'this') })
  await box.satchel('sync')
  box.edit({
    [`kit/${LONG}/SKILL.md`]: longSkill(LONG, { 2: 'Mine.' }, 'this'),
    'tea/SKILL.md': skill('tea', 'See [the times](times.md).\n'),
    '.backup/tea/SKILL.md': skill('tea'),
    '.usage.json': JSON.stringify({ tea: { use_count: 12 } }),
  })
  kit.commit({ [`skills/${LONG}/SKILL.md`]: longSkill(LONG, { 2: 'Theirs.' }, 'this') })
  await box.satchel('sync')
  kit.commit({ 'skills/new/SKILL.md': skill('new') })
  await box.satchel('add', 'acme/plugins', '--plugin', 'release-kit', '--allow-community')
  await box.satchel('add', 'acme/plugins', '--plugin', 'writing-desk')
  box.upstream({ 'skills/coffee/SKILL.md': skill('coffee') }, 'acme/skills.git')
  await box.satchel('tap', 'add', 'acme/skills')
  writeFiles(box.home.root, { 'config.yaml': 'mcp_servers:\n  notes: {command: notes-server}\n' })
}
