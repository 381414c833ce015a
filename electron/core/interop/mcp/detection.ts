// What is a secret in a server's definition without being marked. It adds to the rules of
// `text/secrets.ts`, which cannot grow, since History's hashes depend on them.
import { isPasswordName, isSecretName } from '../../../../shared/secret-names.ts'
import { replaceSecretsInValue, type Replace } from '../../base/text/secrets.ts'

export interface Setting {
  /** Its variable, its header, or the flag before it. */
  readonly key: string
  readonly isVariable: boolean
  /** The command names a user, so `-p` is rather a password than a port or a package. */
  readonly hasLogin: boolean
}

const STANDS_IN = /\$\{|‹/
const SWITCH = /^(?:\d{1,3}|y|n|yes|no|on|off|true|false|null|none|oauth|bearer|basic|token)$/i
const LONG_FLAG = /^-p(?:ort|ath|assword|lugin|refix|retty|rofile|roject|rotocol|roxy)\b/
const ADDRESS = /\bhttps?:\/\/[^\s"'<>]*[^\s"'<>,;)]/gi
/** Whoever has such an address can use it. */
const WEBHOOKS = [
  /^https?:\/\/(?:[\w-]+\.)*(?:web)?hooks?\.[\w-]+\.[\w.-]+\/[^/]/i,
  /^https?:\/\/(?!(?:www\.)?github\.com\/)[^/]+\/(?:[^?#]*\/)?(?:\w+[_-])?(?:web)?hook(?:s|b2)?\/(?!(?:mcp|sse)\/?$)[^/]/i,
  /^https?:\/\/(?:webhook\.site|maker\.ifttt\.com|ntfy\.sh|hc-ping\.com)\/[^/]/i,
  /^https?:\/\/[\w.-]+\.(?:logic\.azure\.com|api\.powerplatform\.com)[:/].*\bsig=/i,
  /^https?:\/\/(?:chat\.googleapis\.com\/v1\/spaces\/|api\.telegram\.org\/bot\d)/i,
  /^https?:\/\/(?:mcp\.zapier\.com\/api\/mcp\/[sa]|actions\.zapier\.com\/mcp|open\.feishu\.cn\/mcp\/stream)\/[^/]/i,
  /^https?:\/\/\w+\.m\.pipedream\.net\b/i,
]
export const KEY_IN_PATH =
  /(?<=[^/]\/)(?=[\w+=-]*(?:[a-z\d]{20}|[a-f\d]{8}(?:-[a-f\d]{4}){3}))(?=[^/?#]*\d)[\w+=-]+(?=[/?#]|$)/gi
/** Each has what leads up to a password, and then the password. */
const IN_LOGIN = [
  /(:\/\/[^\s/:]*:)(?!\d+[/?#])([^\s/]{1,256}|[^\s@]{1,256})(?=@[\w[/$])/g,
  /(:\/\/)(\w{16,})(?=@)/g,
  /^([\w.-]+:)(.+)(?=@(?:tcp|unix)\()/g,
  /^(\w+\/)([^\s/]+)(?=@[\w.-]+:\d+[/:]\w)/g,
  /(\bjdbc:oracle:\w+:\w+\/)(.+)(?=@)/g,
]
/** Each has what leads up to a value, the name in that, and then the value, which may have spaces. */
const WIDE_ASSIGNMENTS = [
  // All of a text such as `--password=…`, `PGPASSWORD=…` or a header.
  /^(?!\w+=.*;[\w ]+=)(-{0,2}([\w-]+)(?:=|: *)(?:(?:Bearer|Basic|Token) )?)(.+)$/g,
  // A part of a connection string.
  /((?:^(?=.*;)|;) *([\w-]+) *= *)(\{[^}]*\}|"[^"]*"|'[^']*'|[^;]+)/g,
]
/** The same for a query, JSON and a line of shell. */
const ASSIGNMENTS = [
  /([?&]([\w-]+)=)([^\s&#"']+)/g,
  /("([\w-]+)" *: *")((?:\\.|[^"\\])+)/g,
  /((?:^|\s)(?:--)?([\w-]+)=["']?)((?<=")[^"]+|(?<=')[^']+|[^\s"']+)/g,
  /((?:^|\s)--([\w-]+) +["']?)((?<=")[^"]+|(?<=')[^']+|[^\s"'-]\S*)/g,
]

export function isWebhook(address: string): boolean {
  return WEBHOOKS.some((pattern) => pattern.test(address))
}

export function replaceDetected(text: string, setting: Setting, replace: Replace): string {
  const once: Replace = (secret) => (STANDS_IN.test(secret) ? secret : replace(secret))
  const [, scheme = '', rest = ''] = /^((?:Bearer|Basic|Token) )?([^]*)$/.exec(text) ?? []
  const isNextFlag = !setting.isVariable && /^--|^-\w$/.test(text)
  if (!isNextFlag && !STANDS_IN.test(rest) && isSecretUnder(setting.key, rest))
    return scheme + replace(rest)
  // The larger secret first, since a text that holds a stand-in is left alone.
  const isScript = !setting.isVariable && /^(?:\w?c|command)$/i.test(setting.key)
  let narrowed = isScript ? text : inAssignments(text, WIDE_ASSIGNMENTS, once)
  if (setting.hasLogin) narrowed = inLoginFlags(narrowed, setting.key, once)
  narrowed = inAssignments(inLogins(inAddresses(narrowed, once), once), ASSIGNMENTS, once)
  return replaceSecretsInValue(setting.key, narrowed, replace, setting.isVariable)
}

function isSecretUnder(name: string, value: string): boolean {
  if (value === '') return false
  // `PWD` is also the working folder.
  if (isPasswordName(name))
    return !/^(?:true|false)$/i.test(value) && !(name === 'PWD' && /^[/~.]|^\w:\\/.test(value))
  if (/web[_-]?hook[_-]?ur[il]$/i.test(name)) return true
  if (/web[_-]?hook/i.test(name) && /^https?:\/\/[^/]+\/./i.test(value)) return true
  return (isSecretName(name) || name === 'sig') && !SWITCH.test(value)
}

function inLoginFlags(word: string, flag: string, replace: Replace): string {
  // Ports, versions and Docker's `-u 1000:1000`, and long flags that have a single hyphen.
  if (/^[\d.:]+(?:\/\w+)?$/.test(word) || LONG_FLAG.test(word)) return word
  if (flag === 'p' && !word.startsWith('-')) return word && replace(word)
  const secret = /^(?:u|user)$/.test(flag) ? /(?<=^[^:]+:)(?!\/\/).+/ : /(?<=^-p=?)[^=].*/
  return word.replace(secret, (password) => replace(password))
}

function inAddresses(text: string, replace: Replace): string {
  return text.replace(ADDRESS, (address) => {
    if (isWebhook(address) && !STANDS_IN.test(address)) return replace(address)
    // There it is the name of a commit.
    if (/^https?:\/\/[^/]*git(?:hub|lab)/i.test(address)) return address
    return address.replace(KEY_IN_PATH, (key) => replace(key))
  })
}

function inLogins(text: string, replace: Replace): string {
  return IN_LOGIN.reduce(
    (done, pattern) =>
      done.replace(pattern, (_, lead: string, password: string) => lead + replace(password)),
    text,
  )
}

function inAssignments(text: string, patterns: readonly RegExp[], replace: Replace): string {
  return patterns.reduce(
    (done, pattern) =>
      done.replace(pattern, (whole, lead: string, name: string, value: string) =>
        isSecretUnder(name, value) ? lead + replace(value) : whole,
      ),
    text,
  )
}
