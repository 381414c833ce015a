// Lets a test step in before each write that this process makes to the disk.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'

const WRITES = [
  'writeFileSync',
  'mkdirSync',
  'renameSync',
  'rmSync',
  'rmdirSync',
  'unlinkSync',
  'symlinkSync',
  'linkSync',
  'copyFileSync',
  'fsyncSync',
] as const

export interface Write {
  /** From 1. */
  readonly step: number
  readonly call: (typeof WRITES)[number]
  /** What it writes, moves or deletes, and for a move or a link, where to. */
  readonly paths: readonly string[]
  /** It flushes its file before it returns. */
  readonly flushes: boolean
  readonly needsSpace: boolean
  /** Fails this write, after half of its data has reached the disk. */
  readonly fail: (code: string) => never
}

/** Meanwhile nothing is really flushed and no back-off really waits, which keeps such tests quick. */
export function interceptWrites(before: (write: Write) => void): Disposable {
  const originals = Object.fromEntries(WRITES.map((name) => [name, fs[name]]))
  const [{ openSync }, wait] = [fs, Atomics.wait.bind(Atomics)]
  const opened = new Map<unknown, string>()
  let [step, isInside] = [0, false]

  Atomics.wait = () => 'timed-out'
  fs.openSync = (file, ...rest) => {
    const descriptor = openSync(file, ...rest)
    opened.set(descriptor, String(file))
    return descriptor
  }
  for (const call of WRITES) {
    const real = (...args: unknown[]): unknown =>
      call === 'fsyncSync' ? undefined : Reflect.apply(originals[call], fs, args)
    Reflect.set(fs, call, (...args: unknown[]) => {
      if (isInside) return real(...args)
      const [target, data, options] = args
      const hasTwoPaths = /^(rename|link|copyFile)/.test(call)
      const paths = args
        .slice(call === 'symlinkSync' ? 1 : 0, hasTwoPaths || call === 'symlinkSync' ? 2 : 1)
        .map((one) => opened.get(one) ?? String(one))
      const fail = (code: string): never => {
        if (call === 'writeFileSync' && (typeof data === 'string' || Buffer.isBuffer(data)))
          real(target, Buffer.from(data).subarray(0, data.length / 2), options)
        throw Object.assign(new Error(`${code}: ${call}`), { code, path: paths[0] })
      }
      isInside = true
      try {
        before({
          step: (step += 1),
          call,
          paths,
          flushes: call === 'fsyncSync' || Reflect.get(Object(options), 'flush') === true,
          needsSpace:
            /^(write|symlink|copyFile)/.test(call) ||
            (call === 'mkdirSync' && !fs.existsSync(paths[0])),
          fail,
        })
        return real(...args)
      } finally {
        isInside = false
      }
    })
  }
  syncBuiltinESMExports()
  return {
    [Symbol.dispose]() {
      Object.assign(fs, originals, { openSync })
      Atomics.wait = wait
      syncBuiltinESMExports()
    },
  }
}
