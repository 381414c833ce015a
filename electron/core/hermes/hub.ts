// The skills that Hermes' hub installed. Its `lock.json` is only ever read.
import { createHash } from 'node:crypto'
import path from 'node:path'
import { compareText } from '../../../shared/words.ts'
import { isConfined } from '../base/paths.ts'
import { asFields, asText, asTextList, readOptionalJson } from '../base/text/json.ts'
import type { Tree } from '../base/tree.ts'
import type { Home } from './home.ts'

export type HubOrigin =
  /** For skills.sh, the path may be only the skill's name. */
  | { readonly type: 'github' | 'skills.sh'; readonly repository: string; readonly path: string }
  /** The skill's folder below `.well-known`. */
  | { readonly type: 'site'; readonly url: string }

export interface HubInstall {
  readonly name: string
  /** Its folder under `skills/`. */
  readonly key: string
  /** Missing for the hub's other registries. */
  readonly origin?: HubOrigin
  readonly identifier: string
  readonly contentHash?: string
  readonly files: readonly string[]
}

export function hubInstalls(home: Home): HubInstall[] {
  const { installed } = readOptionalJson(path.join(home.skills, '.hub', 'lock.json'))
  return Object.entries(asFields(installed)).flatMap(([name, row]) => {
    const fields = asFields(row)
    const [key, identifier = name] = [
      asText(fields.install_path)?.replaceAll('\\', '/'),
      asText(fields.identifier),
    ]
    if (!key || !isConfined(key)) return []
    return {
      name,
      key,
      identifier,
      origin: originOf(fields.source, identifier),
      contentHash: asText(fields.content_hash),
      files: asTextList(fields.files),
    }
  })
}

function originOf(source: unknown, identifier: string): HubOrigin | undefined {
  const [, url] = /^well-known:(.+)/.exec(identifier) ?? []
  if (url) return { type: 'site', url }
  const [, listing, repository, inside = ''] =
    /^(skills[-.]sh\/)?([^/]+\/[^/]+)\/?(.*)/.exec(identifier) ?? []
  const type = listing ? 'skills.sh' : source === 'github' ? source : undefined
  return type && repository ? { type, repository, path: inside.replace(/\/$/, '') } : undefined
}

/** The hub sorts the paths by their parts, and from 0.20.1 as whole strings. Either may have written it. */
export function hasHubHash(
  { contentHash }: Pick<HubInstall, 'contentHash'>,
  tree: Tree,
  content: (hash: string) => Buffer | undefined,
): boolean {
  return ['\0', '/'].some((separator) => {
    const sortKey = (file: Tree[number]): string => file.path.replaceAll('/', separator)
    const digest = createHash('sha256')
    for (const file of tree.toSorted((a, b) => compareText(sortKey(a), sortKey(b))))
      digest.update(`${file.path}\0`).update(content(file.hash) ?? '')
    return contentHash === `sha256:${digest.digest('hex').slice(0, 16)}`
  })
}
