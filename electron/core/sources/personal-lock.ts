import { homedir } from 'node:os'
import path from 'node:path'
import { asFields, readOptionalJson } from '../base/text/json.ts'

/** The skills that `npx skills` has installed. */
export function lockedSkillNames(): Set<string> {
  const { skills } = readOptionalJson(path.join(homedir(), '.agents', '.skill-lock.json'))
  return new Set(Object.keys(asFields(skills)))
}
