import path from 'node:path'
import { expect } from 'vitest'
import { readFiles, skill, writeFiles } from '../../../testing/files.ts'
import { Hermes } from '../../../testing/hermes.ts'
import { choose, scriptedModel } from '../../../testing/model.ts'
import { test } from '../../../testing/in-process.ts'
import { termsOf } from '../index/terms.ts'
import { Composer } from './composer.ts'
import { Feedback } from './feedback.ts'
import { hintSizes } from './log.ts'

const TEAS = { 'tea-x/SKILL.md': skill('tea-x'), 'tea-y/SKILL.md': skill('tea-y') }

const best = async (composer: Composer) => (await composer.candidates('tea')).names(1)[0]

test('a mark stays listed until it is taken back, and then counts for nothing', async ({ box }) => {
  box.edit(TEAS)
  using composer = new Composer(box.home)
  const first = await best(composer)
  await composer.giveFeedback(first, 'irrelevant', 'tea', 'a-conversation')
  expect(await best(composer)).not.toBe(first)
  const { json: marks } = await box.satchel('marks', '--json')
  expect(marks).toMatchObject([
    { name: first, signal: 'irrelevant', request: 'tea', isByAgent: true },
  ])
  const [feedback, { id }] = [new Feedback(box.home), marks[0]]
  expect([feedback.idsFor('Tea!'), feedback.idsFor('coffee')]).toEqual([[id], []])

  expect((await box.satchel('marks', '--take-back', id, 'unknown')).code).not.toBe(0)
  expect(feedback.list()).toHaveLength(1)
  expect((await box.satchel('marks', '--take-back', id)).code).toBe(0)
  expect([feedback.list(), await best(composer)]).toEqual([[], first])

  feedback.change(id, 'irrelevant')
  expect(feedback.list()).toMatchObject([{ id, request: 'tea', isByAgent: true }])
  feedback.change(id, 'harmful')
  expect(feedback.list()).toMatchObject([{ id, signal: 'harmful', isByAgent: false }])
})

test('a mark without its request, as the first release wrote it, is listed too', ({ box }) => {
  const row = { ts: 1, name: 'tea-x', signal: 'useful', terms: termsOf('tea') }
  writeFiles(box.home.satchel, { 'compose/feedback.jsonl': `${JSON.stringify(row)}\njunk\n` })
  expect(new Feedback(box.home).list()).toMatchObject([{ name: 'tea-x', request: '' }])
})

test('clearing leaves the text of no request in the home, and the marks at work', async ({
  box,
}) => {
  const request = 'tea for Zebedee'
  await using model = await scriptedModel(() => `${choose('tea-x')} ${request}`)
  new Hermes(box).useModel(model.url)
  box.edit(TEAS)
  using composer = new Composer(box.home)
  const first = await best(composer)
  await composer.compose(request, { origin: 'hermes' })
  await composer.giveFeedback(first, 'harmful', request)
  writeFiles(box.home.root, { 'state/skill-composer-health.jsonl.1': `{"query": "${request}"}\n` })
  const holders = () =>
    Object.entries(readFiles(box.home.root)).flatMap(([file, text]) =>
      text.includes('Zebedee') ? [path.dirname(file)] : [],
    )

  await box.satchel('recent', '--clear', '--dry-run')
  expect(new Set(holders())).toEqual(
    new Set(['state', 'satchel/compose', 'satchel/compose/answers']),
  )
  await box.satchel('recent', '--clear')
  expect(holders()).toEqual([])
  expect((await box.satchel('recent', '--json')).json).toEqual([])
  expect(await best(composer)).not.toBe(first)
  expect(hintSizes(box.home)).toHaveLength(1)
})
