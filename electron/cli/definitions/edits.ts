import { parseWholeNumber, type Definers } from './definers.ts'

export function defineEdits({ reporting, writing, action }: Definers): void {
  reporting('status', 'show which skills differ from what was installed')
    .option('--all', 'list unchanged and unmanaged skills too, as --json always does')
    .action(action(async () => (await import('../commands/status.ts')).status))
  reporting('diff <skill>', 'show your edits, and the update that waits')
    .option('--patch', "print only your edits, as a patch for upstream's repository")
    .action(action(async () => (await import('../commands/diff.ts')).diff))
  writing('resolve <skill>', 'apply a waiting update, and settle all its conflicts one way')
    .option('--mine', 'keep your lines wherever they conflict')
    .option('--theirs', "take upstream's lines wherever they conflict")
    .action(action(async () => (await import('../commands/resolve.ts')).resolve))
  writing('revert <skill> [file]', 'drop your edits; History keeps them').action(
    action(async () => (await import('../commands/resolve.ts')).revert),
  )

  reporting('history [skill]', 'list what has happened, in the home or to one skill')
    .option('--show <id>', 'print one entry with its diff', parseWholeNumber)
    .action(action(async () => (await import('../commands/history.ts')).history))
  writing('undo', "undo an entry of History, or else Satchel's last change")
    .argument('[id]', 'the entry', parseWholeNumber)
    .option('-y, --yes', 'replace later changes that are in the way')
    .action(action(async () => (await import('../commands/undo.ts')).undo))
  writing('restore <skill>', 'put one skill back as an entry of History left it')
    .argument('<id>', 'the entry', parseWholeNumber)
    .option('--before', 'as it was before that entry instead')
    .option('-y, --yes', 'replace later changes that are in the way')
    .action(action(async () => (await import('../commands/undo.ts')).restore))
  writing('prune', 'delete old stored contents, and what the cache no longer needs')
    .option('--days <days>', 'use this age, for this run only', parseWholeNumber)
    .option('--drop-edits', 'also delete old edits of which no other copy exists')
    .action(action(async () => (await import('../commands/prune.ts')).prune))
}
