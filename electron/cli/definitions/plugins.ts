import { Option } from 'commander'
import { LOAD_MODES } from '../../../shared/modes.ts'
import type { Definers } from './definers.ts'

export function definePlugins({ reporting, writing, syncing, action }: Definers): void {
  syncing('sync [names...]', 'install and update the entries of the config file')
    .option('--retranslate', 'also translate the skills that hermetic installed as they were')
    .option('--keep-name <skills...>', 'imports that keep a name which Hermes has come to use')
    .addOption(
      new Option('--frozen', 'install exactly what plugin-sync.lock has, or nothing').conflicts([
        'bundled',
        'keepName',
      ]),
    )
    .option('--approve <digest>', 'with --frozen: approve the lock that has this digest')
    .option('--keep-edits', 'with --frozen: keep and merge your edits, rather than fail')
    .addOption(
      new Option(
        '--bundled',
        "instead, merge Hermes' updates into its bundled skills, or the named ones",
      ).conflicts(['config', 'retranslate', 'keepName']),
    )
    .action(action(async () => (await import('../commands/sync.ts')).sync))
  syncing(
    'add <source>',
    'add a repository, folder, archive or site, or what a pasted command names, and install it',
  )
    .option('--plugin <names...>', 'only these plugins of a marketplace, remote ones included')
    .option('--no-dependencies', 'leave out the plugins that those declare they need')
    .option('--option <pairs...>', "values for a plugin's options, as key=value")
    .addOption(new Option('--mode <mode>', 'the load mode of each plugin').choices(LOAD_MODES))
    .action(action(async () => (await import('../commands/add.ts')).add))
  syncing('pin <name> [commit]', 'hold a plugin at a commit (default: the installed one)').action(
    action(async () => (await import('../commands/pin.ts')).pin),
  )
  syncing('unpin <name>', 'let a plugin follow its branch again, and update it').action(
    action(async () => (await import('../commands/pin.ts')).unpin),
  )
  writing('lock', 'write plugin-sync.lock, which later changes keep true')
    .option('--config <file>', 'the list of sources that it lies beside')
    .option('--remove', 'delete it instead')
    .action(action(async () => (await import('../commands/lock.ts')).lock))
  reporting('check', 'fail if the home differs from its lock, or Hermes cannot load a skill')
    .option('--config <file>', 'the list of sources that the lock lies beside')
    .action(action(async () => (await import('../commands/lock.ts')).check))
  syncing('move-in [names...]', 'bring over the plugins, skills and MCP servers of other agents')
    .option('--list', 'only show what is on this computer')
    .option('--skip <names...>', 'leave these out')
    .action(action(async () => (await import('../commands/move-in.ts')).moveIn))
  reporting('discover [source]', 'show what a repository, folder, archive or site holds')
    .option('--plugin <name>', 'look into one plugin of a marketplace, even a remote one')
    .option('--claude-code', 'list the plugins installed in Claude Code instead')
    .action(action(async () => (await import('../commands/discover.ts')).discover))
  reporting('list', 'list the installed plugins').action(
    action(async () => (await import('../commands/installed.ts')).list),
  )
  reporting('inspect <name>', 'show what one plugin installed').action(
    action(async () => (await import('../commands/installed.ts')).inspect),
  )
  writing('options <name> [pairs...]', "show a plugin's options, or set them as key=value").action(
    action(async () => (await import('../commands/options.ts')).options),
  )
  writing('clear <name>', "remove a plugin's skills, except those you changed")
    .option('-y, --yes', 'do not ask')
    .action(action(async () => (await import('../commands/clear.ts')).clear))
  writing('move-clones', "move hermetic's old clones out of Hermes' plugins folder").action(
    action(async () => (await import('../commands/move-clones.ts')).moveClones),
  )
}
