// Writes skills for others to use: as a tree of their own, or straight into another harness.
import path from 'node:path'
import { describeObstacles, type ExportReport } from '../../../../shared/export.ts'
import type { Target } from '../../../../shared/taps.ts'
import { count, someOf } from '../../../../shared/words.ts'
import { SatchelError } from '../../base/errors.ts'
import { hashOfFile } from '../../base/files.ts'
import { sha256 } from '../../base/hash.ts'
import { contains, statsAt, expandTilde, realLocation, toSlashes } from '../../base/paths.ts'
import { asFields, asTextList, readOptionalJson, type Fields } from '../../base/text/json.ts'
import { isAbsent } from '../../base/tree.ts'
import type { Home } from '../../hermes/home.ts'
import { readSkillSettings } from '../../hermes/settings.ts'
import { TRANSFERS } from '../../sources/fetcher.ts'
import { EXPORT_RECEIPT, PLUGIN_MANIFEST } from '../../sources/manifests.ts'
import { fileTransaction } from '../../store/file-changes.ts'
import { folderChange, type FolderChange } from '../../store/folder-changes.ts'
import { receiptDigest, SEND, sentCopies } from '../../store/sent-copies.ts'
import { readState } from '../../store/state.ts'
import { requireTarget, targetFolder, targetValue } from '../../store/targets.ts'
import type { Transaction } from '../../store/transaction.ts'
import { standardName } from '../../sync/naming/candidates.ts'
import { sourceLicences } from './licences.ts'
import { packSkills, type Packed } from './packing.ts'

export interface PlannedExport extends Transaction {
  readonly report: ExportReport
}

export interface ExportRequest {
  /** Without any, all. */
  readonly skills: readonly string[]
  readonly folder: string
  /** The name of the Claude Code plugin that the tree is to be. */
  readonly plugin?: string
  /** Keeps the frontmatter that Hermes acts on, and that the standard does not allow. */
  readonly forHermes?: boolean
}

export interface SendRequest {
  readonly skills: readonly string[]
  readonly target: Exclude<Target, 'hermes'>
  readonly project?: string
}

export function planExport(
  home: Home,
  { skills, folder, plugin, forHermes }: ExportRequest,
): PlannedExport {
  const root = path.resolve(expandTilde(folder))
  const packed = packSkills(home, skills, forHermes ? 'hermes' : 'standard')
  const { files, unlicensed } = sourceLicences(home, packed.skills)
  const gated = packed.skills
    .filter(({ hermesKeys }) => hermesKeys.length > 0)
    .map(({ name }) => name)
  const notes = [
    gated.length > 0 &&
      (forHermes
        ? `Strict readers of the Agent Skills standard may refuse ${someOf(gated, 3)}, for the keys that are kept for Hermes.`
        : `Hermes will not act on its own keys, such as platforms and tags, in ${someOf(gated, 3)}. An export for Hermes users keeps them.`),
    files.size > 0 && "The licences of the skills' sources are in the folder licenses.",
    unlicensed.length > 0 &&
      `No licence was found for ${someOf(unlicensed)}. Ask before you publish.`,
  ].filter((note) => typeof note === 'string')
  const manifest = plugin === undefined ? undefined : pluginManifest(root, plugin)
  if (manifest) files.set(PLUGIN_MANIFEST, manifest)
  const earlier = asFields(readOptionalJson(path.join(root, EXPORT_RECEIPT)).written)
  const { report, digests, ...transaction } = planFolders(
    home,
    path.join(root, 'skills'),
    packed,
    (name) => asTextList(earlier[`skills/${name}`]),
  )

  const inTheWay = [...files]
    .filter(
      ([file, data]) =>
        ![null, sha256(data), earlier[file]].includes(hashOfFile(path.join(root, file))),
    )
    .map(([file]) => path.join(root, file))
  const written = {
    ...earlier,
    ...digests,
    ...Object.fromEntries([...files].map(([file, data]) => [file, sha256(data)])),
  }
  files.set(EXPORT_RECEIPT, jsonFile({ version: 1, written }))
  const isDownload = contains(path.join(home.root, TRANSFERS), root)
  const rest = fileTransaction(
    home,
    `Export ${count(report.skills.length, 'skill')} ${isDownload ? 'for a download' : `to ${root}`}`,
    [...files].map(([file, data]) => ({ path: path.join(root, file), data })),
  )
  return {
    report: { ...report, inTheWay: [...report.inTheWay, ...inTheWay], notes },
    ...rest,
    skills: transaction.skills,
    contents: new Map([...transaction.contents, ...rest.contents]),
  }
}

