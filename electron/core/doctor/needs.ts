// What a skill counts on beyond its own text: files, programs, tools and variables.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { someOf } from '../../../shared/words.ts'
import { homeComputer } from '../base/computer.ts'
import { nameOf } from '../base/paths.ts'
import { findPrograms } from '../base/programs.ts'
import type { MarkdownDocument } from '../base/text/frontmatter.ts'
import type { Variables } from '../hermes/config.ts'
import type { HermesFacts } from '../hermes/facts.ts'
import {
  declaredRequirements,
  requiredTools,
  unknownTools,
  type ToolNeeds,
} from '../hermes/requirements.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { listSkillFiles } from '../library/skill-files.ts'
import type { Fault } from './fault.ts'
import { rewriteSkill } from './rewrite.ts'

const CODE = /^[ \t>]*(`{3,}|~{3,})[^]*?(?:^[ \t>]*\1|$(?![^]))|`[^`\n]*`|<!--[^]*?-->/gm
/** Only what names a file: a bare word or a placeholder in a link is mostly part of an example. */
const LINK =
  /\]\((?!\w+:|[#/~])(?:\$\{HERMES_SKILL_DIR\}\/)?([^\s()<>{}[\]$*#?]{1,300}\.[a-z\d]{1,5})(?:#[^\s)]*)?(?: "[^"\n]*")?\)/gi

export interface Needs extends ToolNeeds {
  readonly links: readonly string[]
  readonly programs: readonly string[]
  readonly variables: readonly string[]
}

export function needsOf({ fields, body }: MarkdownDocument): Needs {
  const { programs, variables } = declaredRequirements(fields)
  const prose = body.includes('](') ? body.replace(CODE, '') : ''
  return {
    links: [...new Set([...prose.matchAll(LINK)].map(([, link = '']) => link))],
    ...requiredTools(fields),
    programs,
    variables,
  }
}

export function unmetNeeds(
  directory: string | undefined,
  needs: Needs,
  variables: Variables,
  facts: HermesFacts,
): Fault[] {
  const tools = unknownTools(needs, facts)
  const programs = needs.programs.filter((name) => findPrograms(name).length === 0)
  const unset = needs.variables.filter((name) => !variables[name])
  const faults: (Fault | false)[] = [
    ...needs.links.map((link) => deadLink(directory, link)),
    programs.length > 0 && {
      code: 'missing-program',
      severity: 'warning',
      message: `It needs ${someOf(programs)}, which ${homeComputer()} does not have on its PATH.`,
      fix: null,
      advice: 'Install that, or disable the skill.',
    },
    tools.length > 0 && {
      code: 'missing-tool',
      severity: 'warning',
      message: `It requires ${someOf(tools)}, which this Hermes does not come with. Unless a plugin adds that, the model is never told of the skill.`,
      fix: null,
      advice: 'Correct requires_tools or requires_toolsets.',
    },
    unset.length > 0 && {
      code: 'missing-variable',
      severity: 'warning',
      message: `It needs ${someOf(unset)}, which Hermes does not have.`,
      fix: null,
      advice: "Set that in Hermes' .env, or disable the skill.",
    },
  ]
  return faults.filter((fault) => fault !== false)
}

function deadLink(directory: string | undefined, link: string): Fault | false {
  const file = link.replaceAll('%20', ' ')
  if (directory && existsSync(path.join(directory, file))) return false
  const fault = {
    code: 'dead-link',
    severity: 'warning',
    message: `It links to ${link}, which does not exist.`,
  } as const
  const namesakes = (directory ? listSkillFiles(directory) : []).filter(
    (other) =>
      other.path !== SKILL_FILE && nameOf(other.path).toLowerCase() === nameOf(file).toLowerCase(),
  )
  const found = namesakes.length === 1 ? namesakes[0]?.path.replaceAll(' ', '%20') : undefined
  if (!directory || !found)
    return { ...fault, fix: null, advice: 'Add the file, or take the link out.' }
  return {
    ...fault,
    fix: `Link to ${found} instead.`,
    applyFix: (edits) =>
      rewriteSkill(edits, directory, (text) =>
        text.replace(LINK, (whole, own) =>
          own === link ? whole.replace(link, () => found) : whole,
        ),
      ),
  }
}
