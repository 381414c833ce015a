import type { Definers } from './definers.ts'

export function defineBackup({ group, reporting, writing, syncing, action }: Definers): void {
  const load = () => import('../commands/backup.ts')
  const backup = group('backup', "save a home's set-up in one file, or bring one in")
  writing('create [file]', 'write the set-up to a file, without secrets', backup).action(
    action(async () => (await load()).create),
  )
  reporting('show <file>', 'list what a backup holds', backup).action(
    action(async () => (await load()).show),
  )
  syncing('open [file]', "merge a backup's set-up, or another home's, into this home", backup)
    .option('--from <home>', 'a profile, or the folder of a home, in place of a file')
    .option('--mine', 'you made it, so only what is dangerous waits for review')
    .action(action(async () => (await load()).open))
}
