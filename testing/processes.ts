import { execFileSync } from 'node:child_process'

/** The command lines of the living processes that contain `mark`. */
export function processesWith(mark: string): string[] {
  return execFileSync('ps', ['-eww', '-o', 'args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(mark))
}
