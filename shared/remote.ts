// Homes on another machine: a server, a container or a WSL distribution.
import type { Problem } from './problem.ts'
import type { Progress } from './progress.ts'

export const TRANSPORTS = ['ssh', 'docker', 'wsl'] as const
export type Transport = (typeof TRANSPORTS)[number]

export interface RemoteHome {
  /** As in `ssh://user@host:port/path`, and spelled the same way each time. */
  readonly address: string
  readonly transport: Transport
  /** Whose it is, as in `user@host:port`. */
  readonly machine: string
  /** From `/` or `~`. Without one, the home that Hermes uses there. */
  readonly path?: string
}

/** What Satchel asks to put on a machine. */
export interface EngineCopy {
  readonly folder: string
  readonly files: number
  readonly bytes: number
  /** What the files are. */
  readonly parts: readonly { readonly name: string; readonly bytes: number }[]
}

/** A machine that has all that Satchel needs. */
export interface RemoteLook {
  readonly home: RemoteHome
  /** The home's folder there. */
  readonly root: string
  /** The Node that runs the engine. */
  readonly node: { readonly path: string; readonly version: string }
  /** Set if no Satchel is there yet, so that the user has to agree. */
  readonly copy?: EngineCopy
}

/** Calls wait while it is `connecting`, and fail as `disconnected` while it is `lost` or `asking`. */
export type Connection =
  | { readonly state: 'connecting'; readonly progress?: Progress }
  | { readonly state: 'connected' }
  | { readonly state: 'asking'; readonly look: RemoteLook }
  /** Without `retryAt`, a time, it waits for the user to mend the cause. */
  | { readonly state: 'lost'; readonly problem: Problem; readonly retryAt?: number }

/** Whether it is meant as an address rather than a folder. It may still be a wrong one. */
export function isRemoteAddress(text: string): boolean {
  return /^\s*(ssh|docker|wsl):\/\//i.test(text)
}
