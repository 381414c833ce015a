// Adding and removing a tap.
import type { Source } from '../../../shared/sources.ts'
import { SUGGESTED_TAPS } from '../../../shared/taps.ts'
import { someOf } from '../../../shared/words.ts'
import { SatchelError } from '../base/errors.ts'
import { resolveInside } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import type { Home } from '../hermes/home.ts'
import { Fetcher } from '../sources/fetcher.ts'
import { parsePasted } from '../sources/pasted/parse.ts'
import { githubUrl, hideCredentials } from '../sources/reference.ts'
import type { Transaction } from '../store/transaction.ts'
import { fetchListing } from './fetch-listing.ts'
import { isSameRepo, planAddTap, planDropTap, readTaps, REPO, type KnownTap } from './file.ts'
import { repoOf, requireTap } from './known.ts'
import { cacheListing } from './listing.ts'

/** Fetches the tap first, so that one which has nothing is never written. */
export async function prepareTap(
  home: Home,
  text: string,
  { folder, dryRun, ...task }: Task & { folder?: string; dryRun?: boolean },
): Promise<Transaction> {
  // A corrupt file is reported before anything is fetched.
  const added = readTaps(home)
  await using fetcher = new Fetcher(home, { temporary: dryRun, skipCheckout: true })
  const address = addressIn(text)
  const named = await fetcher.sourceFor(address, task)
  const { repo, source } = placeOf(named, address)
  const { fileSystem, branch } = await fetcher.open(source, task)
  const version = named.commit ?? named.sha256 ?? named.branch
  if (version && version !== branch && version !== 'HEAD')
    throw new SatchelError(
      'bad-input',
      `A tap follows ${source.git ? 'its default branch' : 'its source'}, and cannot be held at "${version}".`,
      'Leave that out, or import the source as a plugin.',
    )

  const isIt = (tap: { repo: string }): boolean => isSameRepo(tap.repo, repo)
  const given = folder ?? named.subdir ?? [...added, ...SUGGESTED_TAPS].find(isIt)?.path
  const root = resolveInside('', given ?? (fileSystem.isFolder('skills') ? 'skills' : ''))
  const tap: KnownTap = { repo, path: root ? `${root}/` : '', source, origin: 'satchel' }
  const isFolder = root !== undefined && fileSystem.isFolder(root)
  const listing = isFolder ? await fetchListing(fetcher, tap, task) : undefined
  if (!listing || listing.skills.length + listing.plugins.length === 0)
    throw new SatchelError(
      'not-found',
      `${repo} has no skills or plugins in ${given || 'it'}.`,
      listing?.leftOut[0]?.why ?? 'Check the repository and the folder.',
    )
  if (!dryRun) cacheListing(home, tap, listing)

  const isForHermes = added.some(isIt)
    ? added.find(isIt)?.origin === 'hermes'
    : REPO.test(repo) && listing.skills.length > 0
  const leftOut = listing.leftOut.map(({ what, why }) => `${what}: ${why}`)
  return {
    ...planAddTap(home, { ...tap, origin: isForHermes ? 'hermes' : 'satchel' }),
    notes: leftOut.length > 0 ? [`Not listed: ${someOf(leftOut, 5)}`] : [],
  }
}

/** Also of a line such as `/plugin marketplace add owner/repo`. */
function addressIn(text: string): string {
  const { plain, asks } = parsePasted(text)
  const address =
    plain ?? (asks.length === 1 && asks[0]?.isCollection ? asks[0].address : undefined)
  if (address === undefined)
    throw new SatchelError(
      'bad-input',
      'That text does more than name one marketplace or tap.',
      'Give just its address, or import what the text names.',
    )
  if (hideCredentials(address) === address) return address
  throw new SatchelError(
    'bad-input',
    `The address of ${hideCredentials(address)} holds a user or a password, which every search would show.`,
    "Leave that out, and let git's credential helper or an SSH key sign you in.",
  )
}

/** Off GitHub, only the address that was given leads back to a folder of a repository. */
function placeOf(named: Source, address: string): Pick<KnownTap, 'repo' | 'source'> {
  const repo = repoOf(named)
  if (REPO.test(repo)) return { repo, source: { git: githubUrl(repo) } }
  const source = { ...named, branch: undefined, commit: undefined }
  if (named.index) return { repo, source: { index: named.index } }
  return { repo: named.subdir ? address : repo, source }
}

export function planRemoveTap(home: Home, text: string): Transaction {
  const { repo, origin } = requireTap(home, text)
  if (origin !== 'imported') return planDropTap(home, repo, origin)
  throw new SatchelError(
    'refused',
    `${repo} is searched because you import from it.`,
    'It goes when its last plugin is removed.',
  )
}
