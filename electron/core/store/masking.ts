// Keeps the secrets in Hermes' config out of History. A mask names its secret by a hash, and is
// filled in again from the live config or from `.env`.
import { SatchelError } from '../errors.ts'
import { readEnvFile } from '../hermes/config.ts'
import type { Home } from '../hermes/home.ts'
import { readIfExists } from './files.ts'
import { sha256 } from './tree.ts'

const NAME = String.raw`[\w-]{0,60}(?:api[_-]?key|[_-]key|token|secret|passw(?:or)?d|authorization|cookie|credentials?|[_-]pat)`
const VALUE = String.raw`(?<=")[^"\n‹]{4,}|(?<=')[^'\n‹]{4,}|[^\s"',\]}‹]{4,}`
/** Each ends with the secret, as its last group. */
const SECRETS = [
  new RegExp(
    String.raw`(\b${NAME}["']?[ \t]*[:=][ \t]*(?:&\S+ +)?["']?(?:(?:Bearer|Basic|Token) )?)(${VALUE})`,
    'gi',
  ),
  new RegExp(String.raw`(--${NAME}["']?(?:,[ \t]*|\s+- +| +)["']?)(${VALUE})`, 'gi'),
  new RegExp(String.raw`(\bBearer |[?&]key=)(${VALUE})`, 'g'),
  /(:\/\/[^\s/:@]*:)([^\s/@‹]+)(?=@)/g,
  /(\b)((?:sk-|gh[pousr]_|github_pat_|xox[a-z]-|AKIA|AIza|hf_)[\w-]{12,})/g,
]
const NO_SECRET = /\$\{|^(?:[*{[]|(?:true|false|null|none|bearer|basic|token)$)/i
const MASK = /‹secret-([0-9a-f]{12})›/g

const idOf = (secret: string): string => sha256(`satchel ${secret}`).slice(0, 12)

export function maskText(text: string, onSecret?: (secret: string) => void): string {
  return SECRETS.reduce(
    (masked, pattern) =>
      masked.replace(pattern, (whole, lead: string, secret: string) => {
        if (NO_SECRET.test(secret)) return whole
        onSecret?.(secret)
        return `${lead}‹secret-${idOf(secret)}›`
      }),
    text,
  )
}

export function secretsIn(text: string): Set<string> {
  const secrets = new Set<string>()
  maskText(text, (secret) => secrets.add(secret))
  return secrets
}

export function mask(data: Buffer): Buffer {
  return Buffer.from(maskText(data.toString()))
}

export function unmask(home: Home, file: string, data: Buffer): Buffer {
  const known = [
    ...secretsIn(String(readIfExists(file) ?? '')),
    ...Object.values(readEnvFile(home)),
  ]
  const secrets = new Map(known.map((secret = '') => [idOf(secret), secret]))
  const text = data.toString().replace(MASK, (_, id: string) => {
    const secret = secrets.get(id)
    if (secret !== undefined) return secret
    throw new SatchelError(
      'not-found',
      `That version of ${file} has a secret which is gone, and History keeps none.`,
      'Make the change by hand. Nothing was changed.',
    )
  })
  return Buffer.from(text)
}
