import { create } from 'zustand'
import type { Problem } from '../../shared/problem.ts'
import type { Progress } from '../../shared/progress.ts'
import { topDialog } from './dialog-stack.ts'

export interface Toast {
  readonly title: string
  readonly detail?: string
  readonly isProblem?: boolean
  readonly action?: { readonly label: string; readonly run: () => void }
}

const KEPT_PROBLEMS = 5

interface ToastState {
  /** One at a time. What an older one offered to undo is in History. */
  readonly toast?: Toast
  /** The dialog that was on top when it came. */
  readonly raisedIn?: HTMLElement
  /** Of a change that has no view of its own to show it. */
  readonly progress?: Progress
}

export const useToasts = create<ToastState>(() => ({}))

export function showToast(toast: Toast): void {
  useToasts.setState({ toast, raisedIn: topDialog() })
}

export function showProgress(progress: Progress | undefined): void {
  useToasts.setState({ progress })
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
