import path from 'node:path'

/** The command line that was built along with this engine, or else the one that it was told of. */
export const CLI_SCRIPT =
  process.argv[3] ?? path.join(path.dirname(process.argv[1] ?? ''), '../cli/cli.cjs')
