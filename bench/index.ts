// The index and the Hermes plugin, at 10,000 skills of real text.
import { spawnSync } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { Composer } from '../electron/core/compose/composer.ts'
import { CORPUS, hasCorpus } from '../testing/corpus.ts'
import { skill } from '../testing/files.ts'
import { Hermes } from '../testing/hermes.ts'
import { choose, composerQuestion, scriptedModel } from '../testing/model.ts'
import { readPool, readQueries, skillFiles, type PoolSkill } from '../testing/retrieval.ts'
import { Sandbox } from '../testing/sandbox.ts'
import { median, peakMemory, REPORT_MEMORY, SATCHEL, timeSatchel } from './measure.ts'

const SKILLS = 10_000

/** The retrieval pool, repeated under other names. */
export function realSkills(amount: number): Omit<PoolSkill, 'id'>[] {
  const pool = readPool()
  return Array.from({ length: Math.ceil(amount / pool.length) }, (_, copy) =>
    pool.map((one) => ({
      ...one,
      name: copy > 0 ? `${one.name.slice(0, 60)}-v${copy}` : one.name,
    })),
  )
    .flat()
    .slice(0, amount)
}

export async function benchIndex(): Promise<void> {
  if (!hasCorpus) return console.log(`Skipped: there is no corpus in ${CORPUS}.`)
  using box = new Sandbox()
  const skills = realSkills(SKILLS)
  box.edit(skillFiles(skills))
  const queries = readQueries()
    .filter(({ set }) => set === 'trigger')
    .map(({ query }) => query)
  const building = runEngine(queries.slice(0, 1))
  const build = timeSatchel(['rebuild'])
  const engine = runEngine(queries)
  const figures = {
    'full build (s)': build.seconds,
    'engine while it builds, peak MB': building,
    'start with a built index (s)': timeSatchel(['info']).seconds,
    [`engine over ${queries.length} requests, peak MB`]: engine,
    ...(await timeLiveIndex(box, queries, skills)),
    'warm hook in Hermes, median ms': await timeHook(box, queries.slice(0, 200)),
  }
  console.table(
    Object.fromEntries(
      Object.entries(figures).map(([what, value = 0]) => [what, Number(value.toFixed(2))]),
    ),
  )
}

function runEngine(queries: readonly string[]): number | undefined {
  const common = {
    protocol: 1,
    method: 'compose',
    canDelegate: true,
    platform: 'cli',
    offline: true,
    deadline: 0,
  }
  const input = queries
    .map((request, id) => `${JSON.stringify({ ...common, id, request })}\n`)
    .join('')
  return peakMemory(
    spawnSync(process.execPath, ['--require', REPORT_MEMORY, SATCHEL, 'serve'], {
      input,
      encoding: 'utf8',
    }).stderr,
  )
}

async function timeLiveIndex(
  box: Sandbox,
  queries: readonly string[],
  skills: readonly { name: string }[],
): Promise<Record<string, number>> {
  using composer = new Composer(box.home)
  const time = async (query: string): Promise<number> => {
    const start = performance.now()
    ;(await composer.candidates(query)).ranking(50)
    return performance.now() - start
  }
  const after = async (change: (round: number) => void): Promise<number> => {
    const times = []
    for (let round = 0; round < 9; round += 1) {
      change(round)
      await sleep(20)
      times.push(await time(`zebrafish${round}`))
    }
    if ((await composer.candidates('zebrafish8')).names(50).length === 0)
      throw new Error('The change was missed.')
    return median(times)
  }
  await time('')
  const times = []
  for (const query of queries) times.push(await time(query))
  return {
    'short query, median ms': median(times),
    'one skill changed, median ms': await after((round) =>
      box.edit({
        [`${skills[round]?.name}/SKILL.md`]: skill(skills[round]?.name ?? '', `zebrafish${round}`),
      }),
    ),
    'one skill added, median ms': await after((round) =>
      box.edit({ [`new-${round}/SKILL.md`]: skill(`new-${round}`, `zebrafish${round}`) }),
    ),
  }
}

/** The model is a loopback server that answers at once, and its time is included. */
async function timeHook(box: Sandbox, queries: readonly string[]): Promise<number> {
  await using model = await scriptedModel((request) =>
    choose(composerQuestion(request)?.candidates[0]?.name ?? ''),
  )
  const hermes = new Hermes(box)
  hermes.useModel(model.url)
  await box.satchel('hook', 'install', 'composer')
  const turns = await hermes.runHooks(
    ...queries.map((user_message): [string, object] => ['pre_llm_call', { user_message }]),
  )
  if (model.requests.length < queries.length * 0.9)
    throw new Error('The hook did not reach the model.')
  return median(turns.map(({ ms }) => ms))
}
