import {
  BROUGHT_WORDS,
  kindsIn,
  type BackupPlan,
  type BackupSummary,
  type NeededSecret,
} from '../../shared/backup.ts'
import { abridge, someOf } from '../../shared/words.ts'
import type { Terminal } from './terminal.ts'

export function describeContents({ contents, secrets, leftOut }: BackupSummary): string[] {
  const lines = kindsIn({ contents }).map(
    ({ tally, names }) => `  ${tally}: ${someOf(names.map((name) => abridge(name, 40)))}`,
  )
  return [
    ...(lines.length > 0 ? lines : ['  Nothing is set up in that home.']),
    'Left out:',
    ...secrets.map((secret) => `  The value of ${describeSecret(secret)}`),
    ...leftOut.map(({ what, why }) => `  ${what}: ${why}`),
    "  Trusted sources, approvals, History, .env and the rest of Hermes' config",
  ]
}

export function describeBackupPlan({ brought, leftOut }: BackupPlan): string[] {
  const { same = [], news = [] } = Object.groupBy(brought, ({ action }) =>
    action === 'same' ? 'same' : 'news',
  )
  return [
    ...news.flatMap(({ action, kind, name, notes, held }) => [
      `${BROUGHT_WORDS[action].toUpperCase().padEnd(11)} ${kind.padEnd(6)} ${name}${held && held.verdict !== 'clear' ? `  [${held.verdict}]` : ''}`,
      ...notes.map((note) => `${' '.repeat(19)}${note}`),
    ]),
    ...(same.length > 0 ? [`Already here: ${someOf(same.map(({ name }) => name))}`] : []),
    ...leftOut.map(({ what, why }) => `Not in the backup: ${what}. ${why}`),
  ]
}

/** True if something of the backup could not be brought. */
export function logBackupPlan(terminal: Terminal, { brought, secrets }: BackupPlan): boolean {
  if (secrets.length > 0)
    terminal.log('WARNING', [
      "Fill these in, in Hermes' .env:",
      ...secrets.map((secret) => `  ${describeSecret(secret)}`),
    ])
  return brought.some(({ action }) => action === 'skip')
}

function describeSecret({ variable, neededBy }: NeededSecret): string {
  return `${variable}, for ${neededBy}`
}
