import { zipOf } from '../testing/archives.ts'
import { corpusRepository } from '../testing/corpus.ts'
import { marketplace, skill, writeFiles } from '../testing/files.ts'
import { Hermes } from '../testing/hermes.ts'
import { scriptedModel } from '../testing/model.ts'
import { serve } from '../testing/server.ts'
import {
  allowAll,
  answerPicker,
  button,
  confirm,
  expect,
  goTo,
  needs,
  openSource,
  test,
  tick,
} from './app.ts'

test('a real plugin is imported by clicks, and Hermes delegates to its agent', async ({
  box,
  launch,
}) => {
  needs('corpus', 'hermes')
  const { url } = corpusRepository('compound-engineering-2026-04', box.folder)
  const { page } = await launch({ firstRun: true })
  await button(page, /Default profile/).click()
  await openSource(page, url)
  await expect(page.getByText('Ticked: 44 skills, 3 commands, 50 agents')).toBeVisible()

  await page.getByRole('searchbox', { name: 'Search items' }).fill('security-sentinel')
  await page.getByRole('row', { name: 'security-sentinel' }).first().click()
  await expect(page.getByRole('heading', { name: 'Hermes delegation skill' })).toBeVisible()
  await confirm(page, 'Next…')
  await expect(page.getByText('97 to review')).toBeVisible()
  await confirm(page, 'Import')
  await allowAll(page)
  await goTo(page, 'Plugins')
  await expect(page.getByRole('option', { selected: true })).toContainText('43 skills, 50 agents')

  const hermes = new Hermes(box)
  const names = (await hermes.list()).map(({ name }) => name)
  expect(names).toHaveLength(97)
  const sample = await hermes.view(names.filter((_, index) => index % 4 === 0))
  expect(Object.values(sample).filter(({ success }) => !success)).toEqual([])

  // Parent and child do as they are told, and know the persona only from what Hermes shows them.
  const goal = 'Audit the login form.'
  await using model = await scriptedModel(({ messages }) => {
    const results = messages.filter(({ role }) => role === 'tool')
    const name = /CONTEXT:\nLoad the skill "(.*?)"/.exec(messages[0].content)?.[1]
    if (name) return results.length > 0 ? 'No flaws.' : { tool: 'skill_view', input: { name } }
    if (results.length === 0)
      return { tool: 'skill_view', input: { name: 'compound-engineering/agent/security-sentinel' } }
    if (results.length > 1) return 'Done.'
    const [, context] = /`context`: `(.*?)`/.exec(JSON.parse(results[0].content).content) ?? []
    return { tool: 'delegate_task', input: { tasks: [{ goal, context }] } }
  })
  hermes.useModel(model.url)
  await hermes.ask('Is the login safe?')
  const child = model.requests.findLast(({ messages }) => messages[1]?.content === goal)
  expect(child?.messages.at(-1)?.content).toContain(
    'You are an elite Application Security Specialist',
  )
})

