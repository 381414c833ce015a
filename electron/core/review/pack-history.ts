// A pack's version and commit messages, from the git cache.
import { existsSync, readFileSync } from 'node:fs'
import path from 'node:path'
import type { PackHistory } from '../../../shared/pack.ts'
import { revealHidden } from '../../../shared/scan.ts'
import { ifExists } from '../base/errors.ts'
import type { Task } from '../base/task.ts'
import { asFields, asText, parseJson } from '../base/text/json.ts'
import type { Home } from '../hermes/home.ts'
import { cacheRoot } from '../sources/fetcher.ts'
import { cacheFolder, repositoryIn } from '../sources/git/cache-folder.ts'
import { GitCache } from '../sources/git/cache.ts'
import { runGit } from '../sources/git/run.ts'
import { PLUGIN_MANIFEST } from '../sources/manifests.ts'
import { isCommitId } from '../sources/reference.ts'
import type { ItemRecord, State } from '../store/records.ts'
import { readState } from '../store/state.ts'
import { syncsBehind } from './pack-syncs.ts'
import { requirePack } from './pack.ts'
import { requireHeld } from './review.ts'

const MOST_COMMITS = 200
const SUBJECT_LENGTH = 200
const VERSION_LENGTH = 40
const UNASKED_DOWNLOAD_MS = 10_000
const UNKNOWN = { version: { before: null, after: null }, commits: [] }

/** Undefined where the cache cannot answer. */
type Git = (...args: string[]) => Promise<string | undefined>

/** Commits whose messages were tried for. The window asks again after every change. */
const tried = new Map<string, Promise<unknown>>()

/** Missing messages are fetched if that is cheap. `download` gets them whatever it takes. */
export async function readPackHistory(
  home: Home,
  entry: string,
  { download = false, ...task }: Task & { download?: boolean } = {},
): Promise<PackHistory> {
  const state = readState(home)
  const items = requirePack(home, state, entry)
  const { address, commit } = items[0].origin
  if (!commit) {
    const [earlier] = syncsBehind(home, entry, items).flatMap(({ entries }) =>
      entries.filter(({ after }) => after?.name === entry),
    )
    const latest = state.entries.get(entry)
    const version = {
      before: shown((earlier ? earlier.before : latest)?.version) ?? null,
      after: shown(latest?.version) ?? null,
    }
    return { version, commits: [], gap: 'no-repository' }
  }
  await using cache = new GitCache(cacheRoot(home), address)
  if (download) await cache.log(commit, [], task)
  const { after, ...cached } = await readCached(home, state, items, commit)
  if (download || cached.gap !== 'not-fetched') return cached

  const id = `${home.root} ${after}`
  const signal = AbortSignal.any([
    AbortSignal.timeout(UNASKED_DOWNLOAD_MS),
    ...(task.signal ? [task.signal] : []),
  ])
  // A failure shows as the gap, and a request for the history then names the cause.
  if (!tried.has(id))
    tried.set(
      id,
      cache
        .deepen(after, MOST_COMMITS + 1, { ...task, signal })
        .catch(() => task.signal?.aborted && tried.delete(id)),
    )
  await tried.get(id)
  task.signal?.throwIfAborted()
  const { after: _, ...history } = await readCached(home, state, items, commit)
  return history
}

