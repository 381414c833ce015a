import { SatchelError } from '../../core/base/errors.ts'
import { toSlashes } from '../../core/base/paths.ts'
import { planResolve, planRevert } from '../../core/changes/actions.ts'
import { openSkill, type EditedSkill } from '../../core/changes/edited-skill.ts'
import { readStatus } from '../../core/changes/status.ts'
import { pickSkill } from '../../core/hermes/skill-lookup.ts'
import { carryOut } from '../carry-out.ts'
import type { Context, ExitCode, WriteFlags } from '../context.ts'

export async function resolve(
  context: Context,
  text: string,
  flags: WriteFlags & { mine?: boolean; theirs?: boolean },
): Promise<ExitCode> {
  if (flags.mine === flags.theirs)
    throw new SatchelError(
      'bad-input',
      'Give either --mine or --theirs.',
      'The app can decide on each conflict separately.',
    )
  return carryOut(context, flags, async () =>
    planResolve(await open(context, text, flags), flags.mine ? 'mine' : 'theirs'),
  )
}

export async function revert(
  context: Context,
  text: string,
  file: string | undefined,
  flags: WriteFlags,
): Promise<ExitCode> {
  return carryOut(context, flags, async () =>
    planRevert(await open(context, text, flags), file && toSlashes(file)),
  )
}

async function open(
  { home, task }: Context,
  text: string,
  { dryRun }: WriteFlags,
): Promise<EditedSkill> {
  return openSkill(home, pickSkill(home, await readStatus(home, { ...task, dryRun }), text).key)
}
