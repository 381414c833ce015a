import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { ROOT } from '../scripts/setup/paths.ts'

export const SATCHEL = path.join(ROOT, 'bin', 'satchel.cjs')

export const REPORT_MEMORY = path.join(import.meta.dirname, 'report-memory.cjs')

export interface Run {
  readonly seconds: number
  /** The peak resident memory of Satchel's own process. */
  readonly megabytes?: number
}

/** Times one whole process, from launch to exit. */
export function timeCommand(program: string, args: readonly string[]): Run {
  const start = performance.now()
  const { status, stderr } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28 })
  const seconds = (performance.now() - start) / 1000
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${stderr}`)
  return { seconds, megabytes: peakMemory(stderr) }
}

/** In megabytes, as `REPORT_MEMORY` printed it. */
export function peakMemory(stderr: string): number | undefined {
  const kilobytes = /^maxRSS (\d+)$/m.exec(stderr)?.[1]
  return kilobytes ? Number(kilobytes) / 1024 : undefined
}

export function timeSatchel(args: readonly string[]): Run {
  return timeCommand(process.execPath, ['--require', REPORT_MEMORY, SATCHEL, ...args])
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN
}
