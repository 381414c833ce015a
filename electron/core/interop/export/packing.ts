// Turns skills of the Library into folders that other harnesses can read.
import type { ExportedSkill, ExportReport } from '../../../../shared/export.ts'
import type { LibrarySkill } from '../../../../shared/library.ts'
import { someOf } from '../../../../shared/words.ts'
import { homeComputer } from '../../base/computer.ts'
import { SatchelError, toProblem } from '../../base/errors.ts'
import { decodeText, isText } from '../../base/text/encoding.ts'
import { parseMarkdown } from '../../base/text/frontmatter.ts'
import type { Home } from '../../hermes/home.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import { pickSkills } from '../../hermes/skill-lookup.ts'
import { filesToCopy, installedIn, splitByNesting } from '../../library/copy.ts'
import { Library } from '../../library/library.ts'
import type { FolderFile } from '../../store/folder-changes.ts'
import { standardName } from '../../sync/naming/candidates.ts'
import { HERMES_SKILL_DIR } from '../../sync/translate/folder-spelling.ts'
import { forHermes, hermesKeysOf } from './for-hermes.ts'
import { toStandard, type StandardSkill } from './standard.ts'

/** Claude Code acts on these, and would not under `metadata`. */
const CLAUDE_KEYS = [
  'argument-hint',
  'disable-model-invocation',
  'user-invocable',
  'model',
  'context',
  'agent',
  'when_to_use',
  'arguments',
  'effort',
  'hooks',
  'paths',
  'shell',
]

/** Who reads the frontmatter. */
export type Audience = 'standard' | 'claude' | 'hermes'

export interface PackedSkill extends ExportedSkill, Pick<StandardSkill, 'fields' | 'metadata'> {
  /** Those of its keys that only Hermes acts on. */
  readonly hermesKeys: readonly string[]
  readonly skill: LibrarySkill
  readonly body: string
  readonly files: readonly FolderFile[]
}

export interface Packed extends Pick<ExportReport, 'leftOut'> {
  readonly skills: readonly PackedSkill[]
}

/** Without names, all. A skill inside another travels with that one. */
export function packSkills(
  home: Home,
  names: readonly string[],
  audience: Audience = 'standard',
): Packed {
  const all = new Library(home).list()
  const { outer, inner } = splitByNesting(all)
  const chosen = names.length > 0 ? pickSkills(home, all, names) : outer

  const [skills, leftOut]: [PackedSkill[], Packed['leftOut'][number][]] = [[], []]
  const [given, installedAt] = [standardNames([outer, inner]), installedIn(home)]
  for (const skill of chosen) {
    try {
      const copy = filesToCopy(skill.directory, installedAt(skill.directory))
      skills.push(pack(home, skill, copy, given.get(skill) ?? skill.name, audience))
    } catch (error) {
      leftOut.push({ name: skill.name, problem: toProblem(error) })
    }
  }
  return { skills, leftOut }
}

/**
 * Given out over the whole library, so that a skill gets the same folder whichever others go along.
 * An earlier group has the first pick.
 */
function standardNames(groups: readonly (readonly LibrarySkill[])[]): Map<LibrarySkill, string> {
  const taken = new Set<string>()
  const fitsAlready = ({ name }: LibrarySkill): number => Number(standardName(name) === name)
  return new Map(
    groups
      .flatMap((group) => group.toSorted((a, b) => fitsAlready(b) - fitsAlready(a)))
      .map((skill) => {
        let name = standardName(skill.name)
        for (let number = 2; taken.has(name); number += 1)
          name = standardName(`${skill.name}-${number}`)
        taken.add(name)
        return [skill, name]
      }),
  )
}

function pack(
  home: Home,
  skill: LibrarySkill,
  { files, notes }: ReturnType<typeof filesToCopy>,
  name: string,
  audience: Audience,
): PackedSkill {
  const isForClaude = audience === 'claude'
  const main = files.find((file) => file.path === SKILL_FILE)
  if (!main || !isText(main.data))
    throw new SatchelError('bad-item', `Its ${SKILL_FILE} is not UTF-8 text.`, 'Save it as UTF-8.')
  const original = decodeText(main.data)
  if (audience !== 'hermes' && original.includes(HERMES_SKILL_DIR))
    notes.push(
      isForClaude
        ? "Hermes' placeholder for its folder is now Claude Code's."
        : `It names its folder as ${HERMES_SKILL_DIR}, which only Hermes fills in.`,
    )
  if (/(?:\]\(|SKILL_DIR\}"?\/)\.\.\//.test(original))
    notes.push('It links to files outside its folder, which may lie elsewhere now.')
  const sensitive = files
    .map((file) => file.path)
    .filter((file) => /(?:token|secret|credential)s?\.(?:json|ya?ml|txt)$/i.test(file))
  if (sensitive.length > 0) notes.push(`Make sure that no secret is in ${someOf(sensitive, 3)}.`)
  const local = files.filter(({ data }) => data.includes(home.root)).map((file) => file.path)
  if (local.length > 0) notes.push(`A path of ${homeComputer()} stands in ${someOf(local, 3)}.`)

  const document = parseMarkdown(
    isForClaude ? original.replaceAll(HERMES_SKILL_DIR, () => '${CLAUDE_SKILL_DIR}') : original,
  )
  const standard = toStandard(
    document,
    { name, description: skill.description },
    isForClaude ? CLAUDE_KEYS : [],
  )
  const { text, adaptations } =
    audience === 'hermes' ? forHermes(document, standard.fields) : standard
  return {
    ...standard,
    hermesKeys: hermesKeysOf(document.fields),
    skill,
    name,
    original: skill.name,
    adaptations: [...adaptations, ...notes],
    body: document.body,
    files: files.map((file) => (file === main ? { ...file, data: Buffer.from(text) } : file)),
  }
}

/** What `export` prints without a folder. Its outer shape is that of `adk skills export`. */
export function packedAsJson({ skills, leftOut }: Packed): object {
  return {
    version: '1.0',
    agent: 'hermes',
    exported_at: new Date().toISOString(),
    skills: skills.map(({ fields, metadata, original, adaptations, body, files }) => ({
      ...fields,
      metadata,
      original,
      adaptations,
      body,
      files: files.map(({ path: file, data, isExecutable }) => {
        const encoding = Buffer.from(data.toString()).equals(data) ? 'utf8' : 'base64'
        return { path: file, executable: isExecutable, encoding, content: data.toString(encoding) }
      }),
    })),
    leftOut,
  }
}
