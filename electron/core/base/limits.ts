import { SatchelError } from './errors.ts'

const MB = 1024 ** 2

/** Several times the largest seen in public plugins. `docs/limits.md` lists them. */
export const LIMITS = {
  fileBytes: 25 * MB,
  /** A SKILL.md, agent, command, manifest or config file. */
  documentBytes: 4 * MB,
  frontmatterLength: 100_000,
  itemBytes: 100 * MB,
  itemFiles: 10_000,
  /** Files that the user adds to one skill. Past it, the largest folders of them are carried. */
  addedFiles: 1000,
  /** Past this size, History takes a file's new version only once it has stopped changing. */
  busyFileBytes: 256 * 1024,
  depth: 32,
  /** An archive or npm package as it arrives, or all the skills of a site. */
  downloadBytes: 100 * MB,
  unpackedBytes: 300 * MB,
  archiveEntries: 50_000,
  /** Submodules within submodules. */
  submoduleDepth: 4,
  /** Those that are fetched for one source. */
  submodules: 200,
  yamlAliases: 100,
  /** One answer of an MCP server or another agent. */
  replyBytes: 8 * MB,
  /** The output of `git ls-tree`, which is about half a million files. */
  listingBytes: 64 * MB,
} as const

export function overLimit(message: string): SatchelError {
  return new SatchelError('limit', message, 'Leave this item out, or ask its author to shrink it.')
}
