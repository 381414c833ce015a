import { searchSkills } from '../../../shared/search.ts'
import { SUGGESTED_TAPS } from '../../../shared/taps.ts'
import { isSameRepo, planRemoveTap } from '../../core/taps/file.ts'
import { listTaps, prepareTap, refreshTaps, tapSkills } from '../../core/taps/taps.ts'
import { carryOut } from '../carry-out.ts'
import { EXIT, type Context, type ExitCode, type ReportFlags, type WriteFlags } from '../context.ts'
import { table } from '../terminal.ts'

export async function search(
  { home, terminal, task }: Context,
  words: string[],
  { json }: ReportFlags,
): Promise<ExitCode> {
  // A tap that was added in Hermes has not been fetched yet.
  for (const { repo, message } of await refreshTaps(home, { ...task, onlyNew: true }))
    terminal.log('WARNING', `${repo} is left out. ${message}`)
  const found = searchSkills(tapSkills(home), words.join(' '))
  if (listTaps(home).length === 0)
    terminal.log('INFO', `There are no taps yet. Try: satchel tap add ${SUGGESTED_TAPS[0]?.repo}`)
  const lines = found.flatMap(({ name, reference, trust, license, installed, description }) => [
    `${name}  (${[reference, trust, license ?? 'no licence', ...(installed ? ['installed'] : [])].join(', ')})`,
    `  ${description.replace(/\s+/g, ' ').slice(0, 160)}`,
  ])
  if (json) terminal.json(found)
  else terminal.print(lines.length > 0 ? lines : 'No skill matches.')
  return EXIT.done
}

export function addTap(
  context: Context,
  repo: string,
  flags: WriteFlags & { path?: string },
): Promise<ExitCode> {
  const { home, task } = context
  return carryOut(context, flags, () =>
    prepareTap(home, repo, { ...task, folder: flags.path, dryRun: flags.dryRun }),
  )
}

export function removeTap(context: Context, repo: string, flags: WriteFlags): Promise<ExitCode> {
  return carryOut(context, flags, () => planRemoveTap(context.home, repo))
}

export function showTaps({ home, terminal }: Context, { json }: ReportFlags): ExitCode {
  const taps = listTaps(home)
  const rows = taps.map(({ repo, path, isTrusted, fetchedAt, skillCount }) => [
    repo,
    path,
    isTrusted ? 'trusted' : 'community',
    fetchedAt ? String(skillCount) : 'not fetched',
  ])
  if (json) terminal.json(taps)
  else
    terminal.print(
      taps.length > 0
        ? table([['TAP', 'FOLDER', 'TRUST', 'SKILLS'], ...rows])
        : 'There are no taps.',
    )
  const suggested = SUGGESTED_TAPS.filter(
    ({ repo }) => !taps.some((tap) => isSameRepo(tap.repo, repo)),
  )
  if (suggested.length > 0)
    terminal.log('INFO', `Suggested: ${suggested.map(({ repo }) => repo).join(', ')}`)
  return EXIT.done
}

export async function updateTaps(context: Context, flags: ReportFlags): Promise<ExitCode> {
  const problems = await refreshTaps(context.home, context.task)
  for (const problem of problems) context.terminal.problem(problem, problem.repo)
  showTaps(context, flags)
  return problems.length > 0 ? EXIT.failed : EXIT.done
}
