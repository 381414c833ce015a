// The plugin in the real Hermes, with no app running.
import { cpSync, existsSync } from 'node:fs'
import { describe, expect } from 'vitest'
import { agent, skill, writeFiles } from '../../../testing/files.ts'
import { Hermes } from '../../../testing/hermes.ts'
import { SMALL_LIBRARY } from '../../../testing/library.ts'
import {
  choose,
  composerQuestion,
  scriptedModel,
  SILENCE,
  type ChatRequest,
  type Reply,
} from '../../../testing/model.ts'
import type { Sandbox } from '../../../testing/sandbox.ts'
import { sync, test } from '../../../testing/test.ts'
import { applyChange } from '../actions/run.ts'
import { homeAt } from '../hermes/home.ts'
import { listReview } from '../review/review.ts'
import { planSettings } from '../store/settings.ts'
import { compose } from './composer.ts'
import { recentComposes } from './log.ts'
import { readComposerSettings } from './settings.ts'

const REQUEST = 'write the release notes'
const GOAL = 'fix slow queries'
const turn = (user_message: string, more = {}): [string, object] => [
  'pre_llm_call',
  { user_message, ...more },
]
const chooseAll = (request: ChatRequest) => choose(...(composerQuestion(request)?.candidates ?? []))

async function installed(
  box: Sandbox,
  script: (request: ChatRequest) => Reply,
  deadlineSeconds = 20,
) {
  const model = await scriptedModel(script)
  const hermes = new Hermes(box)
  box.edit(SMALL_LIBRARY)
  hermes.useModel(model.url)
  await box.satchel('hook', 'install', 'composer')
  await applyChange(box.home, () =>
    planSettings(box.home, 'Set the deadline', { composer: { deadlineSeconds } }),
  )
  return Object.assign(model, { hermes })
}

test("a clone of a home hints its own skills, for a slash command's own words", async ({
  box,
  needs,
}) => {
  needs('hermes')
  await using model = await installed(box, chooseAll)
  const clone = homeAt(box.path('clone'))
  cpSync(box.home.root, clone.root, { recursive: true })
  process.env.HERMES_HOME = clone.root
  writeFiles(clone.root, {
    'skills/llamas/SKILL.md': skill('llamas'),
    'skill-bundles/duo.yaml': 'skills: [release-notes, api-design]',
  })
  const words = 'write release notes on llamas'
  const messages = await model.hermes.probe<string[]>('evaluate', 'satchel_composer', [
    ...[words, ''].map(
      (text) =>
        `load('agent.skill_commands').build_skill_invocation_message('/release-notes', '${text}')`,
    ),
    `load('agent.skill_bundles').build_bundle_invocation_message('/duo', '${words}')[0]`,
    `load('cron.scheduler')._build_job_prompt({'id': '1', 'prompt': '${words}', 'skills': ['release-notes']})`,
  ])
  await model.hermes.runHooks(...messages.map((message) => turn(message)))
  const expected = {
    request: words,
    suggested: ['llamas', 'unit-tests'],
    repeats: ['release-notes'],
  }
  expect(recentComposes(clone)).toMatchObject([expected, expected, expected])
  expect(recentComposes(box.home)).toEqual([])
})

test("a parent and its child each get their own hint, which is the playground's", async ({
  box,
  needs,
}) => {
  needs('hermes')
  box.entry({ 'agents/slow-queries.md': agent('slow-queries') })
  await sync(box)
  await using model = await installed(box, (request) => {
    if (composerQuestion(request)) return chooseAll(request)
    const results = request.messages.filter(({ role }) => role === 'tool').length
    if (!request.tools || !request.messages[1].content.startsWith(REQUEST) || results > 1)
      return 'done'
    return results === 0
      ? { tool: 'skill_view', input: { name: 'release-notes' } }
      : { tool: 'delegate_task', input: { tasks: [{ goal: GOAL }] } }
  })
  expect(await model.hermes.ask(REQUEST)).toBe('done')

  const sent = model.requests
    .filter(({ tools }) => tools)
    .map(({ messages }) => messages[1].content)
  const [parent, child] = [
    await compose(box.home, REQUEST, { fresh: true }),
    await compose(box.home, GOAL, { mode: 'subagent', fresh: true }),
  ]
  expect(new Set(sent)).toEqual(
    new Set([`${REQUEST}\n\n${parent.hint}`, `${GOAL}\n\n${child.hint}`]),
  )
  expect(child.bundle.map(({ name }) => name)).toEqual(['postgres-tuning'])
  expect((await compose(box.home, GOAL)).hint).toContain('kit/agent/slow-queries')
  expect(recentComposes(box.home).filter(({ origin }) => origin === 'hermes')).toMatchObject([
    { mode: 'subagent', loaded: [] },
    { request: REQUEST, suggested: ['release-notes', 'unit-tests'], loaded: ['release-notes'] },
  ])
})

