// The skills that no source can give again: the user's own, and their edits.
import { hasCarriedPart } from '../base/carried.ts'
import { toProblem } from '../base/errors.ts'
import { fileIn, filesOf, hasContent, isSameTree, type Tree } from '../base/tree.ts'
import { hashIn } from '../hermes/bundled-manifest.ts'
import type { Home } from '../hermes/home.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { filesToCopy } from '../library/copy.ts'
import { filesIn } from '../store/bundled/bases.ts'
import { surveyHome, type BundledCopy } from '../store/bundled/survey.ts'
import type { LiveSkill } from '../store/live-skills.ts'
import { heldAt } from '../store/marks.ts'
import type { Observation } from '../store/observe.ts'
import { directoryOf, isOutsideHome } from '../store/place.ts'
import type { ItemRecord } from '../store/records.ts'
import { ContentCache } from '../sync/content-cache.ts'
import { BUNDLED_NAME_PATTERN, isSkillKey, type Manifest } from './format.ts'
import type { Packer } from './packer.ts'

type Skills = Pick<Manifest, 'skills' | 'edits' | 'bundled' | 'deletedBundled'>

/** An import goes as the user's own unless the lock can give it again: with a base, from one of `entries`. */
export function collectSkills(
  home: Home,
  { state, skills: live }: Observation,
  entries: ReadonlySet<string>,
  packer: Packer,
): Skills {
  const [cache, survey] = [new ContentCache(home), surveyHome(home, { state, skills: live })]
  const found: Omit<Skills, 'deletedBundled'> = { skills: [], edits: [], bundled: [] }

  function filesAt(key: string): Tree {
    const { files, notes } = filesToCopy(directoryOf(home, key), state.items.get(key))
    for (const note of notes) packer.leaveOut(`Part of ${key}`, note)
    return packer.tree(key, files)
  }

  /** Without what was left out of `files`, which would otherwise look deleted. */
  function baseOf({ key, tree = [] }: LiveSkill, base: Tree | null, files: Tree): Tree | null {
    const kept = filesOf(base ?? [])
      .filter((file) => hasContent(file) && !hasCarriedPart(file.path))
      .filter(({ path }) => fileIn(files, path) ?? !fileIn(tree, path))
    const read = base && filesIn(kept, (hash) => cache.content(hash) ?? survey.content(hash))
    return read ? packer.tree(key, read) : null
  }

  function addImport(skill: LiveSkill, record: ItemRecord): void {
    const { entry, kind, name, upstream, commit, base, pending } = record
    if (!pending && isSameTree(base, skill.tree)) return
    const tree = cache.readLive(skill.key, record) ?? []
    if (!pending && base && cache.edits(base, tree).length === 0) return
    const [files, { path }] = [filesAt(skill.key), upstream]
    const isInConflict = pending?.upstream.path === path && !heldAt(state, skill.key)
    const edit = { entry, kind, path, name, isInConflict, commit, files }
    found.edits.push({ ...edit, base: baseOf(skill, base, files) })
  }

  function addBundled(skill: LiveSkill, { key, mark, base }: BundledCopy): void {
    const isHandsOff = mark.listed !== undefined && mark.listed !== hashIn(mark.listed)
    if (!isHandsOff && base && isSameTree(base.tree, skill.tree)) return
    const files = filesAt(key)
    const shipped = base && baseOf(skill, base.tree, files)
    const version = base && shipped ? { key: base.key, files: shipped } : null
    found.bundled.push({ name: mark.name, key, base: version, isHandsOff, files })
  }

  for (const skill of live.filter(({ key }) => !isOutsideHome(key))) {
    const { key } = skill
    const [record, copy] = [state.items.get(key), survey.copies.get(key)]
    try {
      if (!isSkillKey(key)) packer.leaveOut(key, 'Its folder is hidden, or its name not portable.')
      else if (record?.base && !record.orphaned && entries.has(record.entry))
        addImport(skill, record)
      else if (copy) addBundled(skill, copy)
      else {
        const files = filesAt(key)
        if (fileIn(files, SKILL_FILE)) found.skills.push({ key, files })
      }
    } catch (error) {
      packer.leaveOut(key, toProblem(error).message)
    } finally {
      cache.retain()
    }
  }
  const copied = new Set(survey.copies.values().map(({ mark }) => mark.name))
  const deletedBundled = [...survey.manifest.keys()].filter(
    (name) => !copied.has(name) && BUNDLED_NAME_PATTERN.test(name),
  )
  return { ...found, deletedBundled }
}
