import type { HookId, HookStatus, Proof } from '../../../shared/hooks.ts'
import { hookStatus, planInstall, planRemove, proveHook } from '../../core/hooks/installer.ts'
import { keepLauncher } from '../../core/hooks/launcher.ts'
import {
  EXIT,
  ownScript,
  type Context,
  type ExitCode,
  type ReportFlags,
  type WriteFlags,
} from '../context.ts'
import { propose } from '../propose.ts'

export async function install(
  context: Context,
  hook: HookId,
  flags: WriteFlags & { replaceRivals?: boolean },
): Promise<ExitCode> {
  const { home, task } = context
  const done = await propose(context, flags, await planInstall(home, hook, { ...task, ...flags }))
  if (flags.dryRun) return report(context, flags, { ...done, ...hookStatus(home, hook) })
  keepLauncher(home, ownScript())
  return report(context, flags, {
    ...done,
    ...hookStatus(home, hook),
    ...(await proveHook(home, hook, task)),
  })
}

export async function remove(context: Context, hook: HookId, flags: WriteFlags): Promise<ExitCode> {
  const done = await propose(context, flags, planRemove(context.home, hook))
  return report(context, flags, { ...done, ...hookStatus(context.home, hook) })
}

export async function status(
  context: Context,
  hook: HookId,
  flags: ReportFlags,
): Promise<ExitCode> {
  const own = hookStatus(context.home, hook)
  return report(context, flags, {
    ...own,
    ...(own.state === 'installed' && (await proveHook(context.home, hook, context.task))),
  })
}

function report(
  { terminal }: Context,
  { json }: ReportFlags,
  result: HookStatus & Partial<Proof>,
): ExitCode {
  const { hook, plugin, state, detail, rivals, verified = null } = result
  if (json) terminal.json({ ...result, verified, installed: state !== 'absent' })
  else terminal.print([`${plugin}: ${state}`, detail].filter(Boolean).join('\n'))
  if (state === 'outdated' || state === 'disabled')
    terminal.log('INFO', `To mend it: satchel hook install ${hook}`)
  for (const { name, overlap } of state === 'absent' ? [] : rivals)
    terminal.log(
      'WARNING',
      `${name} is on as well. ${overlap} To turn it off: satchel hook install ${hook} --replace-rivals`,
    )
  return verified === false ? EXIT.failed : EXIT.done
}
