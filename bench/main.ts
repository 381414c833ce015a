// `npm run bench` runs every benchmark; `npm run bench -- import` only the named ones.
// Arguments after `mentions` that name no benchmark are repositories for it to measure.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import path from 'node:path'
import { enterEnvironment } from '../testing/environment.ts'
import { benchApp } from './app.ts'
import { benchCache } from './cache.ts'
import { benchCarried } from './carried.ts'
import { benchChecks } from './checks.ts'
import { benchDiff } from './diff.ts'
import { benchDiscover } from './discover.ts'
import { benchHookSupport } from './hook-support.ts'
import { benchHooks } from './hooks.ts'
import { benchImport } from './import.ts'
import { benchIndex } from './index.ts'
import { benchKills } from './kills.ts'
import { benchLock } from './lock.ts'
import { benchMentions } from './mentions.ts'
import { benchOnDemand } from './on-demand.ts'
import { benchRanking } from './ranking.ts'
import { benchRemote } from './remote.ts'
import { benchRtk } from './rtk.ts'
import { benchScan } from './scan.ts'
import { benchSets } from './sets.ts'
import { benchStatus } from './status.ts'

const BENCHMARKS: Record<string, (scratch: string) => void | Promise<void>> = {
  import: benchImport,
  cache: benchCache,
  mentions: (scratch) => benchMentions(scratch, repositories),
  status: benchStatus,
  lock: benchLock,
  carried: benchCarried,
  app: benchApp,
  remote: benchRemote,
  diff: benchDiff,
  scan: benchScan,
  ranking: benchRanking,
  index: benchIndex,
  discover: benchDiscover,
  checks: benchChecks,
  'on-demand': benchOnDemand,
  sets: benchSets,
  rtk: benchRtk,
  hooks: benchHooks,
  'hook-support': benchHookSupport,
  kills: benchKills,
}

const args = process.argv.slice(2)
const isRepository = (arg: string, place: number): boolean =>
  !Object.hasOwn(BENCHMARKS, arg) && args.slice(0, place).includes('mentions')
const repositories = args.filter(isRepository)
const wanted =
  args.length > 0 ? args.filter((arg, place) => !isRepository(arg, place)) : Object.keys(BENCHMARKS)
const root = mkdtempSync(path.join(tmpdir(), 'satchel-bench-'))
enterEnvironment(root)
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.versions.node}`,
)

try {
  for (const name of wanted) {
    const benchmark = BENCHMARKS[name]
    if (!benchmark) throw new Error(`Choose from: ${Object.keys(BENCHMARKS).join(', ')}`)
    console.log(`\n== ${name} ==`)
    mkdirSync(path.join(root, name))
    await benchmark(path.join(root, name))
  }
} finally {
  rmSync(root, { recursive: true, force: true })
}
