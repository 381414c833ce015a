import { create } from 'zustand'
import type { Problem } from '../../shared/problem.ts'

export interface Toast {
  readonly title: string
  readonly detail?: string
  readonly isProblem?: boolean
  readonly action?: { readonly label: string; readonly run: () => void }
}

const VISIBLE_MS = 12_000
const KEPT_PROBLEMS = 5

/** One at a time. What an older one offered to undo is in History. */
export const useToasts = create<{ readonly toast?: Toast }>(() => ({}))

export function showToast(toast: Toast): void {
  useToasts.setState({ toast })
  if (!toast.isProblem) setTimeout(() => dismissToast(toast), VISIBLE_MS)
}

const problems: string[] = []

/** For the diagnostics. */
export function noteProblem(message: string): void {
  problems.splice(0, problems.push(message) - KEPT_PROBLEMS)
}

export const recentProblems = (): readonly string[] => problems

export function showProblem({ message, hint }: Problem): void {
  noteProblem(message)
  showToast({ title: message, detail: hint, isProblem: true })
}

export function dismissToast(toast: Toast): void {
  if (useToasts.getState().toast === toast) useToasts.setState({ toast: undefined })
}
