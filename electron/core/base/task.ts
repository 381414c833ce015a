import type { Progress } from '../../../shared/progress.ts'

/** What a caller can hand to slow work. */
export interface Task {
  readonly signal?: AbortSignal
  readonly onProgress?: (progress: Progress) => void
  /** For what an earlier run left undone, which no result of this one tells of. */
  readonly onWarning?: (message: string) => void
  /** The system's proxy for a URL. Git's own settings and proxy variables come first. */
  readonly proxyFor?: (url: string) => Promise<string | undefined>
  /** For a dry run: where to read what a source's path is about to hold. */
  readonly standInFor?: (path: string) => string | undefined
}
