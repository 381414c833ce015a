// `plugin-sync.yaml`: a list of entries, bare or under `plugins`.
import {
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type Document,
  type YAMLSeq,
} from 'yaml'
import type { Entry, Source } from '../../../shared/sources.ts'
import { errorMessage, SatchelError } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import { resolveInside } from '../base/paths.ts'
import { isFields } from '../base/text/json.ts'
import { isWebAddress } from '../sources/downloads/http.ts'
import { packageFault } from '../sources/downloads/npm.ts'
import { isSha256 } from '../sources/downloads/open.ts'
import { isCommitId } from '../sources/reference.ts'
import { entryNameFault } from '../store/entry-name.ts'

export interface ParsedConfig {
  readonly document: Document
  /** The node that holds the entries, in the same order. */
  readonly list?: YAMLSeq
  readonly entries: readonly Entry[]
  readonly warnings: readonly string[]
}

export const ENTRY_KEYS = [
  'name',
  'git',
  'path',
  'url',
  'archive',
  'index',
  'npm',
  'version',
  'registry',
  'branch',
  'commit',
  'sha256',
  'subdir',
  'plugin',
  'only',
  'include',
  'exclude',
  'target',
  'trust',
  'requested',
  'options',
] as const

const DOWNLOAD_KEYS = ['archive', 'index', 'npm', 'version', 'registry', 'sha256']

type Fail = (message: string, hint: string, key?: string) => never

const SHAPE = 'Each entry starts with "- name: ..." and has "git: <url>" or "path: <folder>".'

export function keyName(key: unknown): string {
  return String(isScalar(key) ? key.value : key)
    .trim()
    .toLowerCase()
}

export function parseConfig(text: string, file: string): ParsedConfig {
  const lineCounter = new LineCounter()
  // Every scalar is text, so that `branch: 1.10` and `name: no` stay as they were typed.
  const document = parseDocument(text, {
    schema: 'failsafe',
    merge: true,
    lineCounter,
    prettyErrors: false,
  })
  const placeOf = (offset = 0): string => `${file}:${lineCounter.linePos(offset).line}`
  const faultAt = (offset: number | undefined, message: string, hint: string): SatchelError =>
    new SatchelError('bad-config', `${placeOf(offset)}: ${message}`, hint)

  const [error] = document.errors
  if (error) throw faultAt(error.pos[0], `${error.message}.`, 'Correct the YAML at that line.')
  const { contents } = document
  const holder = isMap(contents)
    ? contents.items.find(({ key }) => keyName(key) === 'plugins')
    : undefined
  const list = holder ? holder.value : contents
  if (!list || (isScalar(list) && isBlank(list.value)))
    return { document, entries: [], warnings: [] }
  if (!isSeq(list)) {
    throw faultAt(list.range[0], 'Expected a list of entries, bare or under "plugins".', SHAPE)
  }

  let values: unknown[]
  try {
    values = list.toJS(document, { maxAliasCount: 100 * LIMITS.yamlAliases })
  } catch (cause) {
    throw faultAt(list.range[0], `${errorMessage(cause)}.`, 'Check the anchors and aliases.')
  }

  const warnings: string[] = []
  const firstPlaces = new Map<string, string>()
  const entries = list.items.map((node, index) => {
    const offsetOf = (key?: string): number | undefined => {
      const pair = isMap(node) ? node.items.find((item) => keyName(item.key) === key) : undefined
      return (isNode(pair?.key) ? pair.key : node).range?.[0]
    }
    const fail: Fail = (message, hint, key) => {
      throw faultAt(offsetOf(key), message, hint)
    }
    const fields = fieldsOf(values[index], fail)
    for (const key of fields.keys()) {
      if (!ENTRY_KEYS.some((known) => known === key)) {
        warnings.push(
          `${placeOf(offsetOf(key))}: "${key}" is ignored. Known keys: ${ENTRY_KEYS.join(', ')}.`,
        )
      }
    }
    const entry = toEntry(fields, fail)
    for (const key of DOWNLOAD_KEYS.filter((one) => fields.has(one) && !(one in entry)))
      warnings.push(`${placeOf(offsetOf(key))}: "${key}" is ignored for this kind of source.`)
    const first = firstPlaces.get(entry.name.toLowerCase())
    if (first)
      fail(
        `The name "${entry.name}" is already used at ${first}.`,
        'Give each entry its own name.',
        'name',
      )
    firstPlaces.set(entry.name.toLowerCase(), placeOf(offsetOf('name')))
    return entry
  })
  return { document, list, entries, warnings }
}

function isBlank(value: unknown): boolean {
  return (
    value === undefined ||
    value === null ||
    (typeof value === 'string' && /^(|~|null)$/.test(value.trim()))
  )
}

