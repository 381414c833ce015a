import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import * as fc from 'fast-check'
import { describe, expect } from 'vitest'
import { agent, skill, writeFiles } from '../../../testing/files.ts'
import { Hermes } from '../../../testing/hermes.ts'
import { SMALL_LIBRARY } from '../../../testing/library.ts'
import { measureRanking, readPool, readQueries, skillFiles } from '../../../testing/retrieval.ts'
import { SATCHEL, type Sandbox } from '../../../testing/sandbox.ts'
import { test } from '../../../testing/in-process.ts'
import { sync } from '../../../testing/test.ts'
import { Composer } from '../compose/composer.ts'
import { analyse } from './document.ts'
import { Ranker } from './ranker.ts'
import { SkillIndex } from './skill-index.ts'
import { termOf, termsOf, wordsOf } from './terms.ts'

async function ranked(box: Sandbox, request: string, asker = {}) {
  using composer = new Composer(box.home)
  return (await composer.candidates(request, asker)).names(50)
}

const withFields = (name: string, fields: string) =>
  skill(name).replace('---\n\n', `${fields}\n---\n\n`)

test('it holds what Hermes can load, less what only the user may invoke', async ({
  box,
  needs,
}) => {
  needs('hermes')
  writeFiles(box.path('shared'), { 'outer/SKILL.md': skill('outer') })
  writeFiles(box.home.root, {
    'config.yaml': `skills:\n  disabled: [off-one]\n  external_dirs: [${box.path('shared')}]\n`,
  })
  box.edit({
    'deep/er/plain/SKILL.md': skill('plain'),
    'off-one/SKILL.md': skill('off-one'),
    'elsewhere/SKILL.md': withFields('elsewhere', 'platforms: [plan9]'),
    'manual/SKILL.md': withFields('manual', 'disable-model-invocation: true'),
    'a/twin/SKILL.md': skill('twin'),
    'b/twin/SKILL.md': skill('twin'),
    '.archive/old/SKILL.md': skill('old'),
  })
  await box.satchel('add', writeFiles(box.path('pack'), { 'skills/held/SKILL.md': skill('held') }))
  const names = ['plain', 'outer', 'off-one', 'elsewhere', 'manual', 'twin', 'old', 'held']
  const views = await new Hermes(box).view(names)
  expect(names.filter((name) => views[name].success)).toEqual(['plain', 'outer', 'manual'])
  expect((await ranked(box, names.join(' '))).toSorted()).toEqual(['outer', 'plain'])
})

test('an asker gets nothing that it cannot use', async ({ box }) => {
  box.entry({ 'agents/tea-taster.md': agent('tea-taster'), 'skills/tea/SKILL.md': skill('tea') })
  await sync(box)
  writeFiles(box.home.root, { 'config.yaml': 'skills: {platform_disabled: {telegram: [tea]}}' })
  expect(await ranked(box, 'tea')).toEqual(['tea', 'kit/agent/tea-taster'])
  expect(await ranked(box, 'tea', { mode: 'subagent' })).toEqual(['tea'])
  expect(await ranked(box, 'tea', { platform: 'telegram' })).toEqual(['kit/agent/tea-taster'])
})

test.for([5, 250])('among %i skills, every change is noticed', async (size, { box }) => {
  box.edit(
    Object.fromEntries(
      Array.from({ length: size }, (_, n) => [`all/s${n}/SKILL.md`, skill(`s${n}`)]),
    ),
  )
  using composer = new Composer(box.home)
  const after = async (change: () => void) => {
    await composer.candidates('')
    change()
    await sleep(30)
    return (await composer.candidates('zebra')).names(50).toSorted()
  }
  const file = (name: string) => path.join(box.home.skills, 'all', name, 'SKILL.md')
  expect(await after(() => writeFileSync(file('s1'), skill('s1', 'zebra')))).toEqual(['s1'])
  expect(await after(() => box.edit({ 'new/deep/SKILL.md': skill('deep', 'zebra') }))).toEqual([
    'deep',
    's1',
  ])
  expect(
    await after(() => {
      renameSync(path.join(box.home.skills, 'all/s1'), box.path('away'))
      box.edit({ 'all/s1/SKILL.md': skill('s1') })
    }),
  ).toEqual(['deep'])
  expect(await after(() => writeFileSync(file('s1'), skill('s1', 'a zebra')))).toEqual([
    'deep',
    's1',
  ])
  expect(
    await after(() => writeFiles(box.home.root, { 'config.yaml': 'skills: {disabled: s1}' })),
  ).toEqual(['deep'])
  expect(await after(() => box.edit({ 'new/deep/SKILL.md': null }))).toEqual([])
})

