import type { Problem } from './problem.ts'

/** One way in which a home is not what its lock says, or not usable. */
export interface Drift {
  readonly kind:
    /** The list of sources and the lock disagree. */
    | 'config'
    | 'missing'
    | 'extra'
    | 'other-version'
    | 'renamed'
    | 'altered'
    | 'deleted'
    | 'doubled'
    | 'unloadable'
  readonly entry?: string
  /** The skill's folder under `skills/`. Without it, the whole entry is meant. */
  readonly key?: string
  /** A sentence that names both. */
  readonly message: string
}

export interface LockStatus {
  readonly path: string
  readonly isOn: boolean
  /** The first few. */
  readonly drifts: readonly Drift[]
  readonly driftCount: number
  /** Some of them are more than the user's own doing in `skills/`, and installing the lock would end them. */
  readonly isInstallable: boolean
  /** Why it cannot be read. */
  readonly problem?: Problem
}
