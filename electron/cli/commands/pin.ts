import { SatchelError } from '../../core/base/errors.ts'
import { makePlan } from '../../core/requests/make-plan.ts'
import { readConfig } from '../../core/config/file.ts'
import { isCommitId } from '../../core/sources/reference.ts'
import { readState } from '../../core/store/state.ts'
import { entryNamed, knownEntries } from '../../core/sync/plan.ts'
import type { Context, ExitCode } from '../context.ts'
import { execute } from '../execute.ts'
import { configFileOf, type SyncFlags } from './sync.ts'

export function pin(
  context: Context,
  name: string,
  given: string | undefined,
  flags: SyncFlags,
): Promise<ExitCode> {
  const installed = requireRepository(context, name, flags)
  const commit = given ?? installed
  if (!commit || !isCommitId(commit))
    throw new SatchelError(
      'bad-input',
      commit
        ? `"${commit}" is not a commit id.`
        : `${name} is not installed, so it has no commit yet.`,
      'Give a commit as 7 or more hex digits.',
    )
  return setPin(context, name, commit, flags)
}

export function unpin(context: Context, name: string, flags: SyncFlags): Promise<ExitCode> {
  requireRepository(context, name, flags)
  return setPin(context, name, null, flags)
}

/** Gives the commit that is installed. */
function requireRepository({ home }: Context, name: string, flags: SyncFlags): string | undefined {
  const state = readState(home)
  const entry = entryNamed(knownEntries(readConfig(configFileOf(home, flags)).entries, state), name)
  if (entry.git) return state.entries.get(name)?.commit ?? undefined
  throw new SatchelError(
    'bad-input',
    `${name} does not come from a repository, so it has no commit.`,
    'An archive, a package or a site is pinned by "sha256" in its entry.',
  )
}

function setPin(
  context: Context,
  name: string,
  commit: string | null,
  flags: SyncFlags,
): Promise<ExitCode> {
  const { home, task } = context
  const { dryRun, allowCommunity } = flags
  const options = { ...task, configFile: configFileOf(home, flags), dryRun, allowCommunity }
  return execute(context, flags, () => makePlan(home, { type: 'pin', name, commit }, options))
}
