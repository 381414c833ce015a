// `satchel rank` on published queries, beside the published baselines.
import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { CORPUS, hasCorpus } from '../testing/corpus.ts'
import { writeFiles } from '../testing/files.ts'
import { measureRanking, readPool, readQueries, skillFiles } from '../testing/retrieval.ts'
import { median, SATCHEL } from './measure.ts'

/** Hit@1, Recall@10, Recall@50 and nDCG@10 for each set, then False@1, as the data set reports them. */
const BASELINES = {
  'A skill-retriever': {
    task: [12.1, 15.4, 27.7, 13],
    trigger: [34.9, 63.2, 76.2, 48.4],
    chat: [18.3, 33.6, 57, 25.6],
    negative: [3.2],
  },
  'B FTS5': {
    task: [69.7, 70.9, 82.5, 66.1],
    trigger: [45.6, 70.7, 84.2, 58.1],
    chat: [30.6, 56.2, 69.8, 43.1],
    negative: [2.8],
  },
  'C FTS5 with body': {
    task: [78.8, 80, 85.7, 75.7],
    trigger: [48.4, 74.1, 87.8, 61.1],
    chat: [41.7, 69.4, 86, 55],
    negative: [2.4],
  },
  'D per-field BM25': {
    task: [87.9, 86.5, 92.4, 83.4],
    trigger: [54.6, 83.9, 94, 69.4],
    chat: [46.8, 83.8, 92.3, 65.5],
    negative: [4.4],
  },
}

export function benchRanking(scratch: string): void {
  if (!hasCorpus) return console.log(`Skipped: there is no corpus in ${CORPUS}.`)
  const [pool, queries] = [readPool(), readQueries()]
  writeFiles(path.join(scratch, 'skills'), skillFiles(pool))
  const input = queries.map(({ id, query }) => `${JSON.stringify({ id, query })}\n`).join('')
  const output = execFileSync(process.execPath, [SATCHEL, '--hermes-home', scratch, 'rank'], {
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  })
  const lines = output
    .trim()
    .split('\n')
    .map((line): { id: string; skills: string[]; ms: number } => JSON.parse(line))
  const ids = new Map(pool.map(({ name, id }) => [name, id]))
  const answers = new Map(
    lines.map(({ id, skills }) => [id, skills.map((name) => ids.get(name) ?? '')]),
  )

  for (const set of ['task', 'trigger', 'chat', 'negative'] as const) {
    const own = queries.filter((query) => query.set === set)
    const { hit1, recall10, recall50, ndcg10, false1 } = measureRanking(own, answers)
    const columns =
      set === 'negative' ? ['False@1'] : ['Hit@1', 'Recall@10', 'Recall@50', 'nDCG@10']
    const row = (figures: number[]): object =>
      Object.fromEntries(columns.map((column, at) => [column, figures[at]]))
    const ms = median(
      lines.filter((line) => own.some(({ id }) => id === line.id)).map((line) => line.ms),
    )
    console.log(
      `${set}: ${own.length} queries over ${pool.length} skills, ${ms.toFixed(1)} ms at the median`,
    )
    console.table({
      ...Object.fromEntries(
        Object.entries(BASELINES).map(([method, figures]) => [method, row(figures[set])]),
      ),
      Satchel: row(set === 'negative' ? [false1] : [hit1, recall10, recall50, ndcg10]),
    })
  }
}