test('only ticked items arrive, and a remote plugin is fetched when it is ticked', async ({
  box,
  launch,
}) => {
  box.serveAsGitHub()
  box.upstream({ 'skills/far/SKILL.md': skill('far') }, 'o/remote.git')
  box.upstream(
    {
      ...marketplace([
        { name: 'near', source: './near' },
        { name: 'remote', source: { source: 'github', repo: 'o/remote' } },
      ]),
      'near/skills/yes/SKILL.md': skill('wanted'),
      'near/skills/no/SKILL.md': skill('unwanted'),
      'near/.lsp.json': '{}',
    },
    'o/market.git',
  )
  const { page } = await launch()
  await openSource(page, 'o/market')
  await expect(page.getByText(/^They configure Claude Code's code/)).toBeVisible()
  await tick(page, 'Import unwanted')
  await tick(page, 'Import remote')
  await expect(page.getByText('Ticked: 2 skills')).toBeVisible()
  await confirm(page, 'Next…')
  await confirm(page, 'Import')
  await allowAll(page)
  expect(Object.keys(box.skills())).toEqual(['near/yes/SKILL.md', 'remote/far/SKILL.md'])
})

test('a fetch can be cancelled, a bad source is explained, and a folder or archive can be picked', async ({
  box,
  launch,
}) => {
  await using silent = await serve(() => undefined)
  const { page, electron } = await launch()
  await openSource(page, `${silent.url}/slow.git`)
  await expect(page.getByRole('progressbar', { name: /^Fetching/ })).toBeVisible()
  await confirm(page, 'Cancel')

  await page.getByRole('textbox', { name: 'Source' }).fill('./nowhere')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('There is no folder')

  await answerPicker(electron, writeFiles(box.path('picked'), { 'skills/a/SKILL.md': skill('a') }))
  await button(page, 'Choose a folder…').click()
  await expect(page.getByText('Ticked: 1 skill')).toBeVisible()

  await button(page, 'Back').click()
  const archive = zipOf({ 'kit/b/SKILL.md': skill('b'), 'kit/c/SKILL.md': skill('c') })
  writeFiles(box.folder, { 'kit.zip': archive })
  await answerPicker(electron, box.path('kit.zip'))
  await button(page, /archive…/i).click()
  await confirm(page, 'Next…')
  await expect(page.getByText('2 to review')).toBeVisible()
})

test("dropped archives are taken in turn, and Discover's box takes a command", async ({
  box,
  launch,
}) => {
  const names = ['One #1.zip', 'two.skill']
  for (const [index, name] of names.entries())
    writeFiles(box.folder, { [name]: zipOf({ 'SKILL.md': skill(`s${index}`) }) })
  const { page } = await launch()
  await goTo(page, 'Discover')
  const session = await page.context().newCDPSession(page)
  const data = { items: [], files: names.map((name) => box.path(name)), dragOperationsMask: 1 }
  const drag = (type: 'dragEnter' | 'dragOver' | 'drop') =>
    session.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data })
  await drag('dragEnter')
  // As a hand does, it hovers until the window has answered.
  await expect(async () => {
    await drag('dragOver')
    await expect(page.getByText('Drop to see what is inside')).toBeVisible({ timeout: 500 })
  }).toPass()
  await drag('dragOver')
  await drag('drop')
  for (const name of names) {
    await expect(
      page.getByRole('dialog').getByText(new RegExp(`^(?!Then).*${name}$`)),
    ).toBeVisible()
    await confirm(page, 'Next…')
    await confirm(page, 'Import')
  }
  await expect(page.getByRole('dialog')).toHaveCount(0)

  const { url } = box.upstream({ 'skills/a/SKILL.md': skill('a'), 'skills/b/SKILL.md': skill('b') })
  await goTo(page, 'Discover')
  await page.getByRole('searchbox').fill(`npx skills add ${url} --skill b`)
  await page.keyboard.press('Enter')
  await expect(page.getByText('Ticked: 1 skill')).toBeVisible()
})

test('without Hermes, the demo works offline', async ({ box, launch }) => {
  writeFiles(box.user, { '.hermes': null })
  const { page } = await launch({ firstRun: true })
  await button(page, 'Try the demo').click()
  await goTo(page, 'Plugins')
  await button(page, 'Try the sample marketplace').click()
  await confirm(page, 'Next…')
  await confirm(page, 'Import')
  await allowAll(page)
  await goTo(page, 'Library')
  await expect(page.getByRole('option', { name: 'release-notes' })).toBeVisible()
  expect(box.skills()).toEqual({})
})

test('the remedy for a wrong branch or folder can be typed into the dialog', async ({
  box,
  launch,
}) => {
  box.serveAsGitHub()
  box.upstream({ 'skills/a/SKILL.md': skill('a') }, 'o/kit.git')
  const { page } = await launch()
  const problem = page.getByRole('dialog').getByRole('alert')
  async function tryAgain(source: string): Promise<void> {
    await page.getByRole('textbox', { name: 'Source' }).fill(source)
    await confirm(page, 'Continue')
  }
  await openSource(page, 'o/kit@mian')
  await expect(problem).toContainText('It has main. Name one in the address, as in owner/repo@name')
  await tryAgain('https://github.com/o/kit/tree/main/skils')
  await expect(problem).toContainText(/Check the folder in the address.*near it: skills/)
  await tryAgain('o/kit@main')
  await expect(page.getByText('Ticked: 1 skill')).toBeVisible()
})
