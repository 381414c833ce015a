import type { Diagnosis } from '../../shared/doctor.ts'
import type { Tone } from '../ui/controls.tsx'

export const TONES: Record<Diagnosis['severity'], Tone> = {
  error: 'danger',
  warning: 'caution',
  info: 'neutral',
}
