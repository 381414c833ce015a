import {
  BELONGING_KINDS,
  suggestedIds,
  type Belonging,
  type Survey,
} from '../../../shared/move-in.ts'
import { count, someOf } from '../../../shared/words.ts'
import { SatchelError } from '../../core/base/errors.ts'
import { planMoveIn } from '../../core/move-in/plan.ts'
import { surveyComputer } from '../../core/move-in/survey.ts'
import { EXIT, type Context, type ExitCode } from '../context.ts'
import { execute } from '../execute.ts'
import { configFileOf, type SyncFlags } from './sync.ts'

interface MoveInFlags extends SyncFlags {
  readonly list?: boolean
  readonly skip?: readonly string[]
}

export async function moveIn(
  context: Context,
  names: string[],
  flags: MoveInFlags,
): Promise<ExitCode> {
  const { home, terminal, task } = context
  const options = { configFile: configFileOf(home, flags), workingFolder: process.cwd() }
  const survey = await surveyComputer(home, options)
  const wanted = names.length > 0 ? idsOf(survey, names) : suggestedIds(survey)
  const skipped = idsOf(survey, flags.skip ?? [])
  const ids = survey.belongings
    .filter(({ id, state }) => state !== 'here' && wanted.includes(id) && !skipped.includes(id))
    .map(({ id }) => id)
  const found = { ...survey, chosen: ids }
  const stop = (code: ExitCode, message?: string): ExitCode => {
    if (flags.json) terminal.json({ home: home.root, ...found, entries: [], outcome: null })
    if (message) terminal.log(code === EXIT.done ? 'INFO' : 'WARNING', message)
    return code
  }

  if (!flags.json) terminal.print(describe(survey, ids))
  if (flags.list) return stop(EXIT.done)
  if (ids.length === 0) return stop(EXIT.done, 'There is nothing new to bring over.')
  if (!flags.yes && !flags.dryRun && names.length === 0) {
    if (!terminal.isInteractive)
      return stop(EXIT.failed, 'Nothing was changed. To go ahead, run again with --yes.')
    if (!(await terminal.confirm(`Bring over the ${count(ids.length, 'ticked item')}?`)))
      return stop(EXIT.done, 'Nothing was changed.')
  }
  const { dryRun, allowCommunity } = flags
  return await execute(
    context,
    flags,
    () =>
      planMoveIn(home, { type: 'move-in', ids }, { ...task, ...options, dryRun, allowCommunity }),
    found,
  )
}

/** A word is an id, a name, or a whole kind such as `servers`. */
function idsOf({ belongings }: Survey, words: readonly string[]): string[] {
  return words.flatMap((word) => {
    const meant = belongings.filter(({ id, name }) => [id, name].includes(word))
    if (meant.length > 0) return meant.map(({ id }) => id)
    const kind = word.replace(/s$/, '')
    if (Object.hasOwn(BELONGING_KINDS, kind))
      return belongings
        .filter((one) => one.kind === kind && (one.state === 'suggested' || kind === 'project'))
        .map(({ id }) => id)
    throw new SatchelError(
      'bad-input',
      `Nothing that can be brought over is called "${word}".`,
      `There is: ${someOf(belongings.map(({ id }) => id)) || 'nothing'}. See: satchel move-in --list`,
    )
  })
}

function describe({ belongings, staying }: Survey, chosen: readonly string[]): string[] {
  if (belongings.length + staying.length === 0)
    return ['Nothing of Claude Code, Claude Desktop, Codex or npx skills was found.']
  const linesOf = ({ id, name, detail, note, state }: Belonging): string[] => {
    const mark = state === 'here' ? 'here' : chosen.includes(id) ? '[x] ' : '[ ] '
    const words = [id, ...[name, detail].filter((word) => !id.includes(`:${word}`))]
    return [
      `  ${mark} ${words.join('  ')}`,
      ...(note && state !== 'here' ? [`       ${note}`] : []),
    ]
  }
  const sections = Object.entries(BELONGING_KINDS).map(([kind, title]) => ({
    title,
    lines: belongings.filter((one) => one.kind === kind).flatMap(linesOf),
  }))
  return [
    ...sections,
    { title: 'Cannot come', lines: staying.map(({ what, why }) => `  ${what}: ${why}`) },
  ].flatMap(({ title, lines }) => (lines.length > 0 ? [title, ...lines, ''] : []))
}
