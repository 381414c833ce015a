// The texts by which `satchel install` and the import dialog find a tap's skills and plugins.
import { joinCommand } from '../../../shared/command-line.ts'
import { joinPath, nameOf, toSlashes } from '../base/paths.ts'
import { isGitUrl } from '../sources/reference.ts'
import { REPO, type KnownTap } from './file.ts'

export function skillReference(
  { repo, source }: KnownTap,
  { name, path }: { name: string; path: string },
): string {
  const skill = path || name
  if (REPO.test(repo) && !source.branch) return joinPath(repo, skill)
  if (source.index) return `well-known:${repo}#${encodeURIComponent(nameOf(skill))}`
  if (source.git && isGitUrl(source.git))
    return `${source.subdir ? source.git : repo}#${source.branch ?? 'HEAD'}@${skill}`
  return joinCommand(['npx', 'skills', 'add', addressOf(repo, source), '--skill', skill])
}

/** `root` is the folder of the marketplace. */
export function pluginReference({ repo, source }: KnownTap, root: string, name: string): string {
  const place = REPO.test(repo) ? joinPath(repo, root) : addressOf(repo, source)
  const branch = source.branch && isGitUrl(source.git ?? '') ? `#${source.branch}` : ''
  // Without a slash, what follows the @ would be taken for a marketplace's name.
  const words = place.includes('/') ? [`${name}@${place}${branch}`] : [name, '--marketplace', place]
  return joinCommand(['/plugin', 'install', ...words])
}

function addressOf(repo: string, { path }: KnownTap['source']): string {
  return path ? toSlashes(path) : repo
}
