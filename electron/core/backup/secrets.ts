// Keeps a home's secrets out of its backup.
import type { NeededSecret } from '../../../shared/backup.ts'
import { splitLead, STAND_IN } from '../../../shared/mcp-values.ts'
import { isPasswordName, isSecretName } from '../../../shared/secret-names.ts'
import { asFields, isFields, type Fields } from '../base/text/json.ts'
import { readEnvFile, requireHermesConfig } from '../hermes/config.ts'
import type { Home } from '../hermes/home.ts'
import { mapTexts, variablesIn } from '../hermes/mcp-definition.ts'
import { isContextVariable } from '../hermes/mcp-settings.ts'
import { replaceDetected } from '../interop/mcp/detection.ts'
import { secretsOf, withSecretsReplaced } from '../interop/mcp/secrets.ts'
import { readDefinitions } from '../interop/mcp/servers.ts'
import { variableName } from '../interop/secret-variables.ts'
import { hideCredentials } from '../sources/reference.ts'
import { secretsIn } from '../store/masking.ts'

/** Anything shorter turns up in texts by chance. */
const SHORTEST_SECRET = 6
/** Switches, levels, small numbers, media types, paths, and addresses without a login or query. */
const PLAIN_SETTING =
  /^(?:|\d{1,5}|true|false|yes|no|on|off|none|auto|debug|info|warn(?:ing)?|error|production|development|stdio|localhost|[\d.]{7,15}|utf-?8|(?:application|text)\/[\w.+-]+|(?:~|\.{0,2}|[a-z]:)[/\\](?![\w+/]{20,}=*$)[^=+]*|https?:\/\/[^@?#]*)$/i

export class HomeSecrets {
  /** Each with its variable, if it is one of `.env`. */
  readonly #known = new Map<string, string | undefined>()

  constructor(home: Home) {
    const inConfig = [
      ...secretsIn(requireHermesConfig(home).text),
      ...readDefinitions(home).values().flatMap(secretsOf),
    ]
    for (const secret of inConfig) this.#known.set(secret, undefined)
    for (const [name, value = ''] of Object.entries(readEnvFile(home)))
      if (isSecretName(name) || isPasswordName(name) || !isPlain(name, value))
        this.#known.set(value, name)
    for (const secret of this.#known.keys())
      if (secret.length < SHORTEST_SECRET) this.#known.delete(secret)
  }

  /** Words for each secret that stands in it, which give none away. */
  foundIn(text: Buffer | string): string[] {
    const found = [...this.#known].filter(([secret]) => text.includes(secret))
    const words = found.map(([, name]) =>
      name ? `the value of ${name} from .env` : "a secret of Hermes' config",
    )
    return [...new Set(words)]
  }

  /** A value of `env` or `headers` counts as a secret, unless it is plainly none. */
  withoutSecrets(server: string, definition: Fields): Fields {
    const names = new Map<string, string>()
    const standIn = (secret: string, key: string): string => {
      const base = variableName(['mcp', server, key || 'secret'])
      const taken = new Set(names.values())
      let name = names.get(secret) ?? this.#known.get(secret)
      for (let number = 1; !name; number += 1)
        name = [number === 1 ? base : `${base}_${number}`].find((one) => !taken.has(one))
      names.set(secret, name)
      return `\${${name}}`
    }
    const hideAll = (values: Fields): Fields =>
      Object.fromEntries(
        Object.entries(values).map(([key, value]) => {
          const text = typeof value === 'string' ? value : JSON.stringify(value ?? '')
          const [lead, rest] = splitLead({ kind: 'variable', place: key, key, text })
          const isHidden = value !== null && rest.search(STAND_IN) < 0 && !PLAIN_SETTING.test(rest)
          return [key, isHidden ? lead + standIn(rest, key) : value]
        }),
      )
    const { env, headers } = definition
    const hidden = {
      ...definition,
      ...(isFields(env) && { env: hideAll(env) }),
      ...(isFields(headers) && { headers: hideAll(headers) }),
    }
    const longestFirst = [...this.#known.keys()].toSorted((a, b) => b.length - a.length)
    return mapTexts(withSecretsReplaced(hidden, [], standIn), (text, key) =>
      longestFirst.reduce(
        (done, secret) => done.replaceAll(secret, () => standIn(secret, key)),
        text,
      ),
    )
  }

  /** The same for the `.mcp.json` or manifest of a plugin. Undefined if it has none. */
  fileWithoutSecrets(json: unknown): Fields | undefined {
    const fields = asFields(json)
    const isBare = Object.values(fields).every(isFields) && !fields.mcpServers
    const servers = Object.entries(isBare ? fields : asFields(fields.mcpServers))
    const holdsAny = ([, server]: [string, unknown]): boolean =>
      secretsOf(asFields(server)).length + this.foundIn(JSON.stringify(server)).length > 0
    if (!servers.some(holdsAny)) return undefined
    const cleaned = servers.map(([name, one]) => [name, this.withoutSecrets(name, asFields(one))])
    const mcpServers = Object.fromEntries(cleaned)
    return isBare ? mcpServers : { ...fields, mcpServers }
  }

  /** Without a login, or a parameter that is a key. */
  bareAddress(address: string): string {
    const [place = '', query] = hideCredentials(address)
      .replace(/^(\w+:\/\/[^/:@]*):[^/]*@/, '$1@')
      .split(/\?(.*)/s)
    const isHarmless = (parameter: string): boolean =>
      !/^[^=]*(?:sig|credential|token)/i.test(parameter) &&
      !isDetected('url', `?${parameter}`) &&
      this.foundIn(parameter).length === 0
    const kept = query?.split('&').filter(isHarmless).join('&')
    return kept ? `${place}?${kept}` : place
  }
}

function isPlain(name: string, value: string): boolean {
  return (PLAIN_SETTING.test(value) || /^[a-z]{1,8}$/.test(value)) && !isDetected(name, value)
}

function isDetected(key: string, text: string): boolean {
  return replaceDetected(text, { key, isVariable: false, hasLogin: false }, () => '') !== text
}

export function secretsOfServer(name: string, definition: Fields): NeededSecret[] {
  return variablesIn(definition)
    .filter((variable) => !isContextVariable(variable) && !/^(?:HOME|USER|PATH)$/.test(variable))
    .map((variable) => ({ variable, neededBy: serverNamed(name) }))
}

export function serverNamed(name: string): string {
  return `the MCP server ${name}`
}
