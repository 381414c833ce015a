import { create } from 'zustand'
import { kindsIn, type BackupSummary, type SavedBackup } from '../../shared/backup.ts'
import type { Result } from '../../shared/problem.ts'
import type { Progress } from '../../shared/progress.ts'
import { call, Latest } from '../api.ts'
import { otherHomes } from '../app/home-names.ts'
import { runChange } from '../app/run-change.ts'
import { useApp } from '../app/store.ts'
import { startJob } from '../plan/store.ts'
import { REVEAL_LABEL } from '../ui/text.ts'
import { showProblem, showToast } from '../ui/toasts.ts'
import { pickBackup, saveBackupTo } from './paths.ts'

export type BackupFlow =
  | {
      readonly step: 'save'
      readonly preview?: Result<SavedBackup>
      readonly progress: Progress
      readonly isSaving?: boolean
    }
  | {
      readonly step: 'open'
      readonly file: string
      readonly summary: BackupSummary
      readonly isMine: boolean
    }
  | { readonly step: 'profile'; readonly from?: string }

export const useBackup = create<{ readonly flow?: BackupFlow }>(() => ({}))
const reading = new Latest()

export function showBackup(flow: BackupFlow | undefined): void {
  useBackup.setState({ flow })
}

export function closeBackup(): void {
  reading.cancel()
  showBackup(undefined)
}

export async function startBackup(): Promise<void> {
  const signal = reading.start()
  const progress = { message: 'Reading this home' }
  showBackup({ step: 'save', progress })
  const preview = await call('backup.preview', undefined, {
    signal,
    onProgress: (now) => showBackup({ step: 'save', progress: now }),
  })
  if (!signal.aborted) showBackup({ step: 'save', progress, preview })
}

export async function saveBackup(): Promise<void> {
  const { flow } = useBackup.getState()
  if (flow?.step !== 'save' || flow.isSaving) return
  showBackup({ ...flow, isSaving: true })
  let detail = ''
  const path = await saveBackupTo((file) =>
    runChange(
      'backup.save',
      { file },
      {
        working: 'Writing the backup',
        onDone: (saved) =>
          void (detail = kindsIn(saved)
            .map(({ tally }) => tally)
            .join(', ')),
      },
    ),
  )
  if (useBackup.getState().flow?.step === 'save') showBackup(path ? undefined : flow)
  if (!path) return
  const action = { label: REVEAL_LABEL, run: () => void call('app.reveal', { path }) }
  showToast({ title: 'Saved the backup', detail, action })
}

export async function chooseBackup(): Promise<void> {
  const file = await pickBackup()
  if (file && !(await openIfBackup(file, reading.start())))
    showProblem({
      code: 'bad-input',
      message: 'That file is not a backup of Satchel.',
      hint: 'For an archive of skills, use Import Plugins.',
    })
}

/** For whatever was dropped or typed as a source. False if it is not the path of a backup. */
export async function openIfBackup(file: string, signal: AbortSignal): Promise<boolean> {
  if (!/^(?:[~/\\]|[a-z]:[/\\])/i.test(file)) return false
  const result = await call('backup.read', { file }, { signal })
  if (signal.aborted) return true
  if (!result.ok) showProblem(result.problem)
  else if (result.value) showBackup({ step: 'open', file, summary: result.value, isMine: false })
  return !result.ok || result.value !== null
}

export function chooseProfile(): void {
  showBackup({ step: 'profile', from: otherHomes(useApp.getState().session)[0]?.path })
}

/** The dialog stays open beneath the plan, so that Cancel leads back to it. */
export function planBackup(title: string, from: string, isMine: boolean): Promise<void> {
  return startJob({
    request: { type: 'backup', from, isMine },
    title,
    verb: 'Bring in',
    doneMessage: 'Brought in the set-up',
    onApplied: closeBackup,
  })
}
