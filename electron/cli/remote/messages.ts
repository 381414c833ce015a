// What the command line here and the one beside a remote home say to each other.
// A pseudo-terminal would mix results with logs, and `wsl` has none to offer.
import type { Readable, Writable } from 'node:stream'
import type { Member } from '../../core/remote/far-transfers.ts'
import { readLines, toLine } from '../../core/remote/lines.ts'
import type { ExitCode } from '../context.ts'

export type OutputName = 'stdout' | 'stderr'

export interface OutputTraits {
  readonly isTTY: boolean
  readonly columns?: number
  readonly colorDepth: number
}

export interface Start {
  readonly type: 'start'
  /** As the user typed them. */
  readonly args: readonly string[]
  /** The home's folder there. */
  readonly home: string
  /** For each path in the arguments, what takes its place there. */
  readonly standIns: readonly (StandIn | null)[]
  readonly isInputTTY: boolean
  readonly outputs: Readonly<Record<OutputName, OutputTraits>>
}

/** A copy that is there only while the command runs. */
export interface Loan {
  readonly type: 'loan'
  readonly name: string
  readonly here: string
  readonly members: readonly Member[]
}

export type StandIn =
  | Loan
  | { readonly type: 'upload'; readonly there: string }
  | {
      readonly type: 'outbox'
      readonly there: string
      readonly here: string
      readonly kind: 'file' | 'folder'
    }

export interface End {
  readonly type: 'end'
  readonly code: ExitCode
  /** The outboxes that hold something. */
  readonly written: readonly string[]
}

export type ToFar =
  | Start
  | { readonly type: 'input'; readonly base64: string | null }
  | { readonly type: 'cancel' }
  | { readonly type: 'beat' }

export type ToNear =
  | { readonly type: 'output'; readonly name: OutputName; readonly text: string }
  /** Standard input is left alone until the command reads it. */
  | { readonly type: 'read' }
  | { readonly type: 'raw-mode'; readonly isOn: boolean }
  | { readonly type: 'beat' }
  | End

export function send(wire: Writable, message: ToFar | ToNear): void {
  wire.write(toLine(message))
}

/** Until the connection ends, for whatever cause. */
export function listen(
  wire: Readable,
  onMessage: (message: ToFar | ToNear) => void,
): Promise<void> {
  return new Promise((resolve) => {
    readLines(wire, { onMessage, onDamage: resolve })
    wire.on('error', () => resolve()).on('close', resolve)
  })
}
