// What Hermes' index of skills costs, counted with the o200k tokenizer.
import path from 'node:path'
import {
  indexLine,
  shownDescription,
  type Budget,
  type SkillCost,
  type SourceCost,
} from '../../../shared/budget.ts'
import { originLabel, type LibrarySkill } from '../../../shared/library.ts'
import { compareText } from '../../../shared/words.ts'
import { parentOf, toSlashes } from '../base/paths.ts'
import { countEach } from '../base/text/token-counts.ts'
import type { Home } from '../hermes/home.ts'
import { readPromptEntry } from '../hermes/skill-listing.ts'
import { readUsage } from '../hermes/usage.ts'

/** The fixed text around the index in Hermes 0.19. A test compares the total with the real prompt. */
const INSTRUCTION_TOKENS = 332
const IDLE_MS = 90 * 86_400_000
/** Hermes' instructions name it. */
const ESSENTIAL = 'hermes-agent'

export async function readBudget(
  home: Home,
  library: readonly LibrarySkill[],
  count = countEach,
): Promise<Budget> {
  const usage = readUsage(home)
  const hasUsage = usage.values().some(({ uses }) => uses > 0)
  const headings = new Map<string, string>()
  const [names, lines] = [new Set<string>(), new Set<string>()]

  const listed = library.flatMap(({ directory, origin, isDisabled }) => {
    const entry = isDisabled ? undefined : readPromptEntry(directory)
    if (!entry) return []
    const { name, description } = entry
    const root = origin.type === 'external' ? origin.name : home.skills
    const key = toSlashes(path.relative(root, directory))
    const category = parentOf(key) || key || 'general'
    if (origin.type === 'external' ? names.has(name) : lines.has(`${category}\n${name}`)) return []
    // Hermes counts uses by name, so a namesake must not count them again.
    const isNamesake = names.has(name)
    names.add(name)
    lines.add(`${category}\n${name}`)
    if (!headings.has(category)) {
      const about = readPromptEntry(path.join(root, category), 'DESCRIPTION.md')?.description.trim()
      headings.set(category, `  ${category}:${about ? ` ${about}` : ''}\n`)
    }
    const { uses = 0, lastUsedAt = '', isPinned = false } = usage.get(name) ?? {}
    const isIdle =
      hasUsage &&
      !isPinned &&
      name !== ESSENTIAL &&
      (uses === 0 || Date.now() - Date.parse(lastUsedAt) > IDLE_MS)
    const cost = {
      name,
      directory,
      source: originLabel(origin),
      shown: shownDescription(description),
      uses: isNamesake ? 0 : uses,
      isIdle,
    }
    return [{ cost, line: indexLine(name, description) }]
  })

  const [headingTokens = 0, ...counts] = await count([
    [...headings.values()].join(''),
    ...listed.map(({ line }) => line),
  ])
  const skills = listed.map(({ cost }, index): SkillCost => ({
    ...cost,
    tokens: counts[index] ?? 0,
  }))
  const overhead = skills.length > 0 ? INSTRUCTION_TOKENS + headingTokens : 0
  const sources = [...Map.groupBy(skills, ({ source }) => source)].map(
    ([name, own]): SourceCost => {
      const idle = own.filter(({ isIdle }) => isIdle)
      return {
        name,
        skills: own.length,
        tokens: sum(own, 'tokens'),
        uses: sum(own, 'uses'),
        idleSkills: idle.length,
        idleTokens: sum(idle, 'tokens'),
      }
    },
  )
  return {
    tokens: overhead + sum(skills, 'tokens'),
    overhead,
    hasUsage,
    sources: sources.toSorted(byCost),
    skills: skills.toSorted(byCost),
  }
}

function sum(skills: readonly SkillCost[], field: 'tokens' | 'uses'): number {
  return skills.reduce((total, skill) => total + skill[field], 0)
}

function byCost(a: SkillCost | SourceCost, b: SkillCost | SourceCost): number {
  return b.tokens - a.tokens || compareText(a.name, b.name)
}