/** Undefined if the one that is there will do. */
function pluginManifest(root: string, wanted: string): Buffer | undefined {
  const old = readOptionalJson(path.join(root, PLUGIN_MANIFEST))
  const name = standardName(wanted || path.basename(root))
  if (old.name && (!wanted || old.name === name)) return undefined
  const defaults = { name, version: '1.0.0', description: 'Skills exported from Hermes Agent' }
  return jsonFile({ ...defaults, ...old, name })
}

/** The copy is the other harness's own from then on, until it is sent again. */
export function planSend(home: Home, { skills, target, project }: SendRequest): PlannedExport {
  const value = targetValue(target, project) ?? target
  requireTarget(value)
  const folder = targetFolder(value)
  const sent = sentCopies(home, folder)
  const planned = planFolders(
    home,
    folder,
    packSkills(home, skills, target === 'adk' || target === 'agents' ? 'standard' : 'claude'),
    (name) => sent.get(name) ?? [],
  )
  const { items } = readState(home)
  const managed = planned.skills.find(({ after }) => items.has(after.key))
  if (managed)
    throw new SatchelError(
      'in-the-way',
      `Satchel keeps ${managed.after.key} up to date from its own source.`,
      'Uninstall that one first.',
    )
  return planned
}

export function requireClearWay(report: ExportReport): void {
  if (report.inTheWay.length === 0) return
  throw new SatchelError(
    'in-the-way',
    describeObstacles(report),
    'Nothing was written. Choose another place, or replace it with --replace; History keeps a copy.',
  )
}

/** `earlier` gives the digests of what Satchel has written under a name. */
function planFolders(
  home: Home,
  folder: string,
  packed: Packed,
  earlier: (name: string) => readonly string[],
): PlannedExport & { digests: Fields } {
  requirePlace(home, folder)
  if (packed.skills.length + packed.leftOut.length === 0)
    throw new SatchelError(
      'not-found',
      'This Hermes has no skills to export.',
      'Import some first.',
    )
  const copies = packed.skills.map(({ name, files }) => ({
    name,
    ...folderChange(toSlashes(path.join(folder, name)), files),
  }))
  const changed = copies.filter(
    ({ change }) => receiptDigest(change.before.tree) !== receiptDigest(change.after.tree),
  )
  const replaced = changed.filter(({ change }) => !isAbsent(change.before.tree))
  const inTheWay = replaced.filter(
    ({ name, change }) => !earlier(name).includes(receiptDigest(change.before.tree)),
  )
  const placeOf = ({ change }: FolderChange): string => path.normalize(change.after.key)
  const names = packed.skills.map(({ name }) => name)
  return {
    digests: Object.fromEntries(
      copies.map(({ name, change }) => [`skills/${name}`, receiptDigest(change.after.tree)]),
    ),
    report: {
      folder: path.normalize(folder),
      skills: packed.skills.map(({ name, original, adaptations }) => ({
        name,
        original,
        adaptations,
      })),
      leftOut: packed.leftOut,
      inTheWay: inTheWay.map(placeOf),
      edited: inTheWay.filter(({ name }) => earlier(name).length > 0).map(placeOf),
      updated: replaced.filter((copy) => !inTheWay.includes(copy)).map(({ name }) => name),
      notes: [],
    },
    ...fileTransaction(home, `${SEND} ${someOf(names, 3)} to ${path.normalize(folder)}`, []),
    skills: changed.map(({ change }) => change),
    contents: new Map(changed.flatMap(({ contents }) => [...contents])),
  }
}

function requirePlace(home: Home, folder: string): void {
  const real = realLocation(folder)
  const own = [home.skills, ...readSkillSettings(home).externalFolders].find((root) =>
    contains(realLocation(root), real),
  )
  if (own)
    throw new SatchelError(
      'bad-input',
      `Hermes reads its skills from ${own}.`,
      'It would see each of them twice. Choose a folder outside it.',
    )
  const file = [real, path.dirname(real)].find((place) => statsAt(place)?.isDirectory() === false)
  if (file) throw new SatchelError('bad-input', `${file} is not a folder.`, 'Choose another place.')
}

function jsonFile(value: object): Buffer {
  return Buffer.from(`${JSON.stringify(value, null, 2)}\n`)
}
