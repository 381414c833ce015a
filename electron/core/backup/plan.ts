// One plan for all that a backup, or another home, has.
import type { BackupPlan, BackupRequest } from '../../../shared/backup.ts'
import type { LoadMode } from '../../../shared/modes.ts'
import { configPathOf } from '../config/file.ts'
import { hermesVariables } from '../hermes/config.ts'
import type { Home } from '../hermes/home.ts'
import { hasLock } from '../lock/file.ts'
import { firstLockWrites } from '../lock/following.ts'
import { planFromDraft, type PlanOptions } from '../requests/make-plan.ts'
import { fileTransaction, type FileWrite } from '../store/file-changes.ts'
import { parseModes } from '../store/modes.ts'
import type { Transaction } from '../store/transaction.ts'
import type { PreparedPlan } from '../sync/plan.ts'
import { DOCUMENTS } from './format.ts'
import { openBundled } from './open-bundled.ts'
import { draftEntries, type DraftedEntries } from './open-entries.ts'
import { openSettings } from './open-settings.ts'
import { openEdits, openOwnSkills } from './open-skills.ts'
import { Opening } from './opening.ts'
import { readOrigin } from './origin.ts'
import { rehomed } from './rehome.ts'
import { serverNamed } from './secrets.ts'

export async function planBackup(
  home: Home,
  request: BackupRequest,
  options: PlanOptions = {},
): Promise<PreparedPlan> {
  const [{ from, isMine }, { allowCommunity }] = [request, options]
  const { label, name, ...origin } = await readOrigin(home, from, options)
  const backup = rehomed(origin.backup, home)
  let drafted: Pick<DraftedEntries, 'brought' | 'shared'> = { brought: [], shared: new Map() }
  const prepared = await planFromDraft(home, request, options, async (configured, context) => {
    const draft = await draftEntries(backup, isMine, configured, context)
    drafted = draft
    return { ...draft, title: `Bring in the set-up of ${name}` }
  })

  const opening = new Opening(prepared, backup, {
    label,
    group: `backup:${name}`,
    isMine,
    allowCommunity,
  })
  const coming = prepared.work.filter(({ record, isFollower }) => record && !isFollower)
  const items = coming.flatMap(({ plan }) => plan.items)
  const planned = items.map(({ key }) => key)
  for (const item of items) if (item.action !== 'replace') opening.arriving.add(item.name)
  openEdits(
    opening,
    prepared.work.flatMap(({ decisions }) => decisions),
    drafted.shared,
  )
  openBundled(opening, planned)
  openOwnSkills(opening, planned)
  const writes = openSettings(
    opening,
    coming.map(({ plan }) => plan.name),
  )
  const configFile = prepared.config?.path ?? configPathOf(home)
  const startsLock = coming.length > 0 && takesOnLock(opening, configFile)
  if (startsLock) opening.report({ kind: 'lock', name: DOCUMENTS.lock }, 'add')

  const shown: BackupPlan = {
    isMine,
    brought: [...drafted.brought, ...opening.brought],
    secrets: missingSecrets(opening),
    leftOut: backup.leftOut,
  }
  const entries = prepared.plan.entries.map((entry) => ({
    ...entry,
    mode: entry.mode && modeOf(opening, entry.name),
  }))
  return {
    ...prepared,
    plan: { ...prepared.plan, entries, backup: shown },
    // The backup's own rules decide instead.
    modes: undefined,
    withSettings: (transaction) => {
      const opened = withOpened(transaction, opening, writes)
      return startsLock
        ? withOpened(transaction, opening, [
            ...writes,
            ...firstLockWrites(home, opened, configFile),
          ])
        : opened
    },
  }
}

/** Whether a home with plugins of its own keeps a lock is not for a backup to say. */
function takesOnLock({ backup, isMine, state }: Opening, configFile: string): boolean {
  return isMine && !!backup.isLocked && state.entries.size === 0 && !hasLock(configFile)
}

function modeOf({ backup }: Opening, entry: string): LoadMode {
  const { rules } = parseModes(backup.documents.modes ?? null, DOCUMENTS.modes)
  return rules.plugins.get(entry) ?? rules.default
}

function missingSecrets({ home, backup, brought }: Opening): BackupPlan['secrets'] {
  const variables = hermesVariables(home)
  const passedOver = new Set(
    brought
      .filter(({ kind, action }) => kind === 'server' && !['add', 'hold', 'same'].includes(action))
      .map(({ name }) => serverNamed(name)),
  )
  return backup.secrets.filter(
    ({ variable, neededBy }) => !variables[variable] && !passedOver.has(neededBy),
  )
}

function withOpened(
  transaction: Transaction,
  { home, skills, marks, cache }: Opening,
  writes: readonly FileWrite[],
): Transaction {
  const settings = fileTransaction(home, transaction.title, writes)
  const going = new Set(transaction.skills.map(({ after }) => after.key))
  // An edit goes only where its import does, which may wait on a question.
  const own = [...skills.values()].filter(
    ({ before, after }) => before.record ?? (!after.record || going.has(after.key)),
  )
  const filled = new Set(own.map(({ after }) => after.key))
  const written = new Set(settings.files.map(({ path }) => path))
  return {
    ...transaction,
    // Modes and bundles name the skills, so all stand or fall together.
    isDivisible: undefined,
    skills: [...transaction.skills.filter(({ after }) => !filled.has(after.key)), ...own],
    marks: [...transaction.marks, ...marks],
    files: [...transaction.files.filter(({ path }) => !written.has(path)), ...settings.files],
    contents: new Map([...transaction.contents, ...cache.needed, ...settings.contents]),
    repairs: new Map([...(transaction.repairs ?? []), ...cache.repairs]),
  }
}
