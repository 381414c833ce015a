// The skills of `npx skills` and Codex, as one entry for each source. The sync adopts what Hermes has of them.
import path from 'node:path'
import type { Entry, Source } from '../../../shared/sources.ts'
import { someOf } from '../../../shared/words.ts'
import { expandTilde, realLocation, toSlashes } from '../base/paths.ts'
import { isSameSource } from '../requests/imports.ts'
import { claudeFolder, otherToolSkills, type OtherToolSkill } from '../sources/other-tools.ts'
import { PersonalFolder } from '../sources/personal.ts'
import { repositoryName } from '../sources/reference.ts'
import { heldItems } from '../store/marks.ts'
import { addressLabel, withTilde, type Finding, type Found, type Looking } from './finding.ts'

interface Wanted extends OtherToolSkill {
  readonly source: Source
  /** For the entry's `include`. */
  readonly pattern: string
}

export function findSkills(looking: Looking): Finding[] {
  const { home, state } = looking
  const all = otherToolSkills(home).filter(({ folder }) => !state.items.has(toSlashes(folder)))
  if (all.length === 0) return []
  const personal = new PersonalFolder(home).fileSystem
  const names = new Set(all.filter(({ origin }) => origin).map(({ name }) => name))
  // People keep one skill in the folder of each agent, as links or as copies.
  const { skills = [], copies = [] } = Object.groupBy(all, ({ name, folder, origin }) => {
    const stem = path.basename(folder)
    if (personal.isFolder(`skills/${stem}`))
      return realLocation(path.join(claudeFolder(), stem)) === folder ? 'personal' : 'copies'
    return origin || (!names.has(name) && names.add(name)) ? 'skills' : 'copies'
  })
  const bySource = Map.groupBy(skills.map(wantedOf), ({ source }) => labelOf(source))
  return [
    ...[...bySource].map(([label, own]) => findSource(label, own, looking)),
    ...copies.map(({ name, folder }) => ({
      what: 'The skill',
      name,
      why: `${withTilde(path.dirname(folder))} repeats what another agent's folder has, and each name comes once.`,
    })),
  ]
}

/** One without a recorded source comes from the folder that it lies in. */
function wantedOf(skill: OtherToolSkill): Wanted {
  const { name, folder, origin } = skill
  if (origin?.source)
    return { ...skill, source: origin.source, pattern: origin.path ? `./${origin.path}` : name }
  const parent = path.dirname(folder)
  return path.basename(parent) === 'skills'
    ? { ...skill, source: { path: withTilde(parent) }, pattern: `./${path.basename(folder)}` }
    : { ...skill, source: { path: withTilde(folder) }, pattern: name }
}

function labelOf(source: Source): string {
  return [addressLabel(source), source.branch].filter(Boolean).join('#')
}

function findSource(label: string, skills: readonly Wanted[], { known, state }: Looking): Found {
  const source = skills[0]?.source ?? {}
  const placeOf = (one: Source): Source => ({
    ...one,
    path: one.path && path.resolve(expandTilde(one.path)),
    plugin: undefined,
    subdir: undefined,
  })
  const entries = known.filter(
    (entry) => !entry.target && isSameSource({ ...placeOf(entry), name: '' }, placeOf(source)),
  )
  const had = [...state.items.values(), ...heldItems(state).map(({ offer }) => offer)]
    .filter(({ entry }) => entries.some(({ name }) => name === entry))
    .map(({ upstream }) => upstream.name)
  const missing = skills.filter(
    ({ name, pattern, origin, inHermes }) =>
      // An import leaves alone what Hermes reads from another tool's folder.
      inHermes !== 'external' &&
      !had.includes(name) &&
      !entries.some(({ include }) => include?.includes(pattern)) &&
      (origin?.source || !inHermes || inHermes === 'namesake'),
  )
  const namesOf = (some: readonly Wanted[]): string =>
    someOf(
      some.map(({ name }) => name),
      3,
    )
  const shown = { id: `skill:${label}`, kind: 'skill', detail: label } as const
  if (missing.length === 0) return { belonging: { ...shown, name: namesOf(skills), state: 'here' } }

  // Where others come along, a name that Hermes has for another folder is not brought a second time.
  const { namesakes = [], others = [] } = Object.groupBy(missing, ({ inHermes }) =>
    inHermes === 'namesake' ? 'namesakes' : 'others',
  )
  const coming = others.length > 0 ? others : namesakes
  const existing = entries.find(({ plugin, subdir }) => !plugin && !subdir)
  const before = existing ? (existing.include ?? ['*']) : []
  const entry: Entry = {
    ...(existing ?? { name: entryName(source, label), ...source, trust: 'review' }),
    include: [...before, ...coming.map(({ pattern }) => pattern)],
  }
  const notes = [
    others.some(({ inHermes }) => inHermes) &&
      'What Hermes has of it is taken over, with your edits.',
    others.some(({ inHermes, origin }) => !inHermes && origin?.source) &&
      'Installed by npx skills, and fetched anew from its source.',
    namesakes.length > 0 &&
      `Hermes has ${namesOf(namesakes)} from elsewhere${others.length > 0 ? ', so that is left out' : ' already'}.`,
  ]
  return {
    belonging: {
      ...shown,
      name: namesOf(coming),
      note: notes.filter(Boolean).join(' ') || undefined,
      state: others.length > 0 ? 'suggested' : 'optional',
    },
    entry,
    isKnown: existing !== undefined,
  }
}

/** `~/.codex/skills` is better known as codex, and `owner/skills` by its owner. */
function entryName({ git }: Source, label: string): string {
  const name = repositoryName(git ?? label)
  return /^skills?(\.md)?$/i.test(name) ? `${path.basename(path.dirname(label))}-skills` : name
}