function fieldsOf(value: unknown, fail: Fail): Map<string, unknown> {
  if (!isFields(value)) return fail('This is not an entry.', SHAPE)
  const fields = new Map<string, unknown>()
  for (const [spelling, field] of Object.entries(value)) {
    const key = keyName(spelling)
    if (fields.has(key)) fail(`The entry has "${key}" twice.`, 'Remove one.', key)
    fields.set(key, field)
  }
  return fields
}

function downloadOf(text: (key: string) => string | undefined, fail: Fail): Source {
  const [archive, index, npm, version, registry, sha256] = DOWNLOAD_KEYS.map(text)
  if (index && !isWebAddress(index))
    fail(`"${index}" is not a URL.`, "Give the address of a site's index.json.", 'index')
  if (!npm && (version ?? registry))
    fail(
      'Only an npm package has a version or registry.',
      'Remove that key.',
      version ? 'version' : 'registry',
    )
  const fault = npm && packageFault({ name: npm, version, registry })
  if (fault) fail(fault, 'Give the name in "npm", and a version or range in "version".', 'npm')
  if (sha256 && !isSha256(sha256))
    fail(`"${sha256}" is not a SHA-256.`, 'Give 64 hex digits.', 'sha256')
  return { archive, index, npm, version, registry, sha256 }
}

function toEntry(fields: ReadonlyMap<string, unknown>, fail: Fail): Entry {
  function text(key: string): string | undefined {
    const value = fields.get(key)
    if (isBlank(value)) return undefined
    return typeof value === 'string'
      ? value.trim()
      : fail(`"${key}" must be text.`, 'Give one value.', key)
  }
  function list(key: string): string[] | undefined {
    if (isBlank(fields.get(key))) return undefined
    const items = [fields.get(key)].flat()
    if (items.every((item): item is string => typeof item === 'string' && item !== '')) return items
    return fail(
      `"${key}" must be a list of names or paths.`,
      `For example: ${key}: [tdd, agents/reviewer.md]`,
      key,
    )
  }

  function mapping(key: string): Record<string, string> | undefined {
    const value = fields.get(key)
    if (isBlank(value)) return undefined
    const pairs = isFields(value) ? Object.entries(value) : undefined
    return pairs?.every((pair): pair is [string, string] => typeof pair[1] === 'string')
      ? Object.fromEntries(pairs)
      : fail(
          `"${key}" must give one value for each name.`,
          `For example: ${key}: {region: eu}`,
          key,
        )
  }

  const name = text('name') ?? fail('The entry has no name.', SHAPE, 'name')
  const nameFault = entryNameFault(name)
  if (nameFault)
    fail(`The name "${name}" ${nameFault}.`, 'Use letters, digits and hyphens.', 'name')

  const [git, path, branch, commit, subdir, plugin, trust] = [
    'git',
    'path',
    'branch',
    'commit',
    'subdir',
    'plugin',
    'trust',
  ].map(text)
  const [url, target, only] = ['url', 'target', 'only'].map(text)
  // Beside one of the older keys, these have always been ignored.
  const download = (git ?? path ?? url) ? {} : downloadOf(text, fail)
  if ([git, path, url, download.archive, download.index, download.npm].filter(Boolean).length !== 1)
    fail(
      `"${name}" needs either "git" or "path", or one of "url", "archive", "index" and "npm".`,
      SHAPE,
    )
  if (url && !URL.canParse(url))
    fail(`"${url}" is not a URL.`, 'Give the address of a SKILL.md.', 'url')
  if (target && !/^(claude$|adk$|agents$|hermes$|[~/\\]|[a-z]:[/\\])/i.test(target))
    fail(
      `"target" cannot be "${target}".`,
      'Give claude, adk, agents, or the full path of a project.',
      'target',
    )
  if (!git && (branch || commit)) {
    fail(
      'Only a repository has a branch or commit.',
      'Use "git" to read it as a repository.',
      branch ? 'branch' : 'commit',
    )
  }
  if (commit && !isCommitId(commit)) {
    fail(
      `"${commit}" is not a commit id.`,
      'Give 7 or more hex digits, or use "branch" for a tag.',
      'commit',
    )
  }
  if (subdir && resolveInside('', subdir) === undefined) {
    fail(`The subdir "${subdir}" leads out of the source.`, 'Give a folder inside it.', 'subdir')
  }
  if (only && (only.toLowerCase() !== 'personal' || !path))
    fail(`"only" cannot be "${only}" here.`, 'Write "only: personal" beside a "path".', 'only')
  if (trust !== undefined && trust.toLowerCase() !== 'review') {
    fail(`"trust" cannot be "${trust}".`, 'Write "trust: review", or remove the key.', 'trust')
  }
  return {
    name,
    git,
    path,
    url,
    ...download,
    branch,
    commit,
    subdir,
    plugin,
    only: only ? 'personal' : undefined,
    include: list('include'),
    exclude: list('exclude'),
    target: target === 'hermes' ? undefined : target,
    trust: trust ? 'review' : undefined,
    requested: list('requested'),
    options: mapping('options'),
  }
}
