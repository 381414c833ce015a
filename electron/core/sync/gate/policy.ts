// The trusted list of a home.
import { SatchelError } from '../../base/errors.ts'
import { imitated } from '../../base/text/lookalikes.ts'
import type { Home } from '../../hermes/home.ts'
import { readSettings } from '../../store/settings.ts'
import { placeOf, SEGMENT } from './trusted-address.ts'

const DEFAULT_TRUSTED = [
  'github.com/Aitherium',
  'github.com/anthropics/skills',
  'github.com/huggingface/skills',
  'github.com/NVIDIA/skills',
  'github.com/openai/skills',
]

export function readTrusted(home: Home): string[] {
  return readSettings(home).trusted ?? DEFAULT_TRUSTED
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
