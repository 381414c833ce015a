// The skills that adk has learned, as `adk skills export` prints them. They become a source folder.
import { cpSync, existsSync } from 'node:fs'
import path from 'node:path'
import type { Entry } from '../../../shared/sources.ts'
import { count } from '../../../shared/words.ts'
import { SatchelError } from '../base/errors.ts'
import { replaceFile } from '../base/files.ts'
import { temporaryFolder } from '../base/temporary-folder.ts'
import { asFields, asText, asTextList } from '../base/text/json.ts'
import { blockLines } from '../base/text/yaml-writing.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { askAdk, jsonBetweenNotices } from '../sources/adk.ts'
import { keptSources } from '../sources/fetcher.ts'
import { standardName } from '../sync/naming/candidates.ts'
import type { PlanDraft } from '../sync/plan.ts'
import { planEntries, type PlanningContext } from '../sync/planner.ts'
import { cutDescription } from '../sync/translate/skill-document.ts'
import { freeName } from './imports.ts'

/** Without `text`, adk is asked. Skills of earlier imports stay. */
export async function draftLearned(
  text: string | undefined,
  known: readonly Entry[],
  context: PlanningContext,
): Promise<PlanDraft> {
  const { home } = context.cache
  const skills = learnedSkills(
    text === undefined
      ? await askAdk(['skills', 'export'], context.task.signal)
      : jsonBetweenNotices(text.trim()),
  )
  const kept = path.join(keptSources(home), 'adk')
  using temporary = context.isDryRun ? temporaryFolder() : undefined
  const scratch = temporary?.path
  if (scratch && existsSync(kept)) cpSync(kept, scratch, { recursive: true })
  for (const [name, document] of skills)
    replaceFile(path.join(scratch ?? kept, 'skills', name, SKILL_FILE), document)
  const entry = known.find((one) => one.path === kept) ?? {
    name: freeName(home, 'adk', known),
    path: kept,
    trust: 'review',
  }
  return {
    title: `Import ${count(skills.size, 'skill')} from adk`,
    work: await planEntries([{ ...entry, path: scratch ?? kept }], context),
    configEdit: { put: [entry] },
  }
}

/** The text of each SKILL.md, by name. Counters are left out, or every use would look like an update. */
function learnedSkills(exported: unknown): Map<string, string> {
  const { skills } = asFields(exported)
  const refuse = (cause: string): SatchelError =>
    new SatchelError('bad-input', cause, 'Give the JSON that "adk skills export" prints.')
  if (!Array.isArray(skills)) throw refuse('This is not an export of skills.')
  if (skills.length === 0)
    throw new SatchelError(
      'not-found',
      'adk has learned no skills yet.',
      'It exports only those that it learned itself.',
    )
  const documents = new Map<string, string>()
  for (const [index, skill] of skills.map(asFields).entries()) {
    const title = asText(skill.name)?.replace(/\s+/g, ' ').trim()
    if (!title || !Array.isArray(skill.steps))
      throw refuse(`Skill ${index + 1} of the export has no name or no steps.`)
    let name = standardName(title)
    for (let number = 2; documents.has(name); number += 1) name = standardName(`${title}-${number}`)
    const description = asText(skill.description)?.trim() || title
    const [tools, tags] = [asTextList(skill.tools_used), asTextList(skill.tags)]
    const lines = [
      '---',
      ...blockLines({
        name,
        description: cutDescription(description),
        ...(tags.length > 0 && { metadata: { hermes: { tags } } }),
      }),
      '---',
      '',
      `# ${title}`,
      '',
      description,
      '',
      ...skill.steps.map(
        (step, at) =>
          `${at + 1}. ${(asText(step) ?? JSON.stringify(step)).replaceAll('\n', '\n   ')}`,
      ),
      ...(tools.length > 0
        ? ['', `In adk this used the tools ${tools.join(', ')}. Use the nearest that you have.`]
        : []),
    ]
    documents.set(name, `${lines.join('\n')}\n`)
  }
  return documents
}
