import { someOf } from '../../../../shared/words.ts'
import { SatchelError } from '../../base/errors.ts'
import { hideCredentials } from '../reference.ts'
import { runTransfer, type TransferOptions } from './transfer.ts'

/** The branches and tags that a remote has right now. */
export class RemoteRefs {
  readonly #url: string
  readonly #commits: ReadonlyMap<string, string>
  readonly #defaultBranch: string | null

  private constructor(url: string, listing: string) {
    const lines = [...listing.matchAll(/^([0-9a-f]+)\t(.+)$/gm)]
    this.#url = hideCredentials(url)
    this.#commits = new Map(lines.map(([, commit = '', ref = '']) => [ref, commit]))
    this.#defaultBranch = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1] ?? null
  }

  static async list(
    repository: string,
    url: string,
    options: TransferOptions,
  ): Promise<RemoteRefs> {
    const args = ['ls-remote', '--symref', '--', url, 'HEAD', 'refs/heads/*', 'refs/tags/*']
    return new RemoteRefs(url, await runTransfer(repository, args, options))
  }

  get names(): string[] {
    return [...this.#commits.keys()].flatMap((ref) => /^refs\/\w+\/([^^]+)$/.exec(ref)?.[1] ?? [])
  }

  /** Without a name, the remote's default branch. */
  tip(name?: string): { ref: string; commit: string; branch: string | null } {
    const candidates =
      name && name !== 'HEAD' ? [`refs/heads/${name}`, `refs/tags/${name}`] : ['HEAD']
    const ref = candidates.find((candidate) => this.#commits.has(candidate)) ?? ''
    const commit = this.#commits.get(`${ref}^{}`) ?? this.#commits.get(ref)
    if (commit) return { ref, commit, branch: name ?? this.#defaultBranch }
    if (this.names.length === 0) {
      throw new SatchelError('not-found', `${this.#url} has no commits yet.`, 'Check the address.')
    }
    throw new SatchelError(
      'not-found',
      name ? `${this.#url} has no branch or tag "${name}".` : `${this.#url} has no default branch.`,
      `It has ${someOf(this.names)}. Name one in the address, as in owner/repo@name, or as "branch" in the config.`,
    )
  }
}
