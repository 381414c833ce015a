// Has a command run beside a remote home, and lends it this process's streams and signals.
import type { Writable } from 'node:stream'
import type { Command } from 'commander'
import { escapeCharacter } from '../../../shared/command-line.ts'
import { dieBy } from '../../core/base/at-exit.ts'
import { SatchelError } from '../../core/base/errors.ts'
import { explainEnding } from '../../core/remote/explain.ts'
import { startCommand } from '../../core/remote/far-engine.ts'
import type { FarProcess } from '../../core/remote/transport.ts'
import { ATTEND, type ExitCode, type WriteFlags } from '../context.ts'
import type { Interruption } from '../interruption.ts'
import type { RemoteContext } from './dispatch.ts'
import { requireEngine } from './engine-there.ts'
import { listen, send, TO_NEAR, type End, type OutputTraits } from './messages.ts'
import { fetchFiles, sendFiles } from './travelling-files.ts'

/** After Ctrl+C, for a change that has begun to be finished and reported. It needs no listener. */
const PATIENCE_MS = 10_000
const CTRL_C = 3
/** Whatever steers a terminal, but for colours and the wiping of the progress line. */
// oxlint-disable-next-line no-control-regex -- they are the point
const STEERING = /\r(?!\u001B\[K)|\u001B(?!\[(?:K|(?:[0-2]|22|3[1-79])m))|[^\P{Cc}\t\n\r\u001B]/gu

export async function forward(
  context: RemoteContext,
  command: Command,
  interruption: Interruption,
): Promise<ExitCode> {
  const sighting = await interruption.guard(() => requireEngine(context, command.opts()))
  const standIns = await interruption.guard(() => sendFiles(context, sighting, command))
  context.terminal.clearProgress()

  const far = startCommand(sighting, [ATTEND])
  send(far.stdin, {
    type: 'start',
    args: process.argv.slice(2),
    address: sighting.look.home.address,
    home: sighting.look.root,
    standIns,
    isInputTTY: process.stdin.isTTY,
    outputs: { stdout: traitsOf(process.stdout), stderr: traitsOf(process.stderr) },
  })
  const end = await converse(far, interruption.signal).finally(() => far.cut())
  if (end) {
    if (!command.opts<WriteFlags>().dryRun)
      await fetchFiles(context, sighting, standIns, end.written)
    return end.code
  }
  // The far side has said so, and died by the signal.
  if (interruption.received) dieBy(interruption.received)
  const { code, message } = explainEnding(context.address, await far.ended)
  throw new SatchelError(
    code,
    message,
    'A change that had begun is finished there, or left out whole. To see which, run: satchel history',
  )
}

/** Undefined if the far side has gone without a last word. */
async function converse(far: FarProcess, signal: AbortSignal): Promise<End | undefined> {
  const { promise, resolve, reject } = Promise.withResolvers<End | undefined>()
  const cancel = (): void => {
    send(far.stdin, { type: 'cancel' })
    setTimeout(reject, PATIENCE_MS, signal.reason).unref()
  }
  signal.throwIfAborted()
  signal.addEventListener('abort', cancel)
  void listen(far.stdout, (received) => {
    const message = TO_NEAR.safeParse(received).data
    if (!message) far.cut()
    else if (message.type === 'output') show(process[message.name], message.text)
    else if (message.type === 'read') forwardInput(far.stdin)
    else if (message.type === 'raw-mode') setRawMode(message.isOn)
    else if (message.type === 'beat') send(far.stdin, message)
    else resolve(message)
  })
  void far.ended.then(() => resolve(undefined))
  try {
    return await promise
  } finally {
    signal.removeEventListener('abort', cancel)
    setRawMode(false)
    process.stdin.destroy()
  }
}

/** A pipe gets every byte, as from a local run. */
function show(stream: NodeJS.WriteStream, text: string): void {
  stream.write(stream.isTTY ? text.replace(STEERING, escapeCharacter) : text)
}

function forwardInput(wire: Writable): void {
  process.stdin
    .on('data', (data: Buffer) => {
      // While a secret is typed, the terminal makes no signal of this key.
      if (process.stdin.isRaw && data.includes(CTRL_C)) process.emit('SIGINT', 'SIGINT')
      else send(wire, { type: 'input', base64: data.toString('base64') })
    })
    .on('end', () => send(wire, { type: 'input', base64: null }))
    // The question before the engine was copied has paused it.
    .resume()
}

function setRawMode(isOn: boolean): void {
  if (process.stdin.isTTY && process.stdin.isRaw !== isOn) process.stdin.setRawMode(isOn)
}

function traitsOf(stream: NodeJS.WriteStream): OutputTraits {
  const { isTTY, columns } = stream
  return { isTTY, columns, colorDepth: isTTY ? stream.getColorDepth() : 1 }
}
