// The web pages of repositories, on GitHub, GitLab, Gitea and Forgejo.
import { SatchelError } from '../base/errors.ts'

const GITHUB = /^https?:\/\/(?:www\.)?github\.com\/([^/]+\/[^/]+?)(?:\.git)?(?:\/(.*))?$/i
const RAW_GITHUB = /^https:\/\/raw\.githubusercontent\.com\/([^/]+\/[^/]+)\/(.+)$/i
/** GitHub's "Download ZIP" and its kind. The repository has the same files, and their updates. */
const GITHUB_ARCHIVE =
  /^https?:\/\/(?:www\.|codeload\.)?github\.com\/([^/]+\/[^/]+)\/(?:archive\/(.+)\.(?:zip|tar\.gz)|(?:zipball|tarball|zip|tar\.gz)\/(.+))$/i
const GITLAB = /^(https?:\/\/.+?)\/-\/(.*)$/
const GITEA =
  /^(https?:\/\/[^/]+(?:\/[^/]+){2,}?)\/((?:src|raw|commits)\/(?:branch|tag|commit)\/.+|commit\/[\da-f]{7,}|releases\/tag\/.+)$/
const GITEA_FILE = /\.md$|^(?:plugin|marketplace)\.json$/i

export interface Page {
  readonly git: string
  readonly commit?: string
  /** `<branch>/<folder>`. Only the remote knows where the branch name ends. */
  readonly place?: string
  /** The name of the file that the page shows. */
  readonly file?: string
  /** The end of an address that leads to no version or folder, such as `issues/12`. */
  readonly unused?: string
}

/** `address` has neither a query nor a fragment. */
export function parsePage(address: string): Page | undefined {
  const [, rawRepository, file] = RAW_GITHUB.exec(address) ?? []
  if (file) return viewOf(`https://github.com/${rawRepository}`, `raw/${file}`)
  const [, packed, ref, bareRef] = GITHUB_ARCHIVE.exec(address) ?? []
  if (packed) return viewOf(`https://github.com/${packed}`, `tree/${ref ?? bareRef}`)
  const [, repository, view = ''] = GITHUB.exec(address) ?? []
  if (repository) return viewOf(`https://github.com/${repository}`, view)
  const [, project, gitlabView = ''] = GITLAB.exec(address) ?? []
  if (project) return viewOf(project, gitlabView)
  const [, base, giteaView = ''] = GITEA.exec(address) ?? []
  if (!base) return undefined
  // Gitea has one address for files and folders.
  const kind = GITEA_FILE.test(giteaView.split('/').at(-1) ?? '') ? 'blob' : 'tree'
  return viewOf(
    base,
    giteaView.replace(/^\w+\/(?:branch|tag|commit)\/(?=.)/, (start) =>
      start.startsWith('releases') ? start : `${kind}/`,
    ),
  )
}

export function isGiteaFilePage(address: string): boolean {
  return GITEA.exec(address)?.[2]?.startsWith('src/') ?? false
}

function viewOf(repository: string, rest: string): Page {
  const git = `${repository.replace(/\.git$/, '')}.git`
  const [view = '', ...parts] = rest.split('/').map(decodePart)
  if (view === 'commit' && parts[0]) return { git, commit: parts[0] }
  if (view === 'releases' && parts[0] === 'tag') return { git, place: parts.slice(1).join('/') }
  if (['pull', 'merge_requests', 'compare'].includes(view) && parts[0])
    throw new SatchelError(
      'bad-source',
      `Satchel cannot take the changes of "${rest}".`,
      'Give the page of their branch, or of a commit.',
    )
  const isFile = view === 'blob' || view === 'raw'
  if (!isFile && view !== 'tree' && view !== 'commits') return { git, unused: rest || undefined }
  const place = (isFile ? parts.slice(0, -1) : parts).join('/')
  return {
    git,
    file: isFile ? parts.at(-1) : undefined,
    place: place.replace(/^refs\/(?:heads|tags)\/|\/\.claude-plugin$/g, '') || undefined,
  }
}

export function decodePart(part: string): string {
  try {
    return decodeURIComponent(part)
  } catch {
    return part
  }
}
