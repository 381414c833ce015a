// What the command line here and the one beside a remote home say to each other.
// A pseudo-terminal would mix results with logs, and `wsl` has none to offer.
import type { Readable, Writable } from 'node:stream'
import { z } from 'zod'
import type { Member } from '../../core/remote/far-transfers.ts'
import { readLines, toLine, type LineListener } from '../../core/remote/lines.ts'
import { EXIT } from '../context.ts'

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
  readonly address: string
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
  /** In a dry run, the place that the upload would take. */
  readonly updates?: string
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

export type ToFar =
  | Start
  | { readonly type: 'input'; readonly base64: string | null }
  | { readonly type: 'cancel' }
  | { readonly type: 'beat' }

/** The other machine is not trusted with this one. */
export const TO_NEAR = z.discriminatedUnion('type', [
  z.object({ type: z.literal('output'), name: z.enum(['stdout', 'stderr']), text: z.string() }),
  // Standard input is left alone until the command reads it.
  z.object({ type: z.literal('read') }),
  z.object({ type: z.literal('raw-mode'), isOn: z.boolean() }),
  z.object({ type: z.literal('beat') }),
  z.object({
    type: z.literal('end'),
    code: z.literal(Object.values(EXIT)),
    // The outboxes that hold something.
    written: z.array(z.string()),
  }),
])
export type ToNear = z.infer<typeof TO_NEAR>
export type End = Extract<ToNear, { type: 'end' }>

export function send(wire: Writable, message: ToFar | ToNear): void {
  wire.write(toLine(message))
}

/** Until the connection ends, for whatever cause. */
export function listen<Message>(
  wire: Readable,
  onMessage: LineListener<Message>['onMessage'],
): Promise<void> {
  return new Promise((resolve) => {
    readLines(wire, { onMessage, onDamage: resolve })
    wire.on('error', () => resolve()).on('close', resolve)
  })
}
