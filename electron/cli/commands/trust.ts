import { planDistrust, planTrust } from '../../core/review/decisions.ts'
import { readTrusted } from '../../core/sync/gate/policy.ts'
import { carryOut } from '../carry-out.ts'
import { EXIT, type Context, type ExitCode, type ReportFlags, type WriteFlags } from '../context.ts'

export function showTrusted({ home, terminal }: Context, { json }: ReportFlags): ExitCode {
  const trusted = readTrusted(home)
  if (json) terminal.json(trusted)
  else terminal.print(trusted.length > 0 ? trusted : 'No source is trusted.')
  return EXIT.done
}

export function addTrusted(context: Context, source: string, flags: WriteFlags): Promise<ExitCode> {
  return carryOut(context, flags, () => planTrust(context.home, source))
}

export function removeTrusted(
  context: Context,
  source: string,
  flags: WriteFlags,
): Promise<ExitCode> {
  return carryOut(context, flags, () => planDistrust(context.home, source))
}
