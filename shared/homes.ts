export interface HomeCandidate {
  readonly path: string
  /** "default", or the name of the profile. */
  readonly profile: string
  /** Whether a plain `hermes` command would use it. */
  readonly active: boolean
}

export interface HomeInfo {
  readonly path: string
  readonly configFile: string
}

export const THEMES = ['system', 'light', 'dark'] as const
export type Theme = (typeof THEMES)[number]

/** The script that puts `satchel` on PATH. `foreign` is someone else's file of that name. */
export interface PathCommand {
  readonly file: string
  readonly state: 'absent' | 'installed' | 'foreign'
  readonly isOnPath: boolean
}
