import path from 'node:path'
import type { LoadMode } from '../../../shared/modes.ts'
import type { Choice, DiscoveredPlugin, Discovery } from '../../../shared/sources.ts'
import { someOf } from '../../../shared/words.ts'
import { isBackupFile } from '../../core/backup/file.ts'
import { SatchelError } from '../../core/base/errors.ts'
import { expandTilde } from '../../core/base/paths.ts'
import { declaredChoices, itemChoices, namedChoices } from '../../core/requests/choices.ts'
import { makePlan } from '../../core/requests/make-plan.ts'
import { overlapOf } from '../../core/requests/overlap.ts'
import { listPlugins } from '../../core/requests/plugins.ts'
import type { Wanted } from '../../core/requests/wanted/by-source.ts'
import { discoverWanted } from '../../core/requests/wanted/discover.ts'
import { readAllWanted, refuseListing } from '../../core/requests/wanted/wanted.ts'
import { Fetcher } from '../../core/sources/fetcher.ts'
import { isUnsupportedPart } from '../../core/sources/unsupported.ts'
import { readState } from '../../core/store/state.ts'
import type { Context, ExitCode } from '../context.ts'
import { execute } from '../execute.ts'
import { askForOptions, valuesOf } from './options.ts'
import { configFileOf, type SyncFlags } from './sync.ts'

interface AddFlags extends SyncFlags {
  readonly plugin?: readonly string[]
  readonly mode?: LoadMode
  readonly dependencies?: boolean
  readonly option?: readonly string[]
}

export async function add(context: Context, text: string, flags: AddFlags): Promise<ExitCode> {
  const { home, task, terminal } = context
  if (isBackupFile(expandTilde(text)))
    return (await import('./backup.ts')).open(context, text, flags)
  const configFile = configFileOf(home, flags)
  await using fetcher = new Fetcher(home, {
    baseFolder: path.dirname(configFile),
    temporary: flags.dryRun,
  })
  const all = await readAllWanted(home, fetcher, text, { ...task, dryRun: flags.dryRun })
  if (all.length > 1 && flags.plugin?.length)
    throw new SatchelError(
      'bad-input',
      `This names ${all.length} sources, and --plugin does not say which is meant.`,
      'Give one source at a time.',
    )
  const [chosen, plugins] = [[] as Choice[], [] as DiscoveredPlugin[]]
  for (const wanted of all) {
    const own = await choose(context, fetcher, wanted, flags)
    chosen.push(...own.choices)
    plugins.push(...own.plugins)
  }
  // What the text itself names is added to an entry that takes only some of its source.
  const keepSelection = all.every((one) => one.skills.length + one.plugins.length === 0)
  const overlap = overlapOf(chosen, readState(home))
  if (overlap.installed.length > 0)
    terminal.log('INFO', `You have ${someOf(overlap.installed, 20)} from that source already.`)
  for (const { entry, paths } of keepSelection ? overlap.unselected : [])
    terminal.log(
      'WARNING',
      `${entry} takes only what its "include" lists, and so far not ${someOf(paths, 8)}. To get more, extend that list in ${configFile}.`,
    )
  const choices = await withValues(context, flags, overlap.choices, plugins)
  return await execute(context, flags, () =>
    makePlan(
      home,
      { type: 'import', choices, keepSelection, mode: flags.mode },
      { ...task, configFile, fetcher, dryRun: flags.dryRun, allowCommunity: flags.allowCommunity },
    ),
  )
}

