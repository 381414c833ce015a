import { CONDITION_WORDS, type SkillStatus } from '../../../shared/changes.ts'
import { someOf } from '../../../shared/words.ts'
import { readStatus } from '../../core/changes/status.ts'
import { EXIT, type Context, type ExitCode, type ReportFlags } from '../context.ts'

export async function status(
  { home, terminal, task }: Context,
  { json, all }: ReportFlags & { all?: boolean },
): Promise<ExitCode> {
  const skills = await readStatus(home, task)
  if (json) terminal.json(skills)
  else {
    const shown = skills.filter(({ state }) => all || (state !== 'clean' && state !== 'unmanaged'))
    const totals = [...Map.groupBy(skills, ({ state }) => CONDITION_WORDS[state])].map(
      ([word, some]) => `${word}: ${some.length}`,
    )
    terminal.print([...shown.flatMap(describe), totals.join('. ') || 'There are no skills.'])
  }
  return EXIT.done
}

function describe({ state, name, key, files, carried, problem }: SkillStatus): string[] {
  return [
    `${CONDITION_WORDS[state].padEnd(11)} ${name}  (${key})`,
    ...(state === 'missing' ? [] : files).map(
      ({ change, path }) => `  ${change.padEnd(9)} ${path}`,
    ),
    ...(carried ? [`  ${'carries'.padEnd(9)} ${someOf(carried)}`] : []),
    ...(problem ? [`  ${problem.message} ${problem.hint}`] : []),
  ]
}
