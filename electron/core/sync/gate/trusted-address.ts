// Matches an address with the trusted list, whose entries are `host/owner` or `host/owner/repository`.

export const SEGMENT = String.raw`\w[\w.-]*`
/** Only transports that prove who answers, and no path that a client would read differently. */
const ADDRESS = new RegExp(
  String.raw`^(?:https://|ssh://git@|git@)([a-z0-9.-]+(?::\d+(?=/))?)(?:(?<=^git@[^/]+):|(?<!^git@[^/]+)/)((?:${SEGMENT}/)+${SEGMENT}?)(?:\.git)?/?$`,
  'i',
)

/** `host/owner/repository`. Undefined for what cannot be on the list, such as a folder. */
export function placeOf(address: string): string | undefined {
  const [, host, path] = ADDRESS.exec(address) ?? []
  return host && path && `${host.toLowerCase()}/${path}`
}

export function isTrusted(address: string, trusted: readonly string[]): boolean {
  const place = placeOf(address)?.toLowerCase()
  const owner = place?.split('/').slice(0, 2).join('/')
  return trusted.some((entry) => [place, owner].includes(entry.toLowerCase()))
}
