import { existsSync } from 'node:fs'
import type { PlanRequest } from '../../../shared/plan.ts'
import type { Target } from '../../../shared/taps.ts'
import { shortCommit } from '../../../shared/words.ts'
import { parentOf } from '../../core/base/paths.ts'
import { pickSkill } from '../../core/hermes/skill-lookup.ts'
import { listInstalled } from '../../core/requests/install/install.ts'
import { asksForPlugins } from '../../core/requests/install/named.ts'
import { makePlan } from '../../core/requests/make-plan.ts'
import { listReview } from '../../core/review/review.ts'
import { isOutsideHome } from '../../core/store/place.ts'
import { targetFolder, targetValue } from '../../core/store/targets.ts'
import { isName, referenceFor } from '../../core/taps/by-name.ts'
import { EXIT, type Context, type ExitCode, type ReportFlags } from '../context.ts'
import { execute } from '../execute.ts'
import { printTable } from '../terminal.ts'
import { add } from './add.ts'
import { configFileOf, type SyncFlags } from './sync.ts'

interface TargetFlag {
  readonly target?: Target
}

export async function install(
  context: Context,
  text: string,
  flags: SyncFlags & TargetFlag,
): Promise<ExitCode> {
  const reference =
    isName(text) && !existsSync(text)
      ? await referenceFor(context.home, text, { ...context.task, dryRun: flags.dryRun })
      : text
  const isForHermes = (flags.target ?? 'hermes') === 'hermes'
  if (isForHermes && asksForPlugins(reference)) return add(context, reference, flags)
  return perform(context, { type: 'install', references: [reference], target: flags.target }, flags)
}

export function takeOver(context: Context, name: string, flags: SyncFlags): Promise<ExitCode> {
  return perform(context, { type: 'take-over', name }, flags)
}

export function uninstall(
  context: Context,
  name: string,
  flags: SyncFlags & TargetFlag,
): Promise<ExitCode> {
  const { home } = context
  const all = [...listInstalled(home), ...listReview(home).filter(({ isUpdate }) => !isUpdate)]
  const inTarget = all.filter(({ key }) => isIn(key, flags.target ?? 'hermes'))
  const candidates = flags.target || inTarget.some((skill) => skill.name === name) ? inTarget : all
  return perform(context, { type: 'uninstall', key: pickSkill(home, candidates, name).key }, flags)
}

export function installed(
  { home, terminal }: Context,
  { json, target }: ReportFlags & TargetFlag,
): ExitCode {
  const skills = listInstalled(home).filter(({ key }) => !target || isIn(key, target))
  const rows = skills.map((skill) => [
    skill.name,
    skill.target,
    skill.trust,
    shortCommit(skill.commit ?? '-'),
    skill.source ?? '-',
  ])
  if (json) terminal.json(skills)
  else if (skills.length === 0) terminal.print('Satchel has installed no skills.')
  else printTable(terminal, [['NAME', 'TARGET', 'TRUST', 'COMMIT', 'SOURCE'], ...rows])
  return EXIT.done
}

function isIn(key: string, target: Target): boolean {
  const value = targetValue(target)
  return value === undefined ? !isOutsideHome(key) : parentOf(key) === targetFolder(value)
}

export function perform(
  context: Context,
  request: PlanRequest,
  flags: SyncFlags,
): Promise<ExitCode> {
  const { home, task } = context
  const { dryRun, allowCommunity } = flags
  return execute(context, flags, () =>
    makePlan(home, request, {
      ...task,
      configFile: configFileOf(home, flags),
      dryRun,
      allowCommunity,
    }),
  )
}
