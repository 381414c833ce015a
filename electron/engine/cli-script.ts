import path from 'node:path'

/** The command line that was built along with this engine. */
export const CLI_SCRIPT = path.join(path.dirname(process.argv[1] ?? ''), '../cli/cli.cjs')
