import { describePause, recentFailures } from '../../../shared/compose.ts'
import type { HookId, HookStatus, Proof } from '../../../shared/hooks.ts'
import type { OnDemandState } from '../../../shared/on-demand.ts'
import type { RtkOverview } from '../../../shared/rtk.ts'
import { recentComposes } from '../../core/compose/log.ts'
import { readOnDemandState } from '../../core/compose/on-demand-state.ts'
import { readComposerSettings } from '../../core/compose/settings.ts'
import { hookStatus, planInstall, planRemove, proveHook } from '../../core/hooks/installer.ts'
import { planSwitchFilter, rtkOverview } from '../../core/hooks/rtk/settings.ts'
import { carryOut } from '../carry-out.ts'
import { EXIT, type Context, type ExitCode, type ReportFlags, type WriteFlags } from '../context.ts'
import { propose } from '../propose.ts'
import { refreshComposer } from '../refresh-composer.ts'

export async function install(
  context: Context,
  hook: HookId,
  flags: WriteFlags & { replaceRivals?: boolean; program?: string },
): Promise<ExitCode> {
  const { home, task } = context
  const done = await propose(context, flags, () => planInstall(home, hook, { ...task, ...flags }))
  if (flags.dryRun) return report(context, flags, { ...done, ...hookStatus(home, hook) })
  await refreshComposer(context)
  return report(context, flags, {
    ...done,
    ...hookStatus(home, hook),
    ...(await proveHook(home, hook, task)),
    ...(hook === 'composer' && { onDemand: readOnDemandState(home) }),
  })
}

export async function remove(context: Context, hook: HookId, flags: WriteFlags): Promise<ExitCode> {
  const done = await propose(context, flags, () => planRemove(context.home, hook))
  return report(context, flags, { ...done, ...hookStatus(context.home, hook) })
}

export async function status(
  context: Context,
  hook: HookId,
  flags: ReportFlags,
): Promise<ExitCode> {
  const own = hookStatus(context.home, hook)
  if (hook === 'composer') warnOfModel(context)
  return report(context, flags, {
    ...own,
    ...(hook === 'rtk' && (await rtkOverview(context.home))),
    ...(own.state === 'installed' && (await proveHook(context.home, hook, context.task))),
    // After the proof, in which the plugin looks for what stands in its way.
    ...(hook === 'composer' && { onDemand: readOnDemandState(context.home) }),
  })
}

export function filter(
  context: Context,
  id: string,
  state: 'on' | 'off',
  flags: WriteFlags,
): Promise<ExitCode> {
  return carryOut(context, flags, () => planSwitchFilter(context.home, id, state === 'on'))
}

function warnOfModel({ home, terminal }: Context): void {
  const failures = recentFailures(recentComposes(home))
  if (failures) terminal.log('WARNING', `${failures.summary} ${failures.latest.failure}`)
  const { pausedUntil } = readComposerSettings(home)
  if (pausedUntil) terminal.log('WARNING', describePause(pausedUntil))
}

function describeRtk({
  program,
  problem,
  installCommand,
  filters,
  tokensSaved,
}: Partial<RtkOverview>): string[] {
  if (!filters) return []
  const notable = filters.filter(({ uses, isOn, never }) => uses > 0 || (!isOn && !never))
  return [
    program
      ? `rtk: ${program}`
      : `${problem ?? 'rtk was not found.'} Install it with: ${installCommand}`,
    ...(program && problem ? [`${problem} To use this one instead: satchel hook install rtk`] : []),
    `Tokens saved, as an estimate: ${tokensSaved}`,
    ...notable.map((one) => `  ${one.id}: ${one.tokensSaved}${one.isOn ? '' : ' (off)'}`),
  ]
}

function describeOnDemand(state: OnDemandState | undefined): string[] {
  if (!state) return []
  return state.isInEffect
    ? ["Skills that are on demand leave Hermes' index."]
    : [`Skills that are on demand stay in Hermes' index. ${state.why} ${state.remedy}`]
}

function report(
  { terminal }: Context,
  { json }: ReportFlags,
  result: HookStatus & Partial<Proof & RtkOverview & { onDemand: OnDemandState }>,
): ExitCode {
  const { hook, plugin, state, detail, rivals, verified = null } = result
  if (json) terminal.json({ ...result, verified, installed: state !== 'absent' })
  else
    terminal.print([
      `${plugin}: ${state}`,
      ...(detail ? [detail] : []),
      ...describeRtk(result),
      ...describeOnDemand(result.onDemand),
    ])
  if (state === 'outdated' || state === 'disabled')
    terminal.log('INFO', `To mend it: satchel hook install ${hook}`)
  for (const { name, overlap } of state === 'absent' ? [] : rivals)
    terminal.log(
      'WARNING',
      `${name} is on as well. ${overlap} To turn it off: satchel hook install ${hook} --replace-rivals`,
    )
  return verified === false ? EXIT.failed : EXIT.done
}
