import { claudeCode } from '../testing/claude-code.ts'
import { agent, skill, writeFiles } from '../testing/files.ts'
import { Hermes } from '../testing/hermes.ts'
import { httpMcpServer } from '../testing/mcp.ts'
import { allowAll, button, confirm, expect, needs, pressMenu, test } from './app.ts'

const TOKEN = 'ghp_Zx81kQp0aLm3Vb7Nc2Rt5Yw9Hd4Fg6Js1Ue0'

test("a first run brings Claude Code's plugins, skills and server to Hermes in a few clicks", async ({
  box,
  launch,
}) => {
  needs('hermes')
  await using server = await httpMcpServer(TOKEN)
  const docs = { type: 'http', url: server.url, headers: { Authorization: `Bearer ${TOKEN}` } }
  claudeCode(box, ['tea', 'jam', 'oat'])
  writeFiles(box.user, {
    'dotfiles/notes/SKILL.md': skill('notes'),
    '.claude/skills/notes': { link: '../../dotfiles/notes' },
    '.claude/agents/critic.md': agent('critic'),
    '.claude/CLAUDE.md': 'Be brief.',
    '.claude.json': JSON.stringify({ mcpServers: { docs } }),
  })
  const { page, electron } = await launch({ firstRun: true })
  const clicks = await page.evaluateHandle(() => {
    const counter = { count: 0 }
    addEventListener('pointerdown', () => (counter.count += 1), true)
    return counter
  })
  const dialog = page.getByRole('dialog', { name: 'Move in' })

  await button(page, /Default profile/).click()
  await expect(dialog.getByRole('checkbox', { checked: true })).toHaveCount(5)
  await expect(dialog).toContainText('CLAUDE.md')
  await confirm(page, 'Next…')
  await expect(dialog).toContainText('3 to review, 3 to add')
  await expect(dialog).not.toContainText(TOKEN)
  await confirm(page, 'Move in')
  await page.getByRole('listbox', { name: 'Items to review' }).waitFor()
  expect(await clicks.evaluate(({ count }) => count)).toBe(3)
  await allowAll(page)

  const hermes = new Hermes(box)
  const [skills, tools] = await Promise.all([hermes.list(), hermes.probe<string[]>('mcp_tools')])
  const names = skills.map(({ name }) => name).toSorted()
  expect(names).toEqual(['jam', 'notes', 'oat', 'personal/agent/critic', 'tea'])
  expect(tools).toContainEqual(expect.stringMatching(/^mcp_+docs_/))

  await pressMenu(electron, 'move-in')
  await expect(dialog.getByText('Already here')).toHaveCount(5)
})
