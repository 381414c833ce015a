export interface Progress {
  readonly message: string
  /** From 0 to 1, where it is known. */
  readonly fraction?: number
  /** What a program has printed so far. */
  readonly detail?: string
}