test('there is no hint twice, and none for the curator or the background review', async ({
  box,
  needs,
}) => {
  needs('hermes')
  await using model = await installed(box, chooseAll)
  const { hint } = await compose(box.home, REQUEST)
  const conversation_history = [
    { role: 'user', content: REQUEST, api_content: `${REQUEST}\n\n${hint}` },
  ]
  const results = await model.hermes.runHooks(
    turn(REQUEST, { conversation_history }),
    turn(REQUEST, { platform: 'curator' }),
    turn('Review the conversation above and update the release notes'),
    turn(GOAL, { conversation_history }),
    turn('now the same for staging', { conversation_history: [{ role: 'user', content: GOAL }] }),
  )
  expect(results.map(({ returned }) => returned.length)).toEqual([0, 0, 0, 1, 1])
})

describe('Hermes still answers', () => {
  test.for([
    ['is missing', ['no-such-program']],
    [
      'is killed',
      [
        process.execPath,
        '-e',
        'process.stdin.on("data", () => process.kill(process.pid, "SIGKILL"))',
      ],
    ],
    ['hangs', [process.execPath, '-e', 'console.log("junk\\n[]"); process.stdin.resume()']],
  ])('when the engine %s', async ([, command], { box, needs }) => {
    needs('hermes')
    await using model = await installed(box, () => 'done', 1)
    writeFiles(box.home.satchel, { 'bin/engine.json': JSON.stringify({ command, env: {} }) })
    expect(await model.hermes.ask(REQUEST)).toBe('done')
    expect(model.requests.find(({ tools }) => tools)?.messages[1].content).toBe(REQUEST)
    expect(recentComposes(box.home)).toMatchObject([
      { failure: expect.stringContaining('its engine') },
    ])
  })
})

test('after three missed deadlines it goes by ranking alone, and the app knows', async ({
  box,
  needs,
}) => {
  needs('hermes')
  await using model = await installed(box, () => SILENCE, 1.5)
  const results = await model.hermes.runHooks(...Array.from({ length: 5 }, () => turn(REQUEST)))
  expect(results.at(-1)?.returned).toEqual([
    { context: expect.stringContaining('without a model') },
  ])
  expect(model.requests.length).toBeLessThanOrEqual(3)
  expect(readComposerSettings(box.home).pausedUntil).not.toBeNull()
  expect((await box.satchel('hook', 'status', 'composer')).stderr).toMatch(
    /3 of Hermes' last.*by ranking alone/s,
  )

  model.hermes.useModel(model.url, { plugins: { enabled: ['satchel-composer'] } })
  await model.hermes.runHooks(turn(REQUEST))
  expect(box.homeFile('satchel/compose/pause.json')).toBe('{"misses": 1.0}')
})

test('where Hermes signs in its own way, the plugin and the command line borrow its model', async ({
  box,
  needs,
}) => {
  needs('hermes')
  await using model = await installed(box, chooseAll)
  model.hermes.putOnPath()
  writeFiles(box.home.root, {
    'config.yaml':
      'model: {provider: deepseek, default: scripted}\nplugins: {enabled: [satchel-composer]}',
    '.env': `DEEPSEEK_API_KEY=own\nDEEPSEEK_BASE_URL=${model.url}\n`,
  })
  expect((await box.satchel('compose', GOAL, '--json')).json).toMatchObject({ source: 'model' })
  writeFiles(box.user, { '.local': null })
  const [{ returned }] = await model.hermes.runHooks(turn(REQUEST))
  expect(returned).toEqual([{ context: expect.stringContaining('★ release-notes — It fits.') }])
  expect(model.requests.map(({ authorization }) => authorization)).toEqual([
    'Bearer own',
    'Bearer own',
  ])
})

test("the agent's tools work, and even a trusted skill that it asks for waits in Review", async ({
  box,
  needs,
}) => {
  needs('hermes')
  await using model = await installed(box, chooseAll)
  box.serveAsGitHub()
  box.upstream({ 'skills/tea/SKILL.md': skill('tea') }, 'Aitherium/kit.git')
  expect(
    await model.hermes.probe('run_tools', [
      ['find_skills', { request: GOAL }],
      ['plan_skills', { goal: 'an API', phases: ['design', 'party'] }],
      ['skill_feedback', { name: 'api-design', signal: 'useful', request: 'an API' }],
      ['skill_feedback', { name: 'api-design', signal: 'great' }],
      ['request_skill', { reference: 'Aitherium/kit/tea' }],
    ]),
  ).toEqual([
    { skills: expect.stringContaining('postgres-tuning') },
    { skills: expect.stringContaining('party: no skill covers') },
    { success: true },
    { error: expect.stringContaining('arguments are wrong') },
    { message: expect.stringContaining('waits') },
  ])
  await sync(box)
  expect(listReview(box.home)).toMatchObject([{ name: 'tea', state: 'waiting' }])
  expect(existsSync(`${box.home.skills}/aitherium-tea`)).toBe(false)
  expect(box.homeFile('state/skill-usage.jsonl')).toContain('"outcome_signal":"useful"')
})
