// A process with all its descendants, as Linux accounts for them.
import { readdirSync, readFileSync } from 'node:fs'

const TICKS_PER_SECOND = 100

function read(file: string): string {
  try {
    return readFileSync(`/proc/${file}`, 'utf8')
  } catch {
    return ''
  }
}

/** The fields of `stat` that follow the name. */
function statOf(pid: number): number[] {
  return read(`${pid}/stat`)
    .replace(/^.*\) /s, '')
    .split(' ')
    .map(Number)
}

function familyOf(root: number): number[] {
  const children = Map.groupBy(
    readdirSync('/proc').map(Number).filter(Boolean),
    (pid) => statOf(pid)[1],
  )
  const visit = (pid: number): number[] => [pid, ...(children.get(pid) ?? []).flatMap(visit)]
  return visit(root)
}

export function cpuSeconds(root: number): number {
  const ticks = familyOf(root).flatMap((pid) => statOf(pid).slice(11, 13))
  return ticks.reduce((sum, value) => sum + value, 0) / TICKS_PER_SECOND
}

/** In megabytes. It is the proportional set size, so what the processes share counts once. */
export function memoryOf(root: number): number {
  return familyOf(root).reduce(
    (sum, pid) => sum + Number(/^Pss: +(\d+)/m.exec(read(`${pid}/smaps_rollup`))?.[1] ?? 0) / 1024,
    0,
  )
}
