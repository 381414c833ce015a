import { vi } from 'vitest'
import { createProgram } from '../electron/cli/program.ts'
import type { Finished } from './sandbox.ts'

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
    await createProgram().parseAsync(args, { from: 'user' })
    const json = args.includes('--json') ? JSON.parse(output.stdout) : undefined
    return { code: Number(process.exitCode), ...output, json }
  } finally {
    process.exitCode = undefined
    for (const spy of spies) spy.mockRestore()
  }
}
