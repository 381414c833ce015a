import type { ManageRequest } from '../../../shared/manage.ts'
import { describeUser, type Shift } from '../../../shared/names.ts'
import { count } from '../../../shared/words.ts'
import { plain } from '../../core/actions/prepared.ts'
import { SatchelError } from '../../core/base/errors.ts'
import type { Home } from '../../core/hermes/home.ts'
import { pickSkill } from '../../core/hermes/skill-lookup.ts'
import { HermesView } from '../../core/hermes/view.ts'
import { planManaging } from '../../core/library/manage/manage.ts'
import { listArchive } from '../../core/library/manage/restore.ts'
import type { Transaction } from '../../core/store/transaction.ts'
import { runChange } from '../change.ts'
import {
  DRY_RUN_NOTE,
  EXIT,
  RELOAD_NOTE,
  type Context,
  type ExitCode,
  type ReportFlags,
  type WriteFlags,
} from '../context.ts'
import { logOutcome } from '../outcome.ts'
import { printTable } from '../terminal.ts'
import { configFileOf } from './sync.ts'

interface ManageFlags extends WriteFlags {
  readonly yes?: boolean
  readonly config?: string
}

export function deleteSkills(
  context: Context,
  names: string[],
  flags: ManageFlags,
): Promise<ExitCode> {
  return manage(context, flags, { type: 'delete', skills: foldersOf(context.home, names) })
}

export function rename(
  context: Context,
  old: string,
  name: string,
  flags: WriteFlags,
): Promise<ExitCode> {
  const [skill = ''] = foldersOf(context.home, [old])
  return manage(context, flags, { type: 'rename', skill, name })
}

export function move(
  context: Context,
  names: string[],
  flags: WriteFlags & { to: string },
): Promise<ExitCode> {
  return manage(context, flags, {
    type: 'move',
    skills: foldersOf(context.home, names),
    category: flags.to,
  })
}

export function archived({ home, terminal }: Context, { json }: ReportFlags): ExitCode {
  const archive = listArchive(home)
  const rows = archive.map(({ name, key, origin }) => [name, key, origin])
  if (json) terminal.json(archive)
  else if (archive.length === 0) terminal.print("Hermes' archive is empty.")
  else printTable(terminal, [['NAME', 'FOLDER', 'GOES BACK TO'], ...rows])
  return EXIT.done
}

/** Of several copies with one name, the newest is meant. */
export function unarchive(context: Context, names: string[], flags: WriteFlags): Promise<ExitCode> {
  const archive = listArchive(context.home)
  const skills = names.map((word) => {
    const entry =
      archive.find(({ name }) => name === word) ??
      archive.find(
        ({ key, directory, origin }) =>
          [key, directory, origin].includes(word) || key.endsWith(`/${word}`),
      )
    if (entry) return entry.directory
    throw new SatchelError(
      'not-found',
      `Hermes' archive has no skill "${word}".`,
      'See what it has with: satchel archived',
    )
  })
  return manage(context, flags, { type: 'restore', skills })
}

/** A name that two skills have means neither: this is how such a clash is mended. */
function foldersOf(home: Home, names: readonly string[]): string[] {
  const skills = [...new HermesView(home).skills.values()].map(({ root, key, ...skill }) => ({
    ...skill,
    key: root === home.skills ? key : undefined,
  }))
  return names.map((name) => pickSkill(home, skills, name).directory)
}

async function manage(
  context: Context,
  flags: ManageFlags,
  request: ManageRequest,
): Promise<ExitCode> {
  const { home, terminal, task } = context
  const { json, dryRun = false } = flags
  const options = { ...task, dryRun, configFile: configFileOf(home, flags) }
  const needsYes = request.type === 'delete' && !flags.yes && !dryRun
  const ask = async (plan: Transaction): Promise<[] | undefined> => {
    const question = `Delete ${count(plan.shifts?.length ?? 0, 'skill')}?`
    const isAgreed =
      terminal.isInteractive && (await terminal.confirm([...describe(plan), question]))
    return isAgreed ? [] : undefined
  }
  const { view, answers, outcome } = await runChange(
    context,
    flags,
    plain(() => planManaging(home, request, options)),
    needsYes ? { ask } : {},
  )

  const { title, shifts = [], users = [], notes = [] } = view
  const wasAsked = needsYes && terminal.isInteractive
  if (json) terminal.json({ home: home.root, title, dryRun, skills: shifts, users, notes, outcome })
  else if (wasAsked) terminal.print(answers ? title : 'Nothing was deleted.')
  else terminal.print([answers ? title : `Held back, not applied: ${title}`, ...describe(view)])
  if (!answers && !wasAsked) {
    terminal.log('WARNING', 'Nothing was deleted. To go ahead, run again with --yes.')
    return EXIT.failed
  }
  const hasFailed = logOutcome(terminal, outcome)
  if (dryRun) terminal.log('INFO', DRY_RUN_NOTE)
  else if (outcome.operation !== null)
    terminal.log('INFO', `${RELOAD_NOTE} To take it back: satchel undo ${outcome.operation}`)
  return hasFailed ? EXIT.failed : EXIT.done
}

function describe({ shifts = [], users = [], notes = [] }: Transaction): string[] {
  return [...shifts.map(describeShift), ...users.map(describeUser), ...notes].map(
    (line) => `  ${line}`,
  )
}

function describeShift({ from, to }: Shift): string {
  if (!to) return `DELETE  ${from.name}  (${from.key})`
  const folders = from.key === to.key ? to.key : `${from.key} → ${to.key}`
  return from.name === to.name
    ? `MOVE    ${to.name}  (${folders})`
    : `RENAME  ${from.name} → ${to.name}  (${folders})`
}
