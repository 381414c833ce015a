// First and no-op sync, beside hermetic on the same config files.
import { spawnSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { corpusRepository, CORPUS, hasCorpus } from '../testing/corpus.ts'
import { median, timeCommand, timeSatchel, type Run } from './measure.ts'

interface Scenario {
  readonly name: string
  readonly entries: readonly object[]
  readonly rounds: number
  readonly url: string
}

interface Tool {
  readonly name: string
  readonly sync: (args: string[]) => Run
  readonly clones: string
}

export function benchImport(scratch: string): void {
  if (!hasCorpus) return console.log(`Skipped: there is no plugin corpus in ${CORPUS}.`)
  const tools = findTools()
  const start = median(
    Array.from({ length: 9 }, () => timeCommand(process.execPath, ['-e', '']).seconds),
  )
  console.log(
    `This Node takes ${start.toFixed(2)} s just to start, which every Satchel figure includes.`,
  )
  for (const { name, entries, rounds, url } of scenarios(scratch)) {
    const config = path.join(scratch, 'plugin-sync.yaml')
    writeFileSync(config, JSON.stringify(entries))
    // The tools take turns, so that a busy moment does not count against just one of them.
    const floors: number[] = []
    const samples = Array.from({ length: rounds }, () => {
      floors.push(cloneAndCopy(url, scratch))
      return tools.map((tool) => syncTwice(tool, config, scratch))
    })
    const rows = tools.map((tool, index) => {
      const own = samples.flatMap((round) => round[index] ?? [])
      const peaks = own.flatMap(({ first, again }) =>
        [first.megabytes ?? [], again.megabytes ?? []].flat(),
      )
      return {
        tool: tool.name,
        'first sync (s)': Number(median(own.map(({ first }) => first.seconds)).toFixed(2)),
        'no-op sync (s)': Number(median(own.map(({ again }) => again.seconds)).toFixed(2)),
        'peak MB': peaks.length > 0 ? Math.round(Math.max(...peaks)) : '',
        items: own[0]?.items,
        clones: own[0]?.clones,
      }
    })
    console.log(`\n${name} (median of ${rounds})`)
    console.table(rows)
    const [ours, theirs] = rows
    const floor = median(floors)
    const times = ((ours?.['first sync (s)'] ?? 0) / floor).toFixed(1)
    console.log(
      `A shallow clone and a copy take ${floor.toFixed(2)} s; the first sync ${times} times that.`,
    )
    if (!ours || !theirs) continue
    for (const column of ['first sync (s)', 'no-op sync (s)'] as const) {
      console.log(
        `${column.slice(0, -4)}: ${(theirs[column] / ours[column]).toFixed(1)} times as fast`,
      )
    }
  }
}

/** The least that any importer has to do, in seconds. */
function cloneAndCopy(url: string, scratch: string): number {
  const [clone, copy] = [path.join(scratch, 'clone'), path.join(scratch, 'copy')]
  const { seconds } = timeCommand('git', ['clone', '--quiet', '--depth=1', url, clone])
  const start = performance.now()
  cpSync(path.join(clone, 'plugins'), copy, { recursive: true })
  const copying = (performance.now() - start) / 1000
  for (const folder of [clone, copy]) rmSync(folder, { recursive: true })
  return seconds + copying
}

function findTools(): Tool[] {
  const satchel = { name: 'satchel', sync: timeSatchel, clones: 'satchel/cache' }
  const hermetic = process.env.HERMETIC ?? 'hermetic'
  if (spawnSync(hermetic, ['--version']).status === 0) {
    return [
      satchel,
      { name: 'hermetic', sync: (args) => timeCommand(hermetic, args), clones: 'plugins' },
    ]
  }
  console.log(
    'hermetic was not found, so Satchel runs alone. Put it on PATH, or name it in HERMETIC.',
  )
  return [satchel]
}

function scenarios(scratch: string): Scenario[] {
  const single = corpusRepository('compound-engineering-2026-04', scratch)
  const market = corpusRepository('wshobson-agents', scratch)
  // Packed, as a server would hold them.
  for (const repository of [single, market]) repository.git('gc', '--quiet')
  const { plugins }: { plugins: { name: string; source: unknown }[] } = JSON.parse(
    readFileSync(path.join(market.folder, '.claude-plugin/marketplace.json'), 'utf8'),
  )
  const entries = plugins.flatMap(({ name, source }) =>
    typeof source === 'string' ? [{ name, git: market.url, subdir: source.replace('./', '') }] : [],
  )
  return [
    {
      name: 'compound-engineering (April) as one entry',
      entries: [
        { name: 'compound-engineering', git: single.url, subdir: 'plugins/compound-engineering' },
      ],
      rounds: 9,
      url: single.url,
    },
    { name: `wshobson-agents as ${entries.length} entries`, entries, rounds: 3, url: market.url },
  ]
}

function syncTwice(
  tool: Tool,
  config: string,
  scratch: string,
): { first: Run; again: Run; items: number; clones: number } {
  const home = path.join(scratch, 'home')
  const args = ['--hermes-home', home, 'sync', '--config', config]
  const [first, again] = [tool.sync(args), tool.sync(args)]
  const files = readdirSync(path.join(home, 'skills'), { recursive: true, encoding: 'utf8' })
  const clones = readdirSync(path.join(home, tool.clones), { withFileTypes: true }).filter(
    (entry) => entry.isDirectory(),
  )
  rmSync(home, { recursive: true })
  return {
    first,
    again,
    items: files.filter((file) => path.basename(file) === 'SKILL.md').length,
    clones: clones.length,
  }
}
