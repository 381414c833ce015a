// What each look at another agent's files gives.
import { homedir } from 'node:os'
import path from 'node:path'
import type { Belonging, Staying } from '../../../shared/move-in.ts'
import { locationOf, type Entry, type OptionValues, type Source } from '../../../shared/sources.ts'
import { contains } from '../base/paths.ts'
import type { Home } from '../hermes/home.ts'
import type { PastedServer } from '../interop/mcp/pasted-servers.ts'
import { hideCredentials } from '../sources/reference.ts'
import type { State } from '../store/records.ts'
import type { AgentFiles } from './agent-files.ts'

export interface Looking {
  readonly home: Home
  readonly state: State
  /** The entries that this home has. */
  readonly known: readonly Entry[]
  readonly files: AgentFiles
}

/** A belonging with what it takes to bring it, which may hold secrets. */
export interface Found {
  readonly belonging: Belonging
  /** Its name is only a wish, unless it `isKnown`. */
  readonly entry?: Entry
  readonly isKnown?: boolean
  readonly options?: OptionValues
  readonly server?: PastedServer
  /** A folder for `skills.trusted_project_dirs`. */
  readonly project?: string
}

/** Those with a `name` are listed together where the rest is the same: "The plugins a, b". */
export type Left = Staying & { readonly name?: string }

export type Finding = Found | Left

/** As short as a person would say it, and without credentials. */
export function addressLabel(source: Source): string {
  const address = withTilde(hideCredentials(locationOf(source)?.address ?? ''))
  return address.replace(/^https:\/\/|\.git$|\/\.well-known\/.*/g, '')
}

export function withTilde(native: string): string {
  const isOwn = path.isAbsolute(native) && contains(homedir(), native)
  return isOwn ? path.join('~', path.relative(homedir(), native)) : native
}
