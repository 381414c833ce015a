import { Readable } from 'node:stream'
import { promisify } from 'node:util'
import { brotliCompress } from 'node:zlib'
import { z } from 'zod'
import { SatchelError } from '../base/errors.ts'
import type { Task } from '../base/task.ts'
import { machineOf, type Address } from './address.ts'
import { explainEnding, unsupported } from './explain.ts'
import { MARK, PACKING, readLines } from './lines.ts'
import { explainLack, nodeScript } from './needs.ts'
import { startThere } from './transport.ts'

const PIECE_BYTES = 64 * 1024
/** Without a byte taken or an answer given, as when a login script waits for a key. */
const PATIENCE_MS = 120_000

/** Nothing runs unless all of the input has arrived. */
const LOADER = `require("stream/consumers").buffer(process.stdin).then((input) => {
  const [work, argument] = JSON.parse(require("zlib").brotliDecompressSync(input))
  return { value: eval("(" + work + ")")(argument) }
}).catch(({ code, message }) => ({ failure: { code, message } }))
  .then((answer) => console.log(${JSON.stringify(MARK)} + JSON.stringify(answer)))`

const ANSWER = z.union([
  z.object({ lacks: z.string(), old: z.string().max(40), installer: z.string() }),
  z.object({ failure: z.object({ code: z.string().optional(), message: z.string() }) }),
  z.object({ value: z.unknown() }),
])

export interface FarWork<Argument, Value> {
  /** It travels as its own text. */
  readonly work: (argument: Argument) => Value
  readonly argument: Argument
  readonly answer: z.ZodType<Value>
  /** Told how much of the argument has been sent. */
  readonly onSent?: (fraction: number) => void
}

/** Calls a function in the Node of another machine, where nothing of Satchel's need be. */
export async function runThere<Argument, Value>(
  address: Address,
  { work, argument, answer, onSent }: FarWork<Argument, Value>,
  { signal }: Task,
): Promise<Value> {
  const input = await promisify(brotliCompress)(JSON.stringify([String(work), argument]), PACKING)
  signal?.throwIfAborted()
  const far = startThere(address, nodeScript(['-e', LOADER]))
  const cut = (): void => far.cut()
  const deadline = setTimeout(cut, PATIENCE_MS)
  signal?.addEventListener('abort', cut)

  let reply: z.infer<typeof ANSWER> | undefined
  let printed = ''
  readLines(far.stdout, {
    onMessage(message) {
      reply ??= ANSWER.safeParse(message).data
      // What a login script has left running may hold the connection open.
      if (reply) cut()
    },
    onOther: (line) => (printed = `${printed}\n${line}`.slice(-1000)),
    onDamage: cut,
  })
  far.stdout.on('data', () => deadline.refresh())
  function* pieces(): Generator<Buffer> {
    for (let at = 0; at < input.length; at += PIECE_BYTES) {
      deadline.refresh()
      onSent?.(at / input.length)
      yield input.subarray(at, at + PIECE_BYTES)
    }
  }
  Readable.from(pieces(), { highWaterMark: 1 }).pipe(far.stdin)

  const { code, errors } = await far.ended
  clearTimeout(deadline)
  signal?.removeEventListener('abort', cut)
  signal?.throwIfAborted()

  // wsl, and docker at times, tell of a failure on the output stream.
  if (!reply) throw explainEnding(address, { code, errors: errors || (code ? printed : '') })
  if ('lacks' in reply) throw explainLack(address, reply)
  if ('failure' in reply) throw explainFailure(address, reply.failure)
  const value = answer.safeParse(reply.value)
  if (value.success) return value.data
  throw explainFailure(address, { message: 'Its answer makes no sense.' })
}

function explainFailure(
  address: Address,
  { code = '', message }: { code?: string; message: string },
): SatchelError {
  const machine = machineOf(address)
  const said = message.split('\n')[0]?.slice(0, 300)
  if (code === 'ERR_DLOPEN_FAILED') return unsupported(address, `cannot load SQLite (${said})`)
  // Node has no name for EDQUOT.
  if (/ENOSPC|EDQUOT|system error -(122|69)\b/.test(`${code} ${message}`))
    return new SatchelError(
      'disk',
      `The disk of ${machine} is full.`,
      'Free some space there and try again. Nothing was left behind.',
    )
  return new SatchelError(
    /^E[A-Z]+$/.test(code) ? 'disk' : 'program-failed',
    `That failed on ${machine}: ${said}`,
    'Check that this user can write to the Hermes home, and to ~/.local/share.',
  )
}
