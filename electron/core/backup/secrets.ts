// Keeps a home's secrets out of its backup.
import { isDeepStrictEqual } from 'node:util'
import type { NeededSecret } from '../../../shared/backup.ts'
import { splitLead, STAND_IN } from '../../../shared/mcp-values.ts'
import { isPasswordName, isSecretName } from '../../../shared/secret-names.ts'
import { asFields, isFields, type Fields } from '../base/text/json.ts'
import { readEnvFile, requireHermesConfig } from '../hermes/config.ts'
import type { Home } from '../hermes/home.ts'
import { mapTexts, variablesIn } from '../hermes/mcp-definition.ts'
import { isContextVariable } from '../hermes/mcp-settings.ts'
import { KEY_IN_PATH, replaceDetected } from '../interop/mcp/detection.ts'
import { secretsOf, withSecretsReplaced } from '../interop/mcp/secrets.ts'
import { readDefinitions } from '../interop/mcp/servers.ts'
import { variableName } from '../interop/secret-variables.ts'
import { hideCredentials } from '../sources/reference.ts'
import { secretsIn } from '../store/masking.ts'

/** Anything shorter turns up in texts by chance. */
const SHORTEST_SECRET = 6
const PATH = /^(?:~|\.{0,2}|[a-z]:)[/\\].*[/\\.]/i
/** Switches, levels, small numbers, media types, paths, and addresses without a login or query. */
const PLAIN_SETTING =
  /^(?:|\d{1,5}|true|false|yes|no|on|off|none|auto|debug|info|warn(?:ing)?|error|production|development|stdio|localhost|[\d.]{7,15}|utf-?8|(?:application|text)\/[\w.+-]+|(?:~|\.{0,2}|[a-z]:)[/\\](?![\w+/]{20,}=*$)[^=+]*|https?:\/\/[^@?#]*)$/i
/** As services issue them. Mixed case and digits tell one from the `ghp_xxxx` of an example. */
const ISSUED_KEY =
  /\b(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AIza|hf_)(?=[\w-]{0,80}\d)(?=[\w-]{0,80}[A-Z])(?=[\w-]{0,80}[a-z])[\w-]{20}/
/** Those that also have their service's length, which no name in a script has by chance. */
const WHOLE_KEY =
  /(?<![\w-])(?:gh[pousr]_[a-z\d]{36,}|github_pat_\w{60,}|glpat-[\w-]{20,}|xox[a-z]-\d+-[\w-]{20,}|AIza[\w-]{35}|hf_[a-z\d]{34,}|sk-(?:[a-z\d]{32}|(?:ant|proj)-[\w-]{32})[\w-]*)(?![\w-])/gi
/** A name, and a long word of letters and digits, as a script or a file of settings gives one. */
const ASSIGNED_WORD =
  /(?<![\w-])([\w-]{1,64})["']? ?[:=] ?["']?(?=[\w+/-]{0,80}\d)(?=[\w+/-]{0,80}[a-z])[a-z\d][\w+/-]{15}/gi
const BESIDE_VARIABLE = /(?<=^|[:;,= ])(?=[\w-]*\d)(?=[\w-]*[a-z])[\w-]{8,}(?=$|[:;,@ ])/gi
/** By the flag or field before it: what leads up to the value of a header or variable, and its name. */
const SETTING_IN_WORD = [
  [/^(?:H|headers?)$/, /^([\w-]+): */],
  [/^(?:e|env)$/, /^(\w+)=/],
] as const

export class HomeSecrets {
  /** Each with its variable, if it is one of `.env`. */
  readonly #known = new Map<string, string | undefined>()
  /** Those that are neither a setting, such as a model's name, nor a word, such as `ollama`. */
  readonly #certain: string[]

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
    const isNamedSo = (secret: string, name = ''): boolean =>
      inConfig.includes(secret) || isDetected(name, secret)
    this.#certain = [...this.#known]
      .filter(
        ([secret, name]) => isNamedSo(secret, name) && /^(?=.*\d)(?=.*\D).{8}|.{20}/.test(secret),
      )
      .flatMap(([secret]) => (PATH.test(secret) ? [] : secret))
      .toSorted((a, b) => b.length - a.length)
  }

  /** Words for each secret that stands in it, which give none away. */
  foundIn(text: Buffer | string): string[] {
    const found = [...this.#known].filter(([secret]) => text.includes(secret))
    const words = found.map(([, name]) =>
      name ? `the value of ${name} from .env` : "a secret of Hermes' config",
    )
    if (words.length === 0 && ISSUED_KEY.test(text.toString())) return ['what looks like a key']
    return [...new Set(words)]
  }

  replacedIn(text: string, onReplaced: (standIn: string) => void): string {
    const standInFor = (secret: string): string => {
      const standIn = `\${${this.#known.get(secret) ?? 'SECRET'}}`
      onReplaced(standIn)
      return standIn
    }
    return this.#certain
      .reduce((done, secret) => done.replaceAll(secret, standInFor), text)
      .replace(WHOLE_KEY, (key) => (ISSUED_KEY.test(key) ? standInFor(key) : key))
  }

  isSecretOption(key: string, value: string): boolean {
    return (
      this.foundIn(value).length > 0 || (value.length >= SHORTEST_SECRET && isDetected(key, value))
    )
  }

  /** Such a key cannot be dropped as a login can. Commits, digests and gists look like one. */
  hasKeyInPath(address: string): boolean {
    const [place = ''] = this.bareAddress(address).split('?')
    const keys = /^https?:\/\/(?![^/]*git(?:hub|lab))/i.test(place) ? place.match(KEY_IN_PATH) : []
    return (
      this.#certain.some((secret) => place.includes(secret)) ||
      (keys ?? []).some((key) => !/^(?:[\da-f]{40}|[\da-f]{64})$/.test(key))
    )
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
    const hide = (key: string, text: string): string => {
      const [lead, rest] = splitLead({ kind: 'variable', place: key, key, text })
      const parts = rest.split(STAND_IN)
      if (parts.length === 1) return PLAIN_SETTING.test(rest) ? text : lead + standIn(rest, key)
      const hidePart = (part: string, at: number): string =>
        at % 2 === 0
          ? part.replace(BESIDE_VARIABLE, (word) => standIn(word, key))
          : withoutSecretDefault(part)
      return lead + parts.map(hidePart).join('')
    }
    const hideAll = (values: Fields): Fields =>
      Object.fromEntries(
        Object.entries(values).map(([key, value]) => {
          const text = typeof value === 'string' ? value : JSON.stringify(value ?? '')
          const hidden = value === null ? text : hide(key, text)
          return [key, hidden === text ? value : hidden]
        }),
      )
    const hideInWord = (word: string, flag: string): string => {
      const [, setting] = SETTING_IN_WORD.find(([flags]) => flags.test(flag)) ?? []
      const [lead, name] = setting?.exec(word) ?? []
      return lead && name ? lead + hide(name, word.slice(lead.length)) : word
    }
    const hideInList = (list: readonly unknown[], field: string): unknown[] =>
      list.map((one) => (isFields(one) ? hideAll(one) : hideInWord(String(one), field)))
    const { env, headers } = definition
    const hidden = {
      ...mapTexts(definition, hideInWord),
      ...(isFields(env) && { env: hideAll(env) }),
      ...(Array.isArray(env) && { env: hideInList(env, 'env') }),
      ...(Array.isArray(headers) && { headers: hideInList(headers, 'headers') }),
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

  /** The same for the `.mcp.json` or manifest of a plugin, or a marketplace. Undefined if it has none. */
  fileWithoutSecrets(json: unknown): Fields | undefined {
    const fields = asFields(json)
    if (Array.isArray(fields.plugins)) {
      const plugins = fields.plugins.map((one) => this.fileWithoutSecrets(one) ?? one)
      const cleaned = mapTexts({ ...fields, plugins }, hideCredentials)
      return isDeepStrictEqual(cleaned, fields) ? undefined : cleaned
    }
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

/** `${KEY:-value}` is `${KEY}`, unless that value is plainly no secret. */
function withoutSecretDefault(variable: string): string {
  const [, name, value = ''] = /^\$\{(\w+):?-(.*)\}$/.exec(variable) ?? []
  return name && !isPlain(name, value) ? `\${${name}}` : variable
}

/** Too common in examples to be replaced. */
export function assignsSecret(text: string): boolean {
  return text
    .matchAll(ASSIGNED_WORD)
    .some(([, name = '']) => !/public/i.test(name) && (isSecretName(name) || isPasswordName(name)))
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
