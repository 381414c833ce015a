import { replaceSecretsInText } from './secrets.ts'

/** A stranger's words, fit to be quoted in a message. */
export function redactAndTruncate(text: string, secrets: readonly string[] = []): string {
  const hidden = secrets
    .filter(({ length }) => length >= 4)
    .reduce((done, secret) => done.replaceAll(secret, '•••'), text)
  const line = replaceSecretsInText(hidden.slice(0, 2000), () => '•••')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/\.$/, '')
  return line.length > 300 ? `${line.slice(0, 300)}…` : line
}
