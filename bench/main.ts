// `npm run bench` runs every benchmark; `npm run bench -- import` only the named ones.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import path from 'node:path'
import { enterEnvironment } from '../testing/environment.ts'
import { benchApp } from './app.ts'
import { benchCarried } from './carried.ts'
import { benchDiff } from './diff.ts'
import { benchImport } from './import.ts'
import { benchIndex } from './index.ts'
import { benchKills } from './kills.ts'
import { benchRanking } from './ranking.ts'
import { benchRtk } from './rtk.ts'
import { benchScan } from './scan.ts'
import { benchStatus } from './status.ts'

const BENCHMARKS: Record<string, (scratch: string) => void | Promise<void>> = {
  import: benchImport,
  status: benchStatus,
  carried: benchCarried,
  app: benchApp,
  diff: benchDiff,
  scan: benchScan,
  ranking: benchRanking,
  index: benchIndex,
  rtk: benchRtk,
  kills: benchKills,
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)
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
