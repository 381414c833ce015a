import { describeExtensionPlan } from '../../shared/extensions.ts'
import { arrivalCost, describeChoices } from '../../shared/modes.ts'
import { describeKeeping, describeTaken, describeUser } from '../../shared/names.ts'
import type { EntryPlan, ItemAction, Plan, PlannedSettings } from '../../shared/plan.ts'
import { shortCommit, someOf } from '../../shared/words.ts'
import { describeCompatibility } from './compatibility-report.ts'
import { pasteable } from './pasteable.ts'
import type { Terminal } from './terminal.ts'

const TALLY: Record<ItemAction, string> = {
  add: 'added',
  update: 'updated',
  merge: 'merged',
  conflict: 'in conflict',
  remove: 'removed',
  adopt: 'adopted',
  unchanged: 'unchanged',
  skip: 'kept with your changes',
  replace: 'in the way',
  hold: 'waiting for review',
  refuse: 'turned down',
  archived: 'archived by Hermes',
  fail: 'failed',
}

/** The lines that say what a plan does to one entry. */
export function describeEntry(entry: EntryPlan): string[] {
  const listed = entry.items.filter(
    ({ action }) =>
      !['unchanged', 'skip', 'conflict', 'refuse', 'archived', 'fail'].includes(action),
  )
  const tally = Object.entries(TALLY).flatMap(([action, word]) => {
    const amount = entry.items.filter((item) => item.action === action).length
    return amount > 0 ? [`${amount} ${word}`] : []
  })
  const at = entry.commit ? ` at ${shortCommit(entry.commit)}` : ''
  return [
    `${entry.name}${at}: ${tally.join(', ') || (entry.problems.length > 0 ? 'failed' : 'no items')}`,
    ...describeMode(entry).map((line) => `  ${line}`),
    ...entry.notes.map((note) => `  ${note}`),
    ...(entry.takenNames ?? []).flatMap(describeTakenName).map((line) => `  ${line}`),
    ...listed.flatMap((item) => [
      `  ${item.action.toUpperCase().padEnd(7)} ${item.kind.padEnd(7)} ${item.name}${item.verdict && item.verdict !== 'clear' ? `  [${item.verdict}]` : ''}`,
      ...item.notes.map((note) => `${' '.repeat(20)}${note}`),
    ]),
    ...entry.extensions.map((extension) => {
      const command =
        extension.kind === 'hooks'
          ? pasteable`satchel plugin-hooks show ${entry.name}`
          : pasteable`satchel mcp offers ${entry.name}`
      return `  ${describeExtensionPlan(extension)}${extension.action === 'hold' ? ` See: ${command}` : ''}`
    }),
    ...(listed.length + entry.extensions.length > 0 || entry.items.length === 0
      ? entry.leftOut
          .filter(({ isOffered }) => !isOffered)
          .map(({ what, why }) => `  Not imported: ${what}. ${why}`)
      : []),
    ...(entry.compatibility
      ? describeCompatibility(entry.compatibility).map((line) => `  ${line}`)
      : []),
  ]
}

export function describeSettings({ servers, projects, notes }: PlannedSettings): string[] {
  return [
    "Hermes' config:",
    ...servers.map(({ name, target }) => `  ADD     server  ${name}  ${target}`),
    ...projects.map((folder) => `  TRUST   project ${folder}`),
    ...notes.map((note) => `  ${note}`),
  ]
}

function describeMode({ name, addedTokens, mode }: EntryPlan): string[] {
  if (addedTokens) return [arrivalCost(addedTokens, mode)]
  return mode ? [`${describeChoices([{ mode, plugins: [name] }])}.`] : []
}

function describeTakenName(taken: NonNullable<EntryPlan['takenNames']>[number]): string[] {
  const { name, instead, isKept } = taken
  if (isKept)
    return [describeTaken(taken), `  The import keeps its name. ${describeKeeping(taken)}`]
  return [
    describeTaken(taken),
    instead.name === name
      ? `  The import moves to ${instead.key}.`
      : `  The import becomes ${instead.name}.`,
    `  For the other way, run this instead, or after an undo: ${pasteable`satchel sync --keep-name ${name}`}`,
  ]
}

/** Logs what went wrong or was left alone. True if anything failed. */
export function logTrouble(plan: Plan, terminal: Terminal): boolean {
  for (const warning of plan.warnings) terminal.log('WARNING', warning)
  for (const user of plan.users ?? [])
    terminal.log(user.isCarried ? 'INFO' : 'WARNING', describeUser(user))
  for (const { name, problems, items } of plan.entries) {
    for (const problem of problems) terminal.problem(problem, name)
    for (const { action, key, name: skill, notes, files, problem } of items) {
      if (problem) terminal.problem(problem, key)
      if (action === 'archived')
        terminal.log(
          'WARNING',
          `${skill}: ${notes.join(' ')} See: ${pasteable`satchel unarchive ${skill}`}`,
        )
      if (action !== 'skip' && action !== 'conflict') continue
      const changed = files.length > 0 ? ` (${someOf(files.map(({ path }) => path))})` : ''
      const next = action === 'conflict' ? [`See: ${pasteable`satchel diff ${key}`}`] : []
      terminal.log(
        'WARNING',
        `SKIP (user-modified): ${key}${changed}. ${[...notes, ...next].join(' ')}`,
      )
    }
  }
  return plan.entries.some(
    ({ problems, items }) => problems.length > 0 || items.some(({ problem }) => problem),
  )
}