test('a damaged index is built again, and a dry run writes none', async ({ box }) => {
  box.edit(SMALL_LIBRARY)
  expect((await box.satchel('rebuild', '--dry-run', '--json')).json).toMatchObject({
    skills: 5,
    bytes: 0,
  })
  const { file } = new SkillIndex(box.home).info()
  writeFileSync(file, readFileSync(file).fill(7, 20))
  expect(await ranked(box, 'changelog')).toEqual(['release-notes'])
  expect((await box.satchel('info', '--json')).json).toMatchObject({
    skills: 5,
    bytes: expect.toSatisfy((bytes) => bytes > 0),
  })
})

describe('ranking', () => {
  test.for([
    ['an identifier by its parts', 'the effect runs twice', 'react-hooks'],
    ['an identifier whole', 'useeffect', 'react-hooks'],
    ['a path', 'tests/unit_test.py', 'unit-tests'],
    ['a sign in a name', 'C++', 'native'],
    ['accents', 'RESUME', 'resume-help'],
    ['Chinese', '帮我翻译这份合同', 'zh'],
    ['Japanese', '議事録をまとめて', 'ja'],
    ['a typo', 'chagnelog', 'release-notes'],
    [
      'many pages',
      `${'Some long background on nothing. '.repeat(5000)}Now speed up the slow queries.`,
      'postgres-tuning',
    ],
    ['query syntax', '"NEAR(pytest* OR -', 'unit-tests'],
  ])('understands %s', async ([, request, first], { box }) => {
    const others = {
      zh: '把合同翻译成英文',
      ja: '会議の議事録を作成する',
      native: 'Write C++ code.',
      plain: 'Write C code.',
      'resume-help': 'Polish a résumé.',
    }
    box.edit({
      ...SMALL_LIBRARY,
      ...skillFiles(
        Object.entries(others).map(([name, description]) => ({ name, description, body: '' })),
      ),
    })
    expect((await ranked(box, request))[0]).toBe(first)
  })

  test('what a skill says it is not for counts for the skill that it names', async ({ box }) => {
    box.edit({
      ...SMALL_LIBRARY,
      ...skillFiles([
        {
          name: 'docs',
          description: 'Write guides. Do not use for announcements (use release-notes).',
          body: '',
        },
      ]),
    })
    expect(await ranked(box, 'announcement')).toEqual(['release-notes'])
  })

  test('the quick way to cut text gives the terms of the plain one', async () => {
    const piece = fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom('the', 'useEffect', 'C#', '翻译', ' ', 'tests'),
    )
    await fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        expect(termsOf(pieces.join(''))).toEqual(wordsOf(pieces.join('')).map(termOf))
      }),
      { seed: 1 },
    )
  })

  test('after any updates it scores as if it had been built at once', async () => {
    const text = fc
      .array(fc.constantFrom('red', 'green', 'blue', 'skill-1', 'skill-2.'), { maxLength: 8 })
      .map((words) => words.join(' '))
    await fc.assert(
      fc.property(
        fc.array(fc.tuple(fc.nat(4), fc.option(text)), { maxLength: 40, size: 'max' }),
        (changes) => {
          const [ranker, items] = [new Ranker(), new Map()]
          for (const [number, body] of changes) {
            const name = `skill-${number}`
            if (body === null) items.delete(name)
            else items.set(name, { name, analysis: analyse(name, body, body) })
            ranker.update([...items.values()])
          }
          const scores = (one: Ranker<never>) =>
            one
              .search('red green skill')
              .top(9)
              .map(({ score }) => score.toFixed(6))
          expect(scores(ranker)).toEqual(scores(new Ranker().update([...items.values()])))
        },
      ),
      { seed: 1, numRuns: 40 },
    )
  })

  test('feedback nudges, and cannot take over', async ({ box }) => {
    box.edit({
      ...SMALL_LIBRARY,
      'tea-x/SKILL.md': skill('tea-x'),
      'tea-y/SKILL.md': skill('tea-y'),
    })
    using composer = new Composer(box.home)
    const [first, second] = await ranked(box, 'tea')
    await composer.giveFeedback(first, 'harmful', 'tea')
    await composer.giveFeedback(second, 'useful', 'tea')
    expect(await ranked(box, 'tea')).toEqual([second, first])
    for (let n = 0; n < 200; n += 1)
      await composer.giveFeedback('unit-tests', 'useful', `write release notes ${n}`)
    expect(await ranked(box, 'write release notes')).toEqual(['release-notes', 'unit-tests'])
  })

  test('it stays above a fixed floor on the published queries, which it was tuned on', ({
    needs,
  }) => {
    needs('corpus')
    const ranker = new Ranker().update(
      readPool().map((one) => ({ ...one, analysis: analyse(one.name, one.description, one.body) })),
    )
    const measure = (set: string) => {
      const queries = readQueries().filter((query) => query.set === set)
      return measureRanking(
        queries,
        new Map(
          queries.map(({ id, query }) => [
            id,
            ranker
              .search(query)
              .top(50)
              .map(({ item }) => item.id),
          ]),
        ),
      )
    }
    expect(measure('task').ndcg10).toBeGreaterThanOrEqual(83.4)
    expect(measure('trigger').ndcg10).toBeGreaterThanOrEqual(71.4)
    expect(measure('chat').ndcg10).toBeGreaterThanOrEqual(67.5)
    expect(measure('negative').false1).toBeLessThanOrEqual(5)
  })

  test('rank answers line by line, and goes on after a bad one', async ({ box }) => {
    box.edit(SMALL_LIBRARY)
    const input = '\uFEFF{"id":1,"query":"write tests"}\r\n\r\nnonsense\n{"id":"b","query":""}'
    const { code, stdout } = await box.run(process.execPath, [SATCHEL, 'rank', '--top', '1'], {
      input,
    })
    expect(code).toBe(1)
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { id: 1, skills: ['unit-tests'], ms: expect.any(Number) },
      { error: expect.stringContaining('Line 3') },
      { id: 'b', skills: [] },
    ])
  })
})

