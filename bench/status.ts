// `satchel status` on a large home in which nothing has changed.
import { rmSync } from 'node:fs'
import path from 'node:path'
import { writeFiles } from '../testing/files.ts'
import { median, timeSatchel } from './measure.ts'
import { syntheticSkills } from './synthetic.ts'

export function benchStatus(scratch: string): void {
  const rows = [1000, 10_000].map((skills) => {
    const folder = path.join(scratch, String(skills))
    const home = ['--hermes-home', path.join(folder, 'home')]
    timeSatchel([
      ...home,
      'add',
      writeFiles(path.join(folder, 'source'), syntheticSkills(skills)),
      '--allow-community',
    ])
    const [first = 0, ...later] = Array.from(
      { length: 8 },
      () => timeSatchel([...home, 'status', '--json']).seconds,
    )
    rmSync(folder, { recursive: true })
    return {
      skills,
      'first after the import (s)': Number(first.toFixed(2)),
      'median of 7 more (s)': Number(median(later).toFixed(2)),
    }
  })
  console.table(rows)
}
