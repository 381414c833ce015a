import {
  COMPATIBILITY_WORDS,
  lookUp,
  type Compatibility,
  type CompatibilityReport,
} from '../../../shared/compatibility.ts'
import { ITEM_KINDS, type Discovery } from '../../../shared/sources.ts'
import { count, someOf } from '../../../shared/words.ts'
import { SatchelError } from '../../core/base/errors.ts'
import { forecast } from '../../core/requests/preview.ts'
import { discoverWanted } from '../../core/requests/wanted/discover.ts'
import { readWanted } from '../../core/requests/wanted/wanted.ts'
import { claudeCodePlugins } from '../../core/sources/claude-code-marketplaces.ts'
import { Fetcher } from '../../core/sources/fetcher.ts'
import { hideCredentials } from '../../core/sources/reference.ts'
import { describeCompatibility } from '../compatibility-report.ts'
import { EXIT, type Context, type ExitCode, type ReportFlags } from '../context.ts'
import { table } from '../terminal.ts'

interface DiscoverFlags extends ReportFlags {
  readonly plugin?: string
  readonly claudeCode?: boolean
}

export async function discover(
  context: Context,
  text: string | undefined,
  flags: DiscoverFlags,
): Promise<ExitCode> {
  const { home, terminal, task } = context
  if (flags.claudeCode) return listClaudeCode(context, flags)
  if (text === undefined) {
    throw new SatchelError(
      'bad-input',
      'No source was given.',
      'For example: satchel discover owner/repo',
    )
  }
  await using fetcher = new Fetcher(home, { temporary: true })
  const wanted = await readWanted(home, fetcher, text, { ...task, dryRun: true })
  const source = { ...wanted.source, plugin: flags.plugin }
  const discovery = await discoverWanted(fetcher, { ...wanted, source }, task)
  for (const note of wanted.notes) terminal.log('WARNING', note)
  const report = await forecast(home, fetcher, source, task)
  const assessed = {
    ...discovery,
    plugins: discovery.plugins.map((one) => ({
      ...one,
      compatibility: lookUp(report.plugins, one.name),
    })),
    items: discovery.items.map((one) => ({
      ...one,
      compatibility: lookUp(report.items, one.path),
    })),
  }
  if (flags.json) terminal.jsonText(hideCredentials(JSON.stringify(assessed, null, 2)))
  else terminal.print(describe(discovery, report).map(hideCredentials))
  return EXIT.done
}

function listClaudeCode({ terminal }: Context, { json }: ReportFlags): ExitCode {
  const plugins = claudeCodePlugins()
  const rows = plugins.map(({ name, marketplace, path }) => [name, marketplace, path])
  if (json) terminal.json(plugins)
  else if (rows.length === 0) terminal.print('Claude Code has no plugins installed.')
  else terminal.print(table([['PLUGIN', 'MARKETPLACE', 'FOLDER'], ...rows]))
  return EXIT.done
}

function describe(
  { plugins, items, remote, leftOut, asked }: Discovery,
  report: CompatibilityReport,
): string[] {
  const linesOf = (compatibility?: Compatibility): string[] =>
    compatibility ? describeCompatibility(compatibility).map((line) => `  ${line}`) : []
  const wordOf = ({ state }: Pick<Compatibility, 'state'> = { state: 'works' }): string =>
    state === 'works' ? '' : COMPATIBILITY_WORDS[state]
  const selected = items.filter((item) => item.selected)
  const totals = ITEM_KINDS.map((kind) =>
    count(selected.filter((item) => item.kind === kind).length, kind),
  )
  const others = items.length - selected.length
  return [
    ...plugins.flatMap((plugin) => [
      plugin.name,
      ...table(
        items
          .filter((item) => item.plugin === plugin.name)
          .map((item) => [
            item.selected ? '  [x]' : '  [ ]',
            item.kind,
            item.name,
            item.path,
            item.problem?.message ?? item.reason ?? wordOf(lookUp(report.items, item.path)),
          ]),
      ).map((line) => line.trimEnd()),
      ...plugin.leftOut.map(({ what, why }) => `  Not imported: ${what}. ${why}`),
      ...linesOf(lookUp(report.plugins, plugin.name)),
    ]),
    ...leftOut.map(({ what, why }) => `Not imported: ${what}. ${why}`),
    ...(remote.length > 0 ? ['In other repositories (look with --plugin):'] : []),
    ...table(remote.map(({ name, url }) => [`  ${name}`, url])).map((line) => line.trimEnd()),
    '',
    `${totals.join(', ')}${others > 0 ? `, and ${others} more that only "include" brings in` : ''}.`,
    ...(asked ? [`Of these, you named: ${someOf([...asked.plugins, ...asked.paths], 20)}.`] : []),
  ]
}
