import { runProgram } from './program.ts'

// `satchel list | head` closes the pipe early, which is no failure.
process.stdout.on('error', () => undefined)

void runProgram(process.argv.slice(2))
