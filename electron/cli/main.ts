import { CommanderError } from 'commander'
import { EXIT } from './context.ts'
import { createProgram } from './program.ts'

// `satchel list | head` closes the pipe early, which is no failure.
process.stdout.on('error', () => undefined)

createProgram()
  .parseAsync(process.argv, { from: 'node' })
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) throw error
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage
  })
