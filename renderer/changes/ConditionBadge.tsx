import type { ReactElement } from 'react'
import { CONDITION_WORDS, type SkillCondition } from '../../shared/changes.ts'
import { Badge, type Tone } from '../ui/controls.tsx'

const TONES: Partial<Record<SkillCondition, Tone>> = {
  modified: 'accent',
  conflict: 'caution',
  unreadable: 'danger',
}

export function ConditionBadge({ state }: { state: SkillCondition }): ReactElement {
  return <Badge tone={TONES[state]}>{CONDITION_WORDS[state]}</Badge>
}
