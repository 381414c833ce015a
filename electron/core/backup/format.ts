// What a backup holds. These shapes are stored: add to them, never rename.
import * as z from 'zod/mini'
import { ITEM_KINDS } from '../../../shared/sources.ts'
import { hasCarriedPart } from '../base/carried.ts'
import { LIMITS } from '../base/limits.ts'
import { ancestorsOf, isConfined, isPortableName } from '../base/paths.ts'
import { isFields, type Fields } from '../base/text/json.ts'
import { EXECUTABLE_MODE, FILE_MODE, sortTree, type Tree } from '../base/tree.ts'

export const VERSION = 1

/** Satchel's own files, in their usual formats. */
export const DOCUMENTS = {
  sources: 'plugin-sync.yaml',
  lock: 'plugin-sync.lock',
  modes: 'modes.json',
  sets: 'sets.json',
  checks: 'skill-checks.yaml',
} as const

/** A carried file would reach a skill's folder unscanned, so no backup has one. */
export function isContentPath(path: string): boolean {
  const isPlain = !/[\\\0]/.test(path) && path.split('/').length <= LIMITS.depth
  return isPlain && isConfined(path) && !hasCarriedPart(path)
}

/** Hermes keeps its own records in the dot-folders of `skills/`. */
export function isSkillKey(key: string): boolean {
  return isContentPath(key) && !/(?:^|\/)\./.test(key)
}

function isOneFolder(tree: Tree): boolean {
  const paths = new Set(tree.map(({ path }) => path))
  const isInFile = (path: string): boolean => ancestorsOf(path).some((one) => paths.has(one))
  return paths.size === tree.length && !tree.some(({ path }) => isInFile(path))
}

const TEXT = z.string()
const HASH = z.string().check(z.regex(/^[\da-f]{64}$/))
const KEY = z.string().check(z.refine(isSkillKey, "a skill's folder lies outside the skills"))
const FILE_NAME = z.string().check(z.refine(isPortableName, 'a file has no usable name'))
const PATH = z
  .string()
  .check(z.refine(isContentPath, 'a path leads out of its folder, or is no content'))
const TREE = z.pipe(
  z
    .array(z.object({ path: PATH, hash: HASH, mode: z.literal([FILE_MODE, EXECUTABLE_MODE]) }))
    .check(z.refine(isOneFolder, 'a folder has a path twice')),
  z.transform((files): Tree => sortTree(files)),
)
/** It becomes a line of Hermes' manifest. */
export const BUNDLED_NAME_PATTERN = /^[^:\p{Cc}]+$/u
const BUNDLED_NAME = z.string().check(z.regex(BUNDLED_NAME_PATTERN))

export const MANIFEST = z.object({
  version: z.literal(VERSION),
  createdAt: z.iso.datetime(),
  home: z.string().check(z.regex(/^(?:[a-z]:)?[/\\]./i)),
  /** That home kept a lock file. A backup has a lock either way. */
  isLocked: z.optional(z.boolean()),
  /** Of the entries whose source is on that computer: the files in use. */
  copies: z.array(z.object({ entry: TEXT, name: FILE_NAME, files: TREE })),
  skills: z.array(z.object({ key: KEY, files: TREE })),
  edits: z.array(
    z.object({
      entry: TEXT,
      kind: z.enum(ITEM_KINDS),
      /** The item's path upstream. */
      path: TEXT,
      name: TEXT,
      /** The lock's version of its entry is the update that waits for it. */
      isInConflict: z.boolean(),
      base: z.nullable(TREE),
      commit: z.nullable(z.string().check(z.regex(/^[\da-f]{40,64}$/))),
      files: TREE,
    }),
  ),
  bundled: z.array(
    z.object({
      /** Hermes' name for it, whatever the copy is called. */
      name: BUNDLED_NAME,
      key: KEY,
      base: z.nullable(z.object({ key: KEY, files: TREE })),
      isHandsOff: z.boolean(),
      files: TREE,
    }),
  ),
  deletedBundled: z.array(BUNDLED_NAME),
  off: z.array(TEXT),
  bundles: z.array(
    z.object({
      file: FILE_NAME.check(z.regex(/\.ya?ml$/)),
      name: TEXT,
      description: TEXT,
      instruction: TEXT,
      skills: z.array(TEXT),
    }),
  ),
  servers: z.array(z.object({ name: TEXT, definition: z.custom<Fields>(isFields) })),
  secrets: z.array(z.object({ variable: TEXT, neededBy: TEXT })),
  leftOut: z.array(z.object({ what: TEXT, why: TEXT })),
})

export type Manifest = z.output<typeof MANIFEST>

export interface Backup extends Manifest {
  readonly documents: Readonly<Partial<Record<keyof typeof DOCUMENTS, Buffer>>>
  /** By SHA-256. */
  readonly contents: ReadonlyMap<string, Buffer>
}

export function hashesIn({ copies, skills, edits, bundled }: Manifest): Set<string> {
  const trees = [
    ...[...copies, ...skills, ...edits, ...bundled].map(({ files }) => files),
    ...edits.map(({ base }) => base),
    ...bundled.map(({ base }) => base?.files),
  ]
  return new Set(trees.flatMap((tree) => tree?.map(({ hash }) => hash) ?? []))
}
