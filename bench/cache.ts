// What one small skill costs in a 200 MB repository, and an ordinary plugin in round trips.
import { execFile } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import path from 'node:path'
import { promisify } from 'node:util'
import { forecast } from '../electron/core/requests/preview.ts'
import { homeAt } from '../electron/core/hermes/home.ts'
import { discover } from '../electron/core/sources/discover.ts'
import { Fetcher } from '../electron/core/sources/fetcher.ts'
import { corpusRepository, hasCorpus } from '../testing/corpus.ts'
import { marketplace, skill, writeFiles } from '../testing/files.ts'
import { serveGit, type GitServer } from '../testing/git-server.ts'
import { Repository } from '../testing/repository.ts'
import { SATCHEL } from './measure.ts'

const MB = 1024 ** 2
const TARGET_MB = 20
const SKILL = 'plugins/kit/skills/tool'

const SHAPES = [
  { name: '4 files of 50 MB', count: 4, bytes: 50 * MB },
  { name: '40,000 files of 5 KB', count: 40_000, bytes: 5 * 1024 },
]

/** Another build to measure, such as the last release. */
const PROGRAM = process.env.SATCHEL_BENCH_PROGRAM ?? SATCHEL

export async function benchCache(scratch: string): Promise<void> {
  await using server = await serveGit(scratch)
  // So that the short forms and page links lead to the server.
  Object.assign(process.env, {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.${server.url}/.insteadOf`,
    GIT_CONFIG_VALUE_0: 'https://github.com/',
  })
  try {
    await ordinaryPlugin(scratch, server)
    for (const shape of SHAPES) await monorepo(scratch, server, shape)
  } finally {
    delete process.env.GIT_CONFIG_COUNT
  }
}

async function monorepo(
  scratch: string,
  server: GitServer,
  { name, count, bytes }: (typeof SHAPES)[number],
): Promise<void> {
  const upstream = new Repository(path.join(scratch, 'o', 'mono.git'))
  for (const setting of [
    'uploadpack.allowFilter true',
    'core.compression 0',
    'pack.window 0',
    'gc.auto 0',
  ])
    upstream.git('config', ...setting.split(' '))
  const change = (files: number): void => {
    for (let index = 0; index < files; index += 1)
      writeFiles(upstream.folder, { [`data/${index % 200}/${index}.bin`]: randomBytes(bytes) })
    upstream.commit()
  }
  writeFiles(upstream.folder, {
    ...marketplace([{ name: 'kit', source: './plugins/kit' }]),
    [`${SKILL}/SKILL.md`]: skill('tool', 'How to use the tool.\n'.repeat(50)),
    [`${SKILL}/references/more.md`]: 'More about it.\n'.repeat(50),
  })
  change(count)
  upstream.git('gc', '--quiet')

  const home = path.join(scratch, 'home')
  const git = 'https://github.com/o/mono.git'
  const sync = (fields: object) => (): Promise<unknown> => {
    writeFiles(home, { 'plugin-sync.yaml': JSON.stringify([{ name: 'kit', git, ...fields }]) })
    return satchel(home, 'sync')
  }
  const ways: Record<string, () => Promise<unknown>> = {
    'owner/repo@skill': () => satchel(home, 'add', 'o/mono@tool', '--allow-community'),
    'install owner/repo/path': () =>
      satchel(home, 'install', `o/mono/${SKILL}`, '--allow-community'),
    'a page link': () =>
      satchel(home, 'add', `https://github.com/o/mono/tree/main/${SKILL}`, '--allow-community'),
    "the import dialog's look": async () => {
      await using fetcher = new Fetcher(homeAt(home))
      await discover(fetcher, { git })
      await forecast(homeAt(home), fetcher, { git })
    },
    'tap add': () => satchel(home, 'tap', 'add', 'o/mono'),
    plugin: sync({ plugin: 'kit' }),
    include: sync({ include: ['tool'] }),
    subdir: sync({ subdir: SKILL }),
  }
  const rows = []
  for (const [way, work] of Object.entries(ways)) {
    rmSync(home, { recursive: true, force: true })
    rows.push({ way, ...(await measured(home, server, work)) })
  }
  for (const round of [1, 2, 3]) {
    change(count / 4)
    rows.push({
      way: `… 50 MB change, ${round}`,
      ...(await measured(home, server, () => satchel(home, 'sync'))),
    })
  }
  rows.push({ way: '… prune', ...(await measured(home, server, () => satchel(home, 'prune'))) })
  console.log(`\nOne skill beside ${name}`)
  console.table(rows)
  const most = Math.max(...rows.map((row) => row['cache MB']))
  console.log(`At most ${most} MB of cache; the target is under ${TARGET_MB} MB.`)
  for (const folder of [upstream.folder, home]) rmSync(folder, { recursive: true })
}

async function ordinaryPlugin(scratch: string, server: GitServer): Promise<void> {
  if (!hasCorpus) return
  const upstream = corpusRepository('compound-engineering-2026-04', scratch)
  upstream.git('config', 'uploadpack.allowFilter', 'true')
  upstream.git('gc', '--quiet')
  const home = path.join(scratch, 'home')
  const git = `${server.url}/${path.basename(upstream.folder)}`
  const subdir = 'plugins/compound-engineering'
  writeFiles(home, { 'plugin-sync.yaml': JSON.stringify([{ name: 'kit', git, subdir }]) })
  const sync = () => measured(home, server, () => satchel(home, 'sync'))
  const [first, unchanged] = [await sync(), await sync()]
  upstream.commit({ [`${subdir}/skills/new/SKILL.md`]: skill('new') })
  console.log('\ncompound-engineering (April)')
  console.table({ first, unchanged, update: await sync() })
}

function satchel(home: string, ...args: string[]): Promise<unknown> {
  return promisify(execFile)(process.execPath, [PROGRAM, '--hermes-home', home, ...args], {
    env: { ...process.env, GIT_TRACE: `${home}.trace` },
  })
}

async function measured(home: string, server: GitServer, work: () => Promise<unknown>) {
  const trace = `${home}.trace`
  rmSync(trace, { force: true })
  Object.assign(server, { requests: 0, bytes: 0 })
  const start = performance.now()
  await work()
  const seconds = Number(((performance.now() - start) / 1000).toFixed(1))
  return {
    'cache MB': inMegabytes(blocksOf(path.join(home, 'satchel', 'cache'))),
    'sent MB': inMegabytes(server.bytes),
    requests: server.requests,
    gits: existsSync(trace) ? readFileSync(trace, 'utf8').match(/ built-in: git /g)?.length : '',
    seconds,
  }
}

/** As `du` counts. */
function blocksOf(folder: string): number {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => lstatSync(path.join(folder, name)).blocks * 512)
    .reduce((sum, size) => sum + size, 0)
}

function inMegabytes(bytes: number): number {
  return Number((bytes / MB).toFixed(1))
}
