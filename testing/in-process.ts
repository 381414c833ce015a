import { vi } from 'vitest'
import { runProgram } from '../electron/cli/program.ts'
import { SATCHEL, type Finished } from './sandbox.ts'
import { test as spawning } from './test.ts'

/** Runs a command in this process, where its writes can be intercepted, and quickly. */
export async function satchelHere(...args: string[]): Promise<Finished> {
  const output = { stdout: '', stderr: '' }
  const spies = (['stdout', 'stderr'] as const).map((stream) =>
    vi.spyOn(process[stream], 'write').mockImplementation((text) => {
      output[stream] += String(text)
      return true
    }),
  )
  try {
    await runProgram(args)
    const json = args.includes('--json') && output.stdout ? JSON.parse(output.stdout) : undefined
    return { code: Number(process.exitCode), ...output, json }
  } finally {
    process.exitCode = undefined
    for (const spy of spies) spy.mockRestore()
  }
}

/** For tests in which the process is not the point: here `box.satchel` starts none, one call at a time. */
export const test = spawning.extend({
  async box({ box }, provide) {
    const [folder, argv] = [process.cwd(), process.argv]
    process.chdir(box.folder)
    // The composer's launcher is made from it.
    process.argv = [process.execPath, SATCHEL]
    box.satchel = satchelHere
    await provide(box)
    process.argv = argv
    process.chdir(folder)
  },
})
