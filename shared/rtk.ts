export interface RtkCase {
  readonly command: string
  readonly output: string
  /** Its exit code. */
  readonly code: number
}

export interface RtkSample extends RtkCase {
  readonly title: string
  /** For a command that failed: the name of what did. */
  readonly failure?: string
}

/** What the model would get, or else why it gets the original. */
export interface RtkPreview {
  readonly filter?: string
  readonly text?: string
  readonly reason?: string
}

export interface RtkFilter {
  readonly id: string
  readonly command: string
  readonly expects: string
  /** Why it is not used at all. */
  readonly never?: string
  readonly isOn: boolean
  readonly uses: number
  /** An estimate. */
  readonly tokensSaved: number
}

export interface RtkOverview {
  /** Null if no working rtk was found. */
  readonly program: string | null
  /** Why a program that was found will not do. */
  readonly problem?: string
  readonly installCommand: string
  readonly filters: readonly RtkFilter[]
  readonly tokensSaved: number
}
