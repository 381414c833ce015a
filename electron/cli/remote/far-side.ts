// Runs one command beside a remote home, for a user who is far away.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { temporaryFolder } from '../../core/base/temporary-folder.ts'
import { homeAt } from '../../core/hermes/home.ts'
import { describeAddress, parseAddress } from '../../core/remote/address.ts'
import { saveFile, writeFolder } from '../../core/remote/parcels.ts'
import { keepPulse } from '../../core/remote/pulse.ts'
import { sweepTransfers, TRANSFERS_KEPT_MS } from '../../core/remote/transfers.ts'
import { EXIT, type Attendance } from '../context.ts'
import { createProgram, runProgram } from '../program.ts'
import { addressing } from './hints.ts'
import { LentStreams } from './lent-streams.ts'
import { listen, send, type Loan, type Start, type ToFar } from './messages.ts'
import { pathArguments } from './path-arguments.ts'

export async function attend(): Promise<void> {
  const { stdin, stdout: wire } = process
  const streams = new LentStreams(wire)
  const started = Promise.withResolvers<Start>()
  let isOver = false
  // Like a closed terminal. The input does not end, lest half of it be taken for the whole.
  const hangUp = (): void => {
    if (!isOver) process.kill(process.pid, 'SIGHUP')
  }
  void listen<ToFar>(stdin, (message) => {
    if (message.type === 'start') started.resolve(message)
    else if (message.type === 'input') streams.feed(message.base64)
    else if (message.type === 'cancel' && !isOver) process.kill(process.pid, 'SIGINT')
  }).then(hangUp)
  using _ = keepPulse(stdin, () => send(wire, { type: 'beat' }), hangUp)

  const start = await started.promise
  await run(start, streams)
  isOver = true
  const outboxes = start.standIns.flatMap((one) => (one?.type === 'outbox' ? one.there : []))
  const code = Object.values(EXIT).find((one) => one === process.exitCode) ?? EXIT.failed
  send(wire, { type: 'end', code, written: outboxes.filter(existsSync) })
  stdin.destroy()
  if (start.standIns.some((one) => one && one.type !== 'loan'))
    sweepTransfers(homeAt(start.home), (madeAt) => madeAt < Date.now() - TRANSFERS_KEPT_MS)
}

async function run(start: Start, streams: LentStreams): Promise<void> {
  using scratch = temporaryFolder()
  const places: (string | undefined)[] = []
  const updates = new Map<string, string>()
  for (const [index, standIn] of start.standIns.entries()) {
    const there =
      standIn?.type === 'loan'
        ? await unpack(standIn, path.join(scratch.path, String(index)))
        : standIn?.there
    if (there && standIn && 'here' in standIn) streams.showAs(there, standIn.here)
    // Under the path that its entry names, or it would pass for a second source.
    const kept = standIn?.type === 'loan' ? standIn.updates : undefined
    if (there && kept && existsSync(kept)) {
      updates.set(kept, there)
      places.push(kept)
    } else places.push(there)
  }
  const program = createProgram().hook('preAction', (top, command) => {
    const attendance: Attendance = {
      reword: addressing(start.address, top),
      addressOf: (folder) =>
        describeAddress({ ...parseAddress(start.address), path: folder }).address,
      standInFor: (source) => updates.get(source),
    }
    top.setOptionValue('hermesHome', start.home).setOptionValue('attendance', attendance)
    for (const [index, argument] of pathArguments(command).entries())
      argument.replace(places[index] ?? argument.given)
  })
  streams.install(start)
  await runProgram(start.args, program)
}

async function unpack({ name, members }: Loan, folder: string): Promise<string> {
  return (members[0]?.file === '' ? saveFile : writeFolder)(members, path.join(folder, name))
}
