import { ATTEND } from './context.ts'
import { runProgram } from './program.ts'

// `satchel list | head` closes the pipe early, which is no failure.
process.stdout.on('error', () => undefined)

const args = process.argv.slice(2)
if (args[0] === ATTEND) void import('./remote/far-side.ts').then(({ attend }) => attend())
else void runProgram(args)
