import { HOSTED_COMMANDS, type HostedId } from '../../../shared/agents.ts'
import { SatchelError } from '../../core/base/errors.ts'
import { runHosted } from '../../core/interop/adk/hosted.ts'
import { EXIT, type Context, type ExitCode, type WriteFlags } from '../context.ts'
import { linesOf } from '../terminal.ts'

type HostedFlags = WriteFlags & { url?: string; yes?: boolean }

export function hosted(id: HostedId): (context: Context, flags: HostedFlags) => Promise<ExitCode> {
  const { command, effects } = HOSTED_COMMANDS[id]
  return async ({ terminal }, { json, dryRun = false, url, yes }) => {
    terminal.log('INFO', [
      `This runs your own "${command}".`,
      ...effects.map((effect) => `  ${effect}`),
    ])
    if (!dryRun && !yes && !(terminal.isInteractive && (await terminal.confirm('Go ahead?'))))
      throw new SatchelError('refused', 'It was not run.', 'To go ahead, run again with --yes.')
    let shown = ''
    // Whole lines only, since a secret is recognised only once all of it is there.
    const follow = (text: string): void => {
      const lines = text.slice(0, text.lastIndexOf('\n') + 1)
      if (lines.length > shown.length) terminal.log('INFO', linesOf(lines.slice(shown.length)))
      shown = lines
    }
    const output = dryRun
      ? ''
      : await runHosted(id, url, { onProgress: ({ detail = '' }) => follow(detail) })
    if (json) terminal.json({ command, effects, dryRun, output })
    else terminal.print(dryRun ? 'This was a dry run: nothing was run.' : `${command} succeeded.`)
    return EXIT.done
  }
}
