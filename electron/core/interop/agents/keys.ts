// adk's signing keys, in adk's own files, so that a peer which trusts one tool trusts the other.
import {
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  sign,
  type KeyObject,
} from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { errorCode, SatchelError } from '../../base/errors.ts'
import { giveToFolderOwner, makeFolder } from '../../base/owner.ts'

/** The private half stays in here. */
export interface Signer {
  /** In hex, as `AITHER_A2A_TRUSTED_KEYS` lists it. */
  readonly publicKey: string
  readonly sign: (body: string) => string
}

export function keyFile(asAgent?: string): string {
  const name = asAgent || process.env.AITHER_AGENT_NAME || 'adk-client'
  if (!/^\w[\w.+@-]{0,99}$/.test(name))
    throw new SatchelError(
      'bad-input',
      `"${name}" cannot be the name of an agent.`,
      'Use letters, digits, dots and hyphens.',
    )
  return path.join(process.env.AITHER_HOME || homedir(), '.aither', `agent_key.${name}.pem`)
}

/** Makes the key on first use, as adk does. */
export function signerFor(asAgent?: string): Signer {
  const file = keyFile(asAgent)
  if (!existsSync(file)) createKey(file)
  const key = readKey(file)
  const { x = '' } = createPublicKey(key).export({ format: 'jwk' })
  return {
    publicKey: Buffer.from(x, 'base64url').toString('hex'),
    sign: (body) => sign(null, Buffer.from(body), key).toString('hex'),
  }
}

function createKey(file: string): void {
  makeFolder(path.dirname(file))
  const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' })
  try {
    writeFileSync(file, pem, { mode: 0o600, flag: 'wx' })
    giveToFolderOwner(file)
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error
  }
}

function readKey(file: string): KeyObject {
  const pem = readFileSync(file)
  try {
    const key = createPrivateKey(pem)
    if (key.asymmetricKeyType === 'ed25519') return key
  } catch {
    // The same advice holds.
  }
  throw new SatchelError(
    'damaged',
    `${file} is not an Ed25519 key.`,
    'Restore it, or move it away to get a new one.',
  )
}
