import { count, someOf } from '../../../shared/words.ts'
import { SatchelError } from '../../core/base/errors.ts'
import { requireExisting } from '../../core/hermes/home.ts'
import { readBudget } from '../../core/library/budget.ts'
import { Library } from '../../core/library/library.ts'
import { EXIT, type Context, type ExitCode, type ReportFlags } from '../context.ts'
import { printTable } from '../terminal.ts'

export async function budget(
  { home, terminal }: Context,
  source: string | undefined,
  { json }: ReportFlags,
): Promise<ExitCode> {
  requireExisting(home)
  terminal.log('INFO', `Hermes home: ${home.root}`)
  const all = await readBudget(home, new Library(home).list())
  const isWanted = (name: string): boolean => !source || name.toLowerCase() === source.toLowerCase()
  const [sources, skills] = [
    all.sources.filter(({ name }) => isWanted(name)),
    all.skills.filter((skill) => isWanted(skill.source)),
  ]
  if (source && sources.length === 0)
    throw new SatchelError(
      'not-found',
      `No skill in the index comes from "${source}".`,
      `Choose from: ${someOf(
        all.sources.map(({ name }) => name),
        12,
      )}`,
    )
  if (json) {
    terminal.json({ ...all, sources, skills })
    return EXIT.done
  }
  const rows = source
    ? [
        ['SKILL', 'TOKENS', 'USES', 'WHAT THE MODEL SEES'],
        ...skills.map(({ name, tokens, uses, shown }) => [
          name,
          tokens,
          uses,
          shown.replace(/\s+/g, ' '),
        ]),
      ]
    : [
        ['SOURCE', 'SKILLS', 'TOKENS', 'USES', 'IDLE'],
        ...sources.map((one) => [one.name, one.skills, one.tokens, one.uses, one.idleSkills]),
      ]
  if (skills.length > 0)
    printTable(
      terminal,
      rows.map((row) => row.map(String)),
    )
  terminal.print(`The index adds ${count(all.tokens, 'token')} to every turn.`)
  const idle = skills.filter(({ isIdle }) => isIdle)
  if (idle.length > 0)
    terminal.print(
      `Disabling ${count(idle.length, 'idle skill')} would save ${idle.reduce((sum, { tokens }) => sum + tokens, 0)}: ${someOf(idle.map(({ name }) => name))}.`,
    )
  return EXIT.done
}
