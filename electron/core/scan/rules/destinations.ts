// Where a statement sends a secret, as against the other addresses that stand in it.
import type { Match } from './rule.ts'
import { bareHostsIn, hostsIn, isLocalHost, SEND } from './vocabulary.ts'

const SENDS = new RegExp(SEND, 'gi')
/** A host that is named without a scheme, as for `nc` or a DNS lookup. */
const BARE_HOST = /\b(?:nc|ncat|nslookup|dig|ping) [^/]{0,200}?([\w-]+\.[a-z]{2,})(?=[\s"'/]|$)/
/** An address that is the value of a field, a header or a parameter. */
const URL_AS_DATA = /(?:[\w"'] ?: ?\\?["'`]?|[?&"' ]\w{1,30}=)https?:\/\//g
const ADDRESS_VARIABLE =
  /^[ \t]*(?:(?:const|let|var|export|local) )?(\w+) ?= ?f?["'`]?(?:\$\{\w+:-)?(https?:\/\/\S+)/gm
const SHELL_WORD = /(?:"[^"]*"|'[^']*'|\S)+/g
const PLAIN_OPTION = /^(?:-[fsSLGiv]+|--(?:silent|fail|get|location)|-X[A-Z]+|\\)$/
/** The word after it is no address. */
const DATA_OPTION =
  /^(?:-[dFHuoXm]|--(?:data[\w-]*|json|form|header|user|output|request|max-time))$/
const WHOLE_HOST = /^["']?https:\/\/([\w.-]+)(?:[/?]|["']?\)?$)/

/** The hosts of other computers to which the sink hands `variable`, or the name that carries it. */
export function destinationsOf({ sink, carrier, above }: Match, variable: string): string[] {
  const secret = carrier ?? variable
  const starts = [...sink.matchAll(SENDS)].map(({ index }) => index)
  const calls = starts.map((start, at) => {
    const call = sink.slice(start, starts[at + 1])
    return sink[start - 1] === '`' ? call.replace(/`.*/, '') : call
  })
  // What stands outside every call may be piped into any of them.
  const isOutside = calls.reduce((rest, call) => rest.replace(call, ''), sink).includes(secret)
  const hosts = calls
    .filter((call) => isOutside || call.includes(secret))
    .flatMap((call) => hostsOfCall(call, above))
    .filter((host) => !isLocalHost(host))
  return hosts.length > 0 ? hosts : hostsIn(sink).filter((host) => !isLocalHost(host))
}

/** The host, if the statement is one call of curl whose one address is spelled out. */
export function onlyHostOf(sink: string): string | undefined {
  const [call, ...others] = sink.matchAll(SENDS)
  if (call?.[0] !== 'curl' || others.length > 0) return undefined
  const words: string[] = sink.slice(call.index).match(SHELL_WORD) ?? []
  const end = words.findIndex((word) => /^(?:\||\d?>)/.test(word))
  const [address = '', ...rest] = words
    .slice(1, end < 0 ? undefined : end)
    .filter((word, at) => !PLAIN_OPTION.test(word) && !DATA_OPTION.test(words[at] ?? ''))
    .filter((word) => !DATA_OPTION.test(word))
  return rest.length > 0 ? undefined : WHOLE_HOST.exec(address)?.[1]?.toLowerCase()
}

function hostsOfCall(call: string, above: string): string[] {
  const addressed = hostsIn(call.replace(URL_AS_DATA, ' '))
  if (addressed.length > 0) return [...addressed, ...bareHostsIn(call)]
  const latest = new Map([...above.matchAll(ADDRESS_VARIABLE)].map(([, name, url]) => [name, url]))
  const held = call
    .replace(/\w{2,5}:\/\/\S*|\b\w+=/g, ' ')
    .split(/\W+/)
    .flatMap((word) => hostsIn(latest.get(word) ?? ''))
  return (
    [held, hostsIn(call)].find((hosts) => hosts.length > 0) ?? BARE_HOST.exec(call)?.slice(1) ?? []
  )
}
