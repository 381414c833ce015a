// Published requests with the skills that fit them. They are not part of the project, and may be absent.
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { gunzipSync } from 'node:zlib'
import { CORPUS } from './corpus.ts'
import type { Files } from './files.ts'

export interface PoolSkill {
  id: string
  name: string
  description: string
  body: string
}

export interface LabelledQuery {
  id: string
  set: 'task' | 'trigger' | 'chat' | 'negative'
  query: string
  gold: string[]
  not_gold: string[]
}

function readLines<T>(name: string): T[] {
  const data = readFileSync(path.join(CORPUS, 'retrieval', name))
  const text = (name.endsWith('.gz') ? gunzipSync(data) : data).toString()
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
}

export const readPool = (): PoolSkill[] => readLines('pool.jsonl.gz')
export const readQueries = (): LabelledQuery[] => readLines('queries-dev.jsonl')

export function skillFiles(skills: readonly Omit<PoolSkill, 'id'>[]): Files {
  return Object.fromEntries(
    skills.map(({ name, description, body }) => [
      `${name}/SKILL.md`,
      `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}\n---\n${body}`,
    ]),
  )
}

/** Each in percent. `answers` holds the ids of the top 50 for each query. */
export function measureRanking(
  queries: readonly LabelledQuery[],
  answers: ReadonlyMap<string, string[]>,
) {
  const gain = (rank: number) => 1 / Math.log2(rank + 2)
  const sum = (values: number[]) => values.reduce((total, value) => total + value, 0)
  const mean = (measure: (query: LabelledQuery, top: string[]) => number) =>
    Number(
      (
        (100 * sum(queries.map((query) => measure(query, answers.get(query.id) ?? [])))) /
        queries.length
      ).toFixed(1),
    )
  const recall = (depth: number) =>
    mean(
      ({ gold }, top) => top.slice(0, depth).filter((id) => gold.includes(id)).length / gold.length,
    )
  return {
    hit1: mean(({ gold }, [first = '']) => Number(gold.includes(first))),
    recall10: recall(10),
    recall50: recall(50),
    ndcg10: mean(
      ({ gold }, top) =>
        sum(top.slice(0, 10).map((id, rank) => (gold.includes(id) ? gain(rank) : 0))) /
        sum(gold.slice(0, 10).map((_, rank) => gain(rank))),
    ),
    false1: mean(({ not_gold }, [first = '']) => Number(not_gold.includes(first))),
  }
}
