// Lets a test step in before each write that this process makes to the disk.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'

const WRITES = [
  'writeFileSync',
  'mkdirSync',
  'renameSync',
  'rmSync',
  'rmdirSync',
  'symlinkSync',
  'cpSync',
  'fsyncSync',
] as const

export interface Write {
  /** From 1. */
  readonly step: number
  readonly needsSpace: boolean
  /** Fails this write, after half of its data has reached the disk. */
  readonly fail: (code: string) => never
}

export function interceptWrites(before: (write: Write) => void): Disposable {
  const originals = Object.fromEntries(WRITES.map((name) => [name, fs[name]]))
  let [step, isInside] = [0, false]
  for (const name of WRITES) {
    const real = (...args: unknown[]): unknown => Reflect.apply(originals[name], fs, args)
    const fail = ([target, data, ...rest]: unknown[], code: string): never => {
      if (name === 'writeFileSync' && (typeof data === 'string' || Buffer.isBuffer(data)))
        real(target, Buffer.from(data).subarray(0, data.length / 2), ...rest)
      throw Object.assign(new Error(`${code}: ${name}`), { code, path: String(target) })
    }
    Reflect.set(fs, name, (...args: unknown[]) => {
      if (isInside) return real(...args)
      isInside = true
      try {
        const needsSpace =
          name === 'writeFileSync' ||
          name === 'symlinkSync' ||
          (name === 'mkdirSync' && !fs.existsSync(String(args[0])))
        before({ step: (step += 1), needsSpace, fail: (code) => fail(args, code) })
        return real(...args)
      } finally {
        isInside = false
      }
    })
  }
  syncBuiltinESMExports()
  return {
    [Symbol.dispose]() {
      Object.assign(fs, originals)
      syncBuiltinESMExports()
    },
  }
}
