import { failuresOf } from '../../../shared/plan.ts'
import type { Target } from '../../../shared/taps.ts'
import { count } from '../../../shared/words.ts'
import { plain } from '../../core/actions/prepared.ts'
import { SatchelError } from '../../core/base/errors.ts'
import {
  planExport,
  planSend,
  requireClearWay,
  type PlannedExport,
} from '../../core/interop/export/export.ts'
import { packedAsJson, packSkills } from '../../core/interop/export/packing.ts'
import { runChange } from '../change.ts'
import { DRY_RUN_NOTE, EXIT, type Context, type ExitCode, type WriteFlags } from '../context.ts'
import { readInput } from '../input.ts'
import { logOutcome } from '../outcome.ts'
import { perform } from './install.ts'
import type { SyncFlags } from './sync.ts'

interface CopyFlags extends WriteFlags {
  readonly replace?: boolean
}

export async function exportSkills(
  context: Context,
  skills: string[],
  flags: CopyFlags & { dir?: string; plugin?: string | true; forHermes?: boolean },
): Promise<ExitCode> {
  const { home, terminal } = context
  const plugin = flags.plugin === true ? '' : flags.plugin
  const { dir: folder, forHermes } = flags
  if (folder !== undefined)
    return write(context, flags, () => planExport(home, { skills, folder, plugin, forHermes }))
  if (plugin !== undefined)
    throw new SatchelError('bad-input', 'A plugin needs a folder.', 'Add --dir.')
  const packed = packSkills(home, skills, forHermes ? 'hermes' : 'standard')
  terminal.json(packedAsJson(packed))
  for (const { name, problem } of packed.leftOut) terminal.problem(problem, name)
  return packed.leftOut.length > 0 ? EXIT.failed : EXIT.done
}

export function send(
  context: Context,
  skills: string[],
  flags: CopyFlags & { target: Exclude<Target, 'hermes'> },
): Promise<ExitCode> {
  return write(context, flags, () => planSend(context.home, { skills, target: flags.target }))
}

export async function importLearned(
  context: Context,
  file: string | undefined,
  flags: SyncFlags,
): Promise<ExitCode> {
  return perform(context, { type: 'learned', text: file && (await readInput(file)) }, flags)
}

async function write(
  context: Context,
  flags: CopyFlags,
  plan: () => PlannedExport,
): Promise<ExitCode> {
  const [{ home, terminal }, { json, replace, dryRun = false }] = [context, flags]
  const checked = (): PlannedExport => {
    const planned = plan()
    if (!replace) requireClearWay(planned.report)
    return planned
  }
  const { view, outcome } = await runChange(context, flags, plain(checked))
  const { report } = view
  const lines = report.skills.flatMap(({ name, adaptations }) => [
    report.updated.includes(name) ? `${name} (updates the earlier copy)` : name,
    ...adaptations.map((note) => `  ${note}`),
  ])
  if (json) terminal.json({ home: home.root, ...report, dryRun, outcome })
  else
    terminal.print([
      ...lines,
      failuresOf(outcome).size > 0
        ? `Written only in part to ${report.folder}`
        : `${count(report.skills.length, 'skill')} in ${report.folder}`,
      ...report.notes,
    ])
  for (const { name, problem } of report.leftOut) terminal.problem(problem, name)
  logOutcome(terminal, outcome)
  if (dryRun) terminal.log('INFO', DRY_RUN_NOTE)
  return report.leftOut.length + outcome.missed.length > 0 ? EXIT.failed : EXIT.done
}