async function readCached(
  home: Home,
  state: State,
  items: ReturnType<typeof requirePack>,
  commit: string,
): Promise<PackHistory & { after: string }> {
  const {
    entry,
    origin: { address },
  } = items[0]
  const own = items.filter(({ origin }) => origin.address === address)
  const offers = own.map(({ key }) => requireHeld(state, key).offer)
  const replaced = own.flatMap(({ key }) => state.items.get(key) ?? [])

  const repository = repositoryIn(cacheFolder(cacheRoot(home), address))
  if (!existsSync(repository)) return { ...UNKNOWN, gap: 'not-fetched', after: commit }
  const git: Git = (...args) =>
    runGit(repository, args, { env: { GIT_NO_LAZY_FETCH: '1' } }).catch(() => undefined)

  // An item whose bytes stayed the same keeps the commit at which they were first seen.
  const synced = state.entries.get(entry)?.commit
  const after =
    offers.find((offer) => offer.commit === synced)?.commit ??
    (await newestFirst(git, offers))[0] ??
    commit
  const before = (await newestFirst(git, replaced)).at(-1) ?? commitsOf(replaced)[0]
  const earlier = before ? await findManifest(git, before, replaced) : undefined
  const latest = await findManifest(git, after, offers)
  const folders = [latest, earlier ?? latest].map((one) => `:(top,literal)${one?.folder ?? ''}`)
  const log = await git(
    'log',
    '--no-show-signature',
    '--format=%H %s',
    `--max-count=${MOST_COMMITS + 1}`,
    ...(before ? ['--ignore-missing', after, `^${before}`] : ['--no-walk', after]),
    '--',
    ...(before && latest?.folder && earlier?.folder !== '' ? folders : []),
  )
  const commits = [...(log ?? '').matchAll(/^([0-9a-f]{40,}) ([^\n]*)/gm)].map(
    ([, id = '', subject = '']) => ({
      id,
      subject: revealHidden(subject.slice(0, SUBJECT_LENGTH)),
    }),
  )
  const gap = before ? await gapBetween(git, repository, before, after) : 'no-earlier'
  return {
    version: { before: earlier?.version ?? null, after: latest?.version ?? null },
    commits: commits.slice(0, MOST_COMMITS),
    gap: gap !== 'rewritten' && commits.length > MOST_COMMITS ? 'too-many' : gap,
    after,
  }
}

function commitsOf(records: readonly ItemRecord[]): string[] {
  return [...new Set(records.flatMap(({ commit }) => (commit && isCommitId(commit) ? commit : [])))]
}

async function newestFirst(git: Git, records: readonly ItemRecord[]): Promise<string[]> {
  const commits = commitsOf(records)
  if (commits.length < 2) return commits
  return wordsOf(await git('rev-list', '--no-walk', '--ignore-missing', ...commits))
}

/** The nearest one above all of these items. */
async function findManifest(
  git: Git,
  commit: string,
  records: readonly ItemRecord[],
): Promise<{ folder: string; version?: string } | undefined> {
  const paths = records.map(({ upstream }) => `${upstream.path}/`)
  const parts = paths[0]?.split('/') ?? []
  for (let depth = parts.length - 1; depth >= 0; depth -= 1) {
    const folder = depth > 0 ? `${parts.slice(0, depth).join('/')}/` : ''
    if (!paths.every((one) => one.startsWith(folder))) continue
    const text = await git('cat-file', 'blob', `${commit}:${folder}${PLUGIN_MANIFEST}`)
    if (text !== undefined) return { folder, version: versionIn(text) }
  }
  return undefined
}

function versionIn(manifest: string): string | undefined {
  try {
    return shown(asText(asFields(parseJson(Buffer.from(manifest))).version))
  } catch {
    return undefined
  }
}

function shown(version?: string): string | undefined {
  return version && revealHidden(version.slice(0, VERSION_LENGTH).replace(/\s+/g, ' '))
}

/** The cache is shallow: it may have a commit without its parents. */
async function gapBetween(
  git: Git,
  repository: string,
  before: string,
  after: string,
): Promise<PackHistory['gap']> {
  const range = await git('rev-list', '--ignore-missing', after, `^${before}`)
  const shallow = ifExists(() => readFileSync(path.join(repository, 'shallow'), 'utf8'))
  const cuts = new Set(wordsOf(shallow)).intersection(new Set(wordsOf(range)))
  let followsDirectly = false
  for (const cut of cuts) {
    const [header = ''] = ((await git('cat-file', 'commit', cut)) ?? '').split('\n\n')
    const parents = [...header.matchAll(/^parent (\w+)$/gm)].map(([, id]) => id)
    if (parents.some((parent) => parent !== before)) return 'not-fetched'
    followsDirectly ||= parents.length > 0
  }
  if ((await git('cat-file', '-e', after)) === undefined) return 'not-fetched'
  if (followsDirectly) return null
  return (await git('merge-base', '--is-ancestor', before, after)) === undefined
    ? 'rewritten'
    : null
}

function wordsOf(text = ''): string[] {
  return text.match(/\S+/g) ?? []
}