async function choose(
  context: Context,
  fetcher: Fetcher,
  wanted: Wanted,
  flags: AddFlags,
): Promise<{ choices: Choice[]; plugins: readonly DiscoveredPlugin[] }> {
  const { task } = context
  refuseListing(wanted)
  for (const note of wanted.notes) context.terminal.log('WARNING', note)
  const plugins = [...wanted.plugins, ...(flags.plugin ?? [])]
  const discovery = await discoverWanted(fetcher, { ...wanted, plugins }, task)
  const { asked } = discovery

  const whole = await namedChoices(fetcher, discovery, asked?.plugins ?? [], {
    ...task,
    dependencies: flags.dependencies,
  })
  const chosen = asked
    ? withItems(whole, itemChoices(discovery, asked.paths))
    : wholeSource(context, discovery)
  if (chosen.length === 0) {
    const [reason] = [...discovery.leftOut, ...discovery.plugins.flatMap(({ leftOut }) => leftOut)]
    throw new SatchelError(
      'not-found',
      `No declared skill, agent or command was found.${reason ? ` Not imported: ${reason.what}. ${reason.why}` : ''}`,
      'See what is there with: satchel discover',
    )
  }
  const along = whole.map(({ plugin }) => plugin).filter((name) => !asked?.plugins.includes(name))
  if (along.length > 0)
    context.terminal.log(
      'INFO',
      `Needed by what you named, and so added too: ${someOf(along, 20)}. To go without: --no-dependencies`,
    )
  return { choices: chosen, plugins: discovery.plugins }
}

function withItems(whole: readonly Choice[], single: readonly Choice[]): Choice[] {
  const byPlugin = Map.groupBy([...whole, ...single], ({ plugin }) => plugin)
  return [...byPlugin.values()].map((choices) =>
    choices.reduce((all, { paths }) => ({ ...all, paths: [...new Set([...all.paths, ...paths])] })),
  )
}

/** Among several plugins, one with nothing to install is named rather than added. */
function wholeSource({ terminal }: Context, discovery: Discovery): Choice[] {
  const choices = declaredChoices(discovery)
  const bare = discovery.plugins.flatMap((plugin, index) => {
    const parts = partsOf(plugin)
    return choices[index]?.paths.length === 0 && parts.length > 0 ? [{ ...plugin, parts }] : []
  })
  if (choices.length === 1 && bare.length === 1) return choices
  for (const { name, parts } of bare)
    terminal.log(
      'WARNING',
      `${name} was not added: it has no skill, agent or command, only ${parts.join(', ')}. To add it all the same: --plugin ${name}`,
    )
  for (const { what, why } of discovery.leftOut)
    terminal.log('WARNING', `Not imported: ${what}. ${why}`)
  return choices.filter(({ paths }) => paths.length > 0)
}

function partsOf({ leftOut, dependencies }: DiscoveredPlugin): string[] {
  const parts = leftOut
    .filter(isUnsupportedPart)
    .map(({ what }) => what.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase()))
  return dependencies.length > 0 ? [...parts, 'dependencies'] : parts
}

async function withValues(
  { home, terminal }: Context,
  flags: AddFlags,
  choices: readonly Choice[],
  plugins: readonly DiscoveredPlugin[],
): Promise<Choice[]> {
  const given = Object.entries(await valuesOf(flags.option ?? []))
  const optionsOf = (name: string): DiscoveredPlugin['options'] =>
    plugins.find((plugin) => plugin.name === name)?.options ?? []
  const hasOption = ({ plugin }: Choice, key: string): boolean =>
    optionsOf(plugin).some((option) => option.key === key)
  const asks = terminal.isInteractive && !flags.dryRun && !flags.yes
  const known = new Set(
    asks ? listPlugins(home).plugins.map(({ entry }) => entry.plugin ?? entry.name) : [],
  )
  const configured: Choice[] = []
  for (const choice of choices) {
    // One that no plugin here declares goes to the first, whose plan then says what it has.
    const values = Object.fromEntries(
      given.filter(
        ([key]) =>
          hasOption(choice, key) ||
          (choice === choices[0] && !choices.some((one) => hasOption(one, key))),
      ),
    )
    const missing = optionsOf(choice.plugin).filter(
      (one) => one.isRequired && one.default === undefined && !(one.key in values),
    )
    const answers =
      asks && !known.has(choice.plugin) ? await askForOptions(terminal, choice.plugin, missing) : {}
    configured.push({ ...choice, values: { ...values, ...answers } })
  }
  return configured
}
