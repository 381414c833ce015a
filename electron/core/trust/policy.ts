// The trusted list. An entry is `host/owner` or `host/owner/repository`, and is matched exactly.
import { SatchelError } from '../errors.ts'
import type { Home } from '../hermes/home.ts'
import { areSettingsDamaged, readSettings } from '../store/settings.ts'
import { asTextList } from '../text/json.ts'
import { imitated } from './lookalikes.ts'

const DEFAULT_TRUSTED = [
  'github.com/Aitherium',
  'github.com/anthropics/skills',
  'github.com/huggingface/skills',
  'github.com/NVIDIA/skills',
  'github.com/openai/skills',
]

const SEGMENT = String.raw`\w[\w.-]*`
/** Only transports that prove who answers, and no path that a client would read differently. */
const ADDRESS = new RegExp(
  String.raw`^(?:https://|ssh://git@|git@)([a-z0-9.-]+(?::\d+(?=/))?)(?:(?<=^git@[^/]+):|(?<!^git@[^/]+)/)((?:${SEGMENT}/)+${SEGMENT}?)(?:\.git)?/?$`,
  'i',
)

/** A list that cannot be read trusts nobody. */
export function readTrusted(home: Home): string[] {
  if (areSettingsDamaged(home)) return []
  const { trusted } = readSettings(home)
  return trusted === undefined ? DEFAULT_TRUSTED : asTextList(trusted)
}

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

/** The trusted owner that this address is made to look like. */
export function imitatedOwner(address: string, trusted: readonly string[]): string | undefined {
  const [, host = '', owner] =
    /^(?:\w+:\/\/)?(?:[^@/]+@)?([^/:]+)(?::\d+)?[/:]([^/]+)/.exec(address) ?? []
  if (!owner || !host.includes('.')) return undefined
  const owners = trusted.map((entry) => entry.split('/').slice(0, 2))
  if (owners.some((known) => known.join('/').toLowerCase() === `${host}/${owner}`.toLowerCase()))
    return undefined
  const bare = owner.replace(/[-_]?(?:official|labs?|ai|inc|team|hq|dev|skills)$/i, '')
  return owners
    .find(([, name = '']) =>
      [owner, bare].some(
        (own) => own.toLowerCase() === name.toLowerCase() || imitated(own, [name], 6),
      ),
    )
    ?.join('/')
}

/** Reads `owner`, `owner/repo`, `host/owner[/repo]` or a URL as an entry of the list. */
export function trustedEntryFor(text: string): string {
  const bare = (placeOf(text.trim()) ?? text.trim()).replace(
    /^(?:https:\/\/)?(?:www\.(?=github))?|(?:\.git)?\/?$/g,
    '',
  )
  const entry = bare.split('/')[0]?.includes('.') ? bare : `github.com/${bare}`
  const isFolder = /^github\.com(?:\/[^/]+){3}/i.test(entry)
  if (!isFolder && new RegExp(String.raw`^[a-z0-9.-]+(?::\d+)?(?:/${SEGMENT})+$`, 'i').test(entry))
    return entry
  throw new SatchelError(
    'bad-input',
    `"${text}" is not an owner or a repository.`,
    'For example: my-team, my-team/skills or gitlab.com/my-team',
  )
}
