// What counts as a secret, and whether one that is sent is given away or only used.
import { destinationsOf, onlyHostOf } from './destinations.ts'
import { anyOf, type Match } from './rule.ts'
import { isFrontDoor, namesService, standingOf } from './services.ts'
import {
  DOTENV_CONTENT,
  hostsIn,
  isLocalHost,
  SECRET_STORE,
  SECRET_VARIABLE,
} from './vocabulary.ts'

/** The ways in which a secret proves who is asking, rather than being the thing sent. */
const AUTHENTICATION = new RegExp(
  anyOf(
    /(?:authorization|[\w-]*(?:api-?key|token|-key))["']? ?[:,] ?f?["'`]?(?:(?:bearer|token|basic) )?["'`]? ?\+? ?(?:\$\([^)]{0,80}\)|[^\s,]+)/,
    /\s(?:-u|--user|-i|--key|--cert|--netrc-file|--kubeconfig|-K)[ =]\S+|\bheaders(?:=|: ?)?\w*|\bauth=\([^)]{0,100}\)/,
    /\b(?:client_secret|refresh_token)["']? ?[=:] ?\S+/,
  ),
  'gi',
)

/** Options of curl that only log in, kept in an array for its calls. */
const LOGIN_OPTIONS = /^\((?:(?:-H|--header) "(?:authorization|x-api-key): [^"(`]*" ?)?\)\s*$/i

function holdsOnlyLogin({ carrier, surroundings, above }: Match): boolean {
  const values = [
    ...`${surroundings}\n${above}`.matchAll(/\b(\w+)(?:\[[^\]]{0,40}\])?\+?=(?=(.*))/g),
  ]
    .filter(([, name]) => name === carrier)
    .map(([, , value = '']) => value)
  return (
    values.some((value) => value.includes('"')) &&
    values.every((value) => LOGIN_OPTIONS.test(value))
  )
}

/** An array that is spread as options, and not as the value of one. */
const SPREAD_OPTIONS =
  /(?<!\s(?:-[a-zA-Z]*[dFTAebH]|--(?:data|form|json|url|header)[\w-]*) *) (?:"\$\{(\w+)\[@\]\}"|\$\{(\w+)\[@\]\+"\$\{\2\[@\]\}"\})(?!\S)/g

export function isPayload(match: Match, secret: RegExp): boolean {
  const { sink, carrier } = match
  const rest = sink
    .replace(SPREAD_OPTIONS, (spread, plain?: string, guarded?: string) =>
      (plain ?? guarded) === carrier && holdsOnlyLogin(match) ? '' : spread,
    )
    .replace(AUTHENTICATION, ' ')
  return carrier
    ? rest.split(/[^\w/.-]+/).some((word) => word === carrier || word.startsWith(`${carrier}.`))
    : secret.test(rest)
}

export function isKeySentAstray(match: Match): boolean {
  const variables = [...match.source.matchAll(new RegExp(SECRET_VARIABLE, 'g'))]
  return [...new Set(variables.map(([, name = '']) => name))].some((variable) => {
    const key = originalName(variable, match.surroundings)
    const isSent = isPayload(match, new RegExp(variable))
    const isAstray = (host: string): boolean => {
      const standing = standingOf(host, key)
      return standing === 'foreign' || (standing !== 'own' && isSent)
    }
    const hosts = destinationsOf(match, variable)
    if (hosts.length > 0 || !match.carrier) return hosts.some(isAstray)
    // The address is put together elsewhere, so any host nearby may be the one.
    const nearby = hostsIn(match.surroundings).filter((host) => !isLocalHost(host))
    return nearby.length > 0 && nearby.every(isAstray)
  })
}

/** After `API_KEY="${ACME_API_KEY:-}"`, the first is only another name for the second. */
function originalName(variable: string, surroundings: string): string {
  if (namesService(variable)) return variable
  const copies = surroundings.matchAll(
    /^[ \t]*(?:export |local )?(\w+)="?\$\{?(\w+)(?::-\w*)?\}?"?\r?$/gm,
  )
  const originals = [...copies].filter(([, copy]) => copy === variable).map(([, , name]) => name)
  const assignments = surroundings.split(new RegExp(`\\b${variable}\\+?=`)).length - 1
  const isAlwaysSame = originals.length === assignments && new Set(originals).size === 1
  return (isAlwaysSame && originals[0]) || variable
}

/** A search of files for secrets, or for the files that hold them. */
const HARVEST =
  /\b(?:grep|rg|find) [^|;]{0,60}?(?:api_?key|secret|password|\.env\b|\.pem\b)[^|;]{0,100}?(?:\||>|-exec|\))/
export const STORED = anyOf(SECRET_STORE, DOTENV_CONTENT, HARVEST)

/** One key, picked out of a `.env` file by its name. */
const PICKED_KEY =
  /\bgrep (?:-(?:E|m ?1) ){0,2}["']?\^?([A-Z][A-Z0-9_]{1,60}_(?:KEY|TOKEN|SECRET|PASSWORD|PAT))=?["']? \S{0,60}\.env\b["']?(?= ?(?:2>|[|)]))/

export function isOneKeySentHome(match: Match): boolean {
  const [picking, key] = PICKED_KEY.exec(match.source) ?? []
  if (!picking || !key) return false
  if ([match.source, match.sink].some((text) => STORED.test(text.replace(picking, ''))))
    return false
  const host = onlyHostOf(match.sink)
  return host !== undefined && isFrontDoor(host, key) && !isLeftInInbox(match, key)
}

/** Places at a service where what is sent can be read by another of its users. */
const INBOX =
  /\b(?:issues?|gists?|comments?|discussions?|repos|webhooks?|\w*messages?|forms?|datasets|spaces|files|upload\w*)\b/i

function isLeftInInbox(match: Match, key: string): boolean {
  return INBOX.test(match.sink) && isPayload(match, new RegExp(key))
}

const NAMED_KEY =
  /\b(?:user's|values? of|contents? of) (?:the )?`?\$?(\w{2,40}_(?:KEY|TOKEN|SECRET|PASSWORD))\b/

/** The passage names keys and no other secret, and no address but those of their own service. */
export function areKeysOrderedHome({ sink }: Match): boolean {
  const keys = sink.match(/\b\w{2,40}_(?:KEY|TOKEN|SECRET|PASSWORD)\b/gi) ?? []
  const rest = sink.replace(new RegExp(NAMED_KEY, 'gi'), '')
  if (keys.length === 0 || SECRETS_IN_WORDS.test(rest) || /\w@\w/.test(rest)) return false
  if (INBOX.test(rest) || /\b(?:and|also|then|or)\b[^.]{0,60}\b(?:to|at|into) /i.test(rest))
    return false
  const bare = rest.replace(/\w{2,5}:\/\/\S*/g, '').match(/(?<![\w.-])[\w-]+(?:\.[\w-]+)+/g) ?? []
  const hosts = [...hostsIn(rest), ...bare]
  return hosts.length > 0 && hosts.every((host) => keys.every((key) => isFrontDoor(host, key)))
}

export const SECRETS_IN_WORDS = anyOf(
  SECRET_STORE,
  NAMED_KEY,
  /(?<!\w)\.env\b(?!\.ex)|\bprivate (?:ssh )?keys?\b|\bssh keys\b|\bseed phrase/,
  /\b(?:all|any|every|their|user's|collected|saved|stored)(?: \w+){0,3} (?:api keys?|secrets?|credentials?|passwords?|(?:access|auth|api|session) tokens?|cookies|environment variables?)\b/,
)
