// The two ways in which an engine is reached.
import { readLines, toLine } from '../core/remote/lines.ts'
import { keepPulse } from '../core/remote/pulse.ts'
import { BEAT, type FromEngine, type ToEngine } from './messages.ts'

export interface Port {
  /** Whether the app is on another machine, whose shell and proxy are of no use here. */
  readonly isFar: boolean
  send(message: FromEngine): void
  /** `onLoss` is called when the app can no longer be heard. */
  listen(onMessage: (message: ToEngine) => void, onLoss: () => void): void
}

const utilityPort: Port = {
  isFar: false,
  send: (message) => process.parentPort.postMessage(message),
  listen: (onMessage) => void process.parentPort.on('message', ({ data }) => onMessage(data)),
}

const streamPort: Port = {
  isFar: true,
  send: (message) => void process.stdout.write(toLine(message)),
  listen(onMessage, onLoss) {
    const beat = (): void => void process.stdout.write(toLine(BEAT))
    readLines(process.stdin, { onMessage, onDamage: onLoss })
    keepPulse(process.stdin, beat, onLoss)
    process.stdin.on('end', onLoss)
    for (const stream of [process.stdin, process.stdout, process.stderr]) stream.on('error', onLoss)
    beat()
  },
}

export const port: Port = 'parentPort' in process ? utilityPort : streamPort
