import { applyUndo, planUndo } from '../../core/store/undo.ts'
import { EXIT, type Context, type ExitCode, type WriteFlags } from '../context.ts'

export async function undo(
  { home, terminal }: Context,
  { json, dryRun }: WriteFlags,
): Promise<ExitCode> {
  terminal.log('INFO', `Hermes home: ${home.root}`)
  const { title } = dryRun ? planUndo(home) : await applyUndo(home)
  if (json) terminal.json({ home: home.root, title, dryRun: dryRun ?? false })
  else terminal.print(title)
  return EXIT.done
}