describe('a capability tree', () => {
  const skills =
    '[{id: api-design}, {name: stranger, description: ">", github_url: "https://example.com/x"}, {id: api-design}]'
  test.for([
    [
      'recursive',
      `children: [{name: Work, children: [{name: Architecture, description: Shapes, skills: ${skills}}]}]`,
    ],
    [
      'legacy',
      `domains: {w: {name: Work, types: {a: {name: Architecture, description: Shapes, skills: ${skills}}}}}`,
    ],
  ])('in the %s form gives categories, and adds nothing to a hint', async ([, text], { box }) => {
    box.edit(SMALL_LIBRARY)
    writeFiles(box.folder, { 'tree.yaml': text })
    expect((await box.satchel('rebuild', '--tree', 'tree.yaml', '--json')).json).toMatchObject({
      skills: 5,
      tree: { skills: 2 },
    })
    expect(await ranked(box, 'architecture stranger')).toEqual(['api-design'])
    expect(new SkillIndex(box.home).tree.search('stranger', 5)).toEqual([
      {
        name: 'stranger',
        description: 'Shapes',
        categories: ['Work', 'Architecture'],
        url: 'https://example.com/x',
      },
    ])
  })

  test.for(['a: [', 'just: words', ''])('that reads "%s" is refused', async (text, { box }) => {
    writeFiles(box.folder, { 'tree.yaml': text })
    expect(await box.satchel('rebuild', '--tree', 'tree.yaml')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('is no capability tree'),
    })
  })
})
