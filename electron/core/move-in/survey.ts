// Looks at what other agents have on this computer. It writes nothing, and needs no network.
import type { Staying, Survey } from '../../../shared/move-in.ts'
import { toProblem } from '../base/errors.ts'
import { configPathOf, readConfig } from '../config/file.ts'
import type { Home } from '../hermes/home.ts'
import { readState } from '../store/state.ts'
import { knownEntries } from '../sync/plan.ts'
import { AgentFiles } from './agent-files.ts'
import type { Finding, Found, Left, Looking } from './finding.ts'
import { findPersonal } from './personal.ts'
import { findPlugins } from './plugins.ts'
import { findProjects } from './projects.ts'
import { findServers } from './servers.ts'
import { findSkills } from './skills.ts'
import { findStaying } from './staying.ts'

export interface SurveyOptions {
  readonly configFile?: string
  /** It counts as a project, even if Claude Code has not worked in it. */
  readonly workingFolder?: string
}

const FINDERS: Record<string, (looking: Looking) => Finding[] | Promise<Finding[]>> = {
  "Claude Code's plugins": findPlugins,
  'Your own skills, agents and commands': findPersonal,
  'Skills of npx skills and Codex': findSkills,
  'MCP servers': findServers,
  "Projects' skills": findProjects,
  'Other settings': findStaying,
}

export async function surveyComputer(home: Home, options: SurveyOptions = {}): Promise<Survey> {
  const { found, staying } = await findAll(home, options)
  return { belongings: found.map(({ belonging }) => belonging), staying }
}

export async function findAll(
  home: Home,
  { configFile = configPathOf(home), workingFolder }: SurveyOptions,
): Promise<Pick<Survey, 'staying'> & { found: Found[] }> {
  const state = readState(home)
  const known = knownEntries(readConfig(configFile).entries, state)
  const files = new AgentFiles(workingFolder)
  const findings: Finding[] = []
  for (const [what, find] of Object.entries(FINDERS)) {
    try {
      findings.push(...(await find({ home, state, known, files })))
    } catch (error) {
      findings.push({ what, why: toProblem(error).message })
    }
  }
  return {
    found: findings.filter((one) => 'belonging' in one),
    staying: [...files.unreadable, ...grouped(findings.filter((one) => 'why' in one))],
  }
}

function grouped(left: readonly Left[]): Staying[] {
  const groups = Map.groupBy(left, ({ what, why }) => JSON.stringify([what, why]))
  return [...groups.values()].flatMap((group) => {
    const names = group.flatMap(({ name }) => name ?? [])
    return group.slice(0, 1).map(({ what, why }) => ({
      what: `${what}${names.length > 1 ? 's' : ''} ${names.join(', ')}`.trimEnd(),
      why,
    }))
  })
}
