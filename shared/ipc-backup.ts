import { z } from 'zod'
import type { BackupSummary, SavedBackup } from './backup.ts'
import { takes } from './ipc-call.ts'
import { nothing, text } from './ipc-inputs.ts'
import type { Plan } from './plan.ts'

/** Every path is one of the engine's own machine. */
export const BACKUP_CALLS = {
  /** What a backup would hold. It writes nothing. */
  'backup.preview': takes(nothing).gives<SavedBackup>(),
  'backup.save': takes(z.object({ file: text })).gives<SavedBackup>(),
  /** Null if the text is not the path of a backup. */
  'backup.read': takes(z.object({ file: text })).gives<BackupSummary | null>(),
  /** It is applied as any plan is. */
  'backup.plan': takes(z.object({ from: text, isMine: z.boolean() })).gives<{
    id: string
    plan: Plan
  }>(),
}
