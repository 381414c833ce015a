import { Option } from 'commander'
import { TARGETS } from '../../../shared/taps.ts'
import type { Definers } from './definers.ts'

const target = (): Option =>
  new Option('--target <harness>', 'for whom; project is the working folder').choices(TARGETS)

export function defineSkills({ group, reporting, writing, syncing, action }: Definers): void {
  reporting('search [text...]', 'find plugins and skills in all taps, offline')
    .addOption(new Option('--kind <kind>', 'only these').choices(['plugin', 'skill']))
    .action(action(async () => (await import('../commands/taps.ts')).search))
  const tap = group('tap', 'manage the marketplaces and repositories that search looks through')
  writing('add <repo>', 'add a marketplace, repository, folder or site, and fetch it', tap)
    .option('--path <folder>', 'the folder of its skills')
    .action(action(async () => (await import('../commands/taps.ts')).addTap))
  writing('remove <repo>', 'remove a tap; what you have from it stays', tap).action(
    action(async () => (await import('../commands/taps.ts')).removeTap),
  )
  reporting('list', 'list the taps', tap)
    .option('--all', 'also the marketplaces that are searched because you import from them')
    .action(action(async () => (await import('../commands/taps.ts')).showTaps))
  reporting('update', 'fetch every tap again', tap).action(
    action(async () => (await import('../commands/taps.ts')).updateTaps),
  )

  syncing(
    'install <reference>',
    'install a skill, or what a pasted command names, and tie it to its source',
  )
    .addOption(target())
    .action(action(async () => (await import('../commands/install.ts')).install))
  syncing('take-over <name>', "take over a skill that Hermes' hub installed").action(
    action(async () => (await import('../commands/install.ts')).takeOver),
  )
  reporting('installed', 'list the skills that Satchel installed')
    .addOption(target())
    .action(action(async () => (await import('../commands/install.ts')).installed))
  writing('uninstall <name>', 'remove one skill, unless you have changed it')
    .addOption(target())
    .option('--config <file>', "the list of sources (default: the home's plugin-sync.yaml)")
    .action(action(async () => (await import('../commands/install.ts')).uninstall))
}
