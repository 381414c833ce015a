import path from 'node:path'
import type { Choice, Discovery } from '../../../shared/sources.ts'
import { someOf } from '../../../shared/words.ts'
import { SatchelError } from '../../core/base/errors.ts'
import { makePlan } from '../../core/requests/make-plan.ts'
import { discover } from '../../core/sources/discover.ts'
import { Fetcher } from '../../core/sources/fetcher.ts'
import type { Context, ExitCode } from '../context.ts'
import { execute } from '../execute.ts'
import { configFileOf, type SyncFlags } from './sync.ts'

interface AddFlags extends SyncFlags {
  readonly plugin?: readonly string[]
}

export async function add(context: Context, text: string, flags: AddFlags): Promise<ExitCode> {
  const { home, task } = context
  const configFile = configFileOf(home, flags)
  await using fetcher = new Fetcher(home, {
    baseFolder: path.dirname(configFile),
    temporary: flags.dryRun,
  })
  const discovery = await discover(fetcher, await fetcher.sourceFor(text, task), task)

  const available = [...discovery.plugins, ...discovery.remote].map(({ name }) => name)
  const unknown = flags.plugin?.find((name) => !available.includes(name))
  if (unknown)
    throw new SatchelError(
      'not-found',
      `There is no plugin "${unknown}".`,
      `Choose from ${someOf(available, 20)}.`,
    )

  const named = [...discovery.plugins, ...discovery.remote].filter(({ name }) =>
    flags.plugin?.includes(name),
  )
  const choices = flags.plugin ? [] : declaredChoices(discovery)
  for (const { name, source } of named) {
    const own = declaredChoices(await discover(fetcher, source, task))
    choices.push(...own.filter(({ plugin }) => plugin === name))
  }
  if (choices.length === 0) {
    throw new SatchelError(
      'not-found',
      'No declared skill, agent or command was found.',
      'See what is there with: satchel discover',
    )
  }
  return await execute(context, flags, () =>
    makePlan(
      home,
      { type: 'import', choices, keepSelection: true },
      { ...task, configFile, fetcher, dryRun: flags.dryRun, allowCommunity: flags.allowCommunity },
    ),
  )
}

function declaredChoices({ plugins, items }: Discovery): Choice[] {
  return plugins
    .map(({ name, source }) => ({
      plugin: name,
      source,
      paths: items.filter((item) => item.plugin === name && item.selected).map((item) => item.path),
    }))
    .filter(({ paths }) => paths.length > 0)
}
