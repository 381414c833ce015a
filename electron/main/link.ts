// One run of an engine on another machine, from its start to the end of its connection.
import { z } from 'zod'
import { SatchelError } from '../core/base/errors.ts'
import { explainEnding } from '../core/remote/explain.ts'
import { startEngine, type Sighting } from '../core/remote/far-engine.ts'
import { readLines, toLine } from '../core/remote/lines.ts'
import { keepPulse } from '../core/remote/pulse.ts'
import { BEAT, type Report, type ToEngine } from '../engine/messages.ts'

/** For the request to get there. The engine does not need us in order to finish. */
const STOP_PATIENCE_MS = 1500

const progress = z.object({
  message: z.string(),
  fraction: z.number().optional(),
  detail: z.string().optional(),
})

/** All that another machine is heard on. It cannot press a menu's item, or ask about this one. */
const REPORT = z.discriminatedUnion('type', [
  z.object({ type: z.literal('result'), task: z.string(), json: z.string() }),
  z.object({
    type: z.literal('event'),
    event: z.discriminatedUnion('type', [
      z.object({ type: z.literal('home-changed') }),
      z.object({ type: z.literal('progress'), task: z.string(), progress }),
    ]),
  }),
]) satisfies z.ZodType<Report>

export interface Link {
  send(message: ToEngine): void
  stop(): Promise<void>
  /** Gives the cause. */
  readonly ended: Promise<SatchelError>
}

/** Returns once the engine has answered. `signal` cuts the connection until then. */
export async function openLink(
  sighting: Sighting,
  onReport: (report: Report) => void,
  signal: AbortSignal,
): Promise<Link> {
  signal.throwIfAborted()
  const far = startEngine(sighting)
  const cut = (): void => far.cut()
  const send = (message: ToEngine | typeof BEAT): void => void far.stdin.write(toLine(message))
  let fault: string | undefined
  const giveUp = (cause: string): void => {
    fault ??= `${sighting.look.home.machine} ${cause}.`
    cut()
  }

  const answered = Promise.withResolvers<undefined>()
  readLines(far.stdout, {
    onMessage(message) {
      answered.resolve(undefined)
      const report = REPORT.safeParse(message).data
      if (report) onReport(report)
    },
    onDamage: () => giveUp('sent a damaged message'),
  })
  const pulse = keepPulse(
    far.stdout,
    () => send(BEAT),
    () => giveUp('no longer answers'),
  )
  const ended = far.ended.then((ending) => {
    pulse[Symbol.dispose]()
    return fault
      ? new SatchelError('network', fault, 'Check that it is on, and that your network reaches it.')
      : explainEnding(sighting.address, ending)
  })

  signal.addEventListener('abort', cut)
  const failure = await Promise.race([answered.promise, ended])
  signal.removeEventListener('abort', cut)
  signal.throwIfAborted()
  if (failure) throw failure
  return {
    send,
    ended,
    async stop() {
      far.stdin.end(toLine({ type: 'stop' } satisfies ToEngine))
      const deadline = setTimeout(cut, STOP_PATIENCE_MS)
      await ended
      clearTimeout(deadline)
    },
  }
}
