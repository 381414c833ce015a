// The secrets that stand in a server's definition.
import type { McpDraft } from '../../../../shared/mcp.ts'
import { isSecretName } from '../../../../shared/secret-names.ts'
import { maskOf } from '../../store/masking.ts'
import { asFields, isFields, type Fields } from '../../text/json.ts'
import { replaceSecretsInValue } from '../../text/secrets.ts'
import { variableName, type SecretVariables } from '../secret-variables.ts'
import { mapTexts } from './definition.ts'

function replaceSecrets(
  definition: Fields,
  replace: (secret: string, key: string) => string,
): Fields {
  const loose = { ...asFields(definition.env), ...asFields(definition.headers) }
  return mapTexts(withSecretNumbersAsText(definition), (text, key) =>
    replaceSecretsInValue(key, text, (secret) => replace(secret, key), key in loose),
  )
}

function withSecretNumbersAsText(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [
      key,
      isFields(value)
        ? withSecretNumbersAsText(value)
        : typeof value === 'number' && isSecretName(key)
          ? String(value)
          : value,
    ]),
  )
}

export function masked(definition: Fields): Fields {
  return replaceSecrets(definition, maskOf)
}

export function secretsOf(definition: Fields): string[] {
  const secrets: string[] = []
  replaceSecrets(definition, (secret) => {
    secrets.push(secret)
    return maskOf(secret)
  })
  return secrets
}

/** A form shows masks, and sends back those that the user did not replace. */
export function unmasked(definition: Fields, old: Fields): Fields {
  const secrets = new Map(secretsOf(old).map((secret) => [maskOf(secret), secret]))
  return mapTexts(definition, (text) =>
    text.replace(/‹[^›]*›/g, (mask) => secrets.get(mask) ?? mask),
  )
}

/** `marked` are the variables that the user calls secret. */
export function withSecretsMoved(
  server: string,
  definition: Fields,
  variables: SecretVariables,
  marked: McpDraft['variables'] = [],
): Fields {
  const move = (secret: string, key: string): string =>
    `\${${variables.nameFor(secret, ['mcp', server, key || 'secret'], key)}}`
  const isMarked = (text: string, key: string): boolean =>
    /^(?!\$\{[\w:]+\}$)./s.test(text) &&
    marked.some(({ name, isSecret }) => isSecret && name === key)
  return replaceSecrets(
    mapTexts(definition, (text, key) => {
      const [, scheme = '', rest = ''] = /^(Bearer )?(.*)$/s.exec(text) ?? []
      return isMarked(rest, key) ? scheme + move(rest, key) : text
    }),
    move,
  )
}

/** For a copy that leaves this machine's config. */
export function withSecretsNamed(server: string, definition: Fields): Fields {
  return replaceSecrets(
    definition,
    (_, key) => `\${${variableName(['mcp', server, key || 'secret'])}}`,
  )
}
