// Hermes' `.env`. It is all secrets, so it is the one file whose changes History does not record.
import { rmSync } from 'node:fs'
import { changedMeanwhile, SatchelError, toProblem } from '../base/errors.ts'
import { hashOfFile, readIfExists, replaceFile } from '../base/files.ts'
import { sha256 } from '../base/hash.ts'
import { twice } from '../base/patience.ts'
import { decodeText, encodeText, encodingOf, lineEndOf } from '../base/text/encoding.ts'
import { envFile, requireUnmanaged } from '../hermes/config.ts'
import type { Home } from '../hermes/home.ts'

type Values = Readonly<Record<string, string | null>>

/** For the holder of the lock. Every other line stays as it is. Gives the way to take the edit back. */
export function editEnv(home: Home, values: Values): () => void {
  if (Object.keys(values).length === 0) return () => undefined
  const file = envFile(home)
  const old = readIfExists(file)
  const encoding = old ? encodingOf(old) : 'utf-8'
  if (!encoding)
    throw new SatchelError(
      'bad-config',
      `${file} is not UTF-8 text.`,
      'Save it as UTF-8, and try again.',
    )
  const oldText = old ? decodeText(old) : ''
  const text = Object.entries(values).reduce(
    (edited, [name, value]) => withVariable(edited, name, value),
    oldText,
  )
  if (text === oldText) return () => undefined
  requireUnmanaged(home)
  const data = encodeText(text, encoding)
  const expecting = (expected: Buffer | undefined) => (): void => {
    if (hashOfFile(file) !== (expected ? sha256(expected) : null)) throw changedMeanwhile(file)
  }
  replaceFile(file, data, { mode: 0o600, check: expecting(old), isUnderLock: true })
  return () => {
    try {
      expecting(data)()
      twice(() => (old ? replaceFile(file, old) : rmSync(file)))
    } catch (error) {
      const { code, message } = toProblem(error, file)
      const names = Object.keys(values).join(', ')
      throw new SatchelError(
        code,
        `The change failed, and ${names} could not be taken out of .env again. ${message}`,
        'Nothing else was changed. Try again, or remove that by hand.',
      )
    }
  }
}

function withVariable(text: string, name: string, value: string | null): string {
  const lineEnd = lineEndOf(text)
  const own = new RegExp(String.raw`^[ \t]*(?:export +)?${name}[ \t]*=.*(?:\r?\n|$)`, 'gm')
  const line = value === null ? '' : `${name}=${quoted(name, value)}${lineEnd}`
  if (own.test(text)) return text.replace(own, () => line)
  return line && text && !text.endsWith('\n') ? text + lineEnd + line : text + line
}

function quoted(name: string, value: string): string {
  if (/^[\w./:@+=,~-]*$/.test(requireStorable(name, value))) return value
  return /['\\]/.test(value) ? `"${value.replace(/["\\]/g, '\\$&')}"` : `'${value}'`
}

export function requireStorable(name: string, value: string): string {
  if (!/[\n\r\0]|\$\{|\\$/.test(value)) return value
  throw new SatchelError(
    'bad-input',
    `The value of ${name} has a line break, "\${" or a closing backslash, which .env cannot hold.`,
    'Check that you pasted just the value.',
  )
}
