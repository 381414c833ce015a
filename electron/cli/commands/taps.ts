import { COMPATIBILITY_WORDS } from '../../../shared/compatibility.ts'
import {
  describeContents,
  notAdded,
  SUGGESTED_MARKETPLACES,
  SUGGESTED_TAPS,
  type TapEntry,
} from '../../../shared/taps.ts'
import { count } from '../../../shared/words.ts'
import { Catalogue } from '../../core/discover/catalogue.ts'
import { completeListings } from '../../core/discover/complete.ts'
import { tendCaches } from '../../core/requests/cache-upkeep.ts'
import { planRemoveTap, prepareTap } from '../../core/taps/prepare.ts'
import { listTaps, refreshTaps } from '../../core/taps/taps.ts'
import { carryOut } from '../carry-out.ts'
import { EXIT, type Context, type ExitCode, type ReportFlags, type WriteFlags } from '../context.ts'
import { table } from '../terminal.ts'

export async function search(
  context: Context,
  words: string[],
  { json, kind }: ReportFlags & { kind?: TapEntry['kind'] },
): Promise<ExitCode> {
  const { home, terminal, task } = context
  // A tap that was added in Hermes has not been fetched yet.
  for (const { repo, message } of await refreshTaps(home, { ...task, onlyNew: true }))
    terminal.log('WARNING', `${repo} is left out. ${message}`)
  await complete(context)
  const { entries } = new Catalogue(home).search(words.join(' '), { kind })
  const taps = listTaps(home)
  for (const { repo } of taps.filter((tap) => tap.origin === 'imported' && !tap.fetchedAt))
    terminal.log('WARNING', `${repo} is left out until it is fetched: satchel tap update`)
  if (json) terminal.json(entries)
  else
    terminal.print(entries.length > 0 ? entries.flatMap(describe) : 'No plugin or skill matches.')
  const [next] = notAdded(SUGGESTED_MARKETPLACES, taps)
  if (entries.length === 0 && next)
    terminal.log(
      'INFO',
      `${taps.length === 0 ? 'There are no taps yet. ' : ''}Try: satchel tap add ${next.repo}`,
    )
  return EXIT.done
}

function describe(entry: TapEntry): string[] {
  const { name, reference, trust, license, description, tokens, compatibility } = entry
  const isUnknown = entry.kind === 'plugin' && !entry.contents
  const facts = [
    reference,
    trust,
    license ?? (isUnknown ? 'licence unknown' : 'no licence'),
    entry.installed ? 'installed' : entry.held && 'held for review',
  ]
  const details = [
    entry.kind === 'skill' ? 'Skill' : `Plugin: ${describeContents(entry)}`,
    tokens && `about ${count(tokens, 'token')} a turn`,
    compatibility && COMPATIBILITY_WORDS[compatibility.state],
  ]
  return [
    `${name}  (${facts.filter(Boolean).join(', ')})`,
    `  ${description.replace(/\s+/g, ' ').slice(0, 160)}`,
    `  ${details.filter(Boolean).join(' · ')}`,
  ]
}

async function complete({ home, terminal, task }: Context): Promise<void> {
  for (const { repo, message } of await completeListings(home, task))
    terminal.log('WARNING', `${repo} could not be read in full. ${message}`)
}

export async function addTap(
  context: Context,
  repo: string,
  flags: WriteFlags & { path?: string },
): Promise<ExitCode> {
  const { home, task } = context
  const code = await carryOut(context, flags, () =>
    prepareTap(home, repo, { ...task, folder: flags.path, dryRun: flags.dryRun }),
  )
  if (flags.dryRun) return code
  await complete(context)
  await tendCaches(home, false)
  return code
}

export function removeTap(context: Context, repo: string, flags: WriteFlags): Promise<ExitCode> {
  return carryOut(context, flags, () => planRemoveTap(context.home, repo))
}

export async function showTaps(
  context: Context,
  { json, all }: ReportFlags & { all?: boolean },
): Promise<ExitCode> {
  const { home, terminal } = context
  await complete(context)
  const known = listTaps(home)
  const taps = known.filter(({ origin }) => all || origin !== 'imported')
  const rows = taps.map(({ repo, path, isTrusted, fetchedAt, skillCount, pluginCount }) => [
    repo,
    path,
    isTrusted ? 'trusted' : 'community',
    fetchedAt ? String(skillCount) : 'not fetched',
    fetchedAt ? String(pluginCount) : '',
  ])
  if (json) terminal.json(taps)
  else
    terminal.print(
      taps.length > 0
        ? table([['TAP', 'FOLDER', 'TRUST', 'SKILLS', 'PLUGINS'], ...rows])
        : 'There are no taps.',
    )
  const imported = notAdded(known, taps).map(({ repo }) => repo)
  if (imported.length > 0)
    terminal.log('INFO', `Also searched, because you import from them: ${imported.join(', ')}`)
  const suggested = notAdded([...SUGGESTED_MARKETPLACES, ...SUGGESTED_TAPS], known)
  if (suggested.length > 0)
    terminal.log('INFO', `Suggested: ${suggested.map(({ repo }) => repo).join(', ')}`)
  return EXIT.done
}

export async function updateTaps(context: Context, flags: ReportFlags): Promise<ExitCode> {
  const problems = await refreshTaps(context.home, context.task)
  for (const problem of problems) context.terminal.problem(problem, problem.repo)
  await showTaps(context, flags)
  await tendCaches(context.home, false)
  return problems.length > 0 ? EXIT.failed : EXIT.done
}
