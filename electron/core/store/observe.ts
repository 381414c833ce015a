// Records the versions that the user and their agent write, whenever Satchel looks.
import { existsSync } from 'node:fs'
import { someOf } from '../../../shared/words.ts'
import { toProblem } from '../errors.ts'
import type { Home } from '../hermes/home.ts'
import { nameOf } from '../paths.ts'
import type { Task } from '../task.ts'
import { readDatabase, type Seen } from './database.ts'
import { journalFile } from './journal.ts'
import { readLiveSkills, type LiveSkill } from './live-skills.ts'
import type { Change, Operation, SkillState, State } from './records.ts'
import { stateOf } from './state.ts'
import { withStore, type Store } from './store.ts'
import { compareTrees, type Tree } from './tree.ts'

export interface Observation {
  readonly state: State
  readonly skills: readonly LiveSkill[]
}

export interface ObserveOptions extends Task {
  /** Look, and record nothing. */
  readonly dryRun?: boolean
}

/** Above this, changes seen at one look are taken for one event, such as an upgrade of Hermes. */
const MOST_SEPARATE_ENTRIES = 20

/** Also finishes what a crash interrupted. In a home that cannot be written, it only looks. */
export async function observe(home: Home, task: ObserveOptions = {}): Promise<Observation> {
  try {
    if (!task.dryRun && (existsSync(home.skills) || existsSync(journalFile(home))))
      return await withStore(home, (store) => record(home, store), task)
  } catch (error) {
    if (toProblem(error).code !== 'disk') throw error
  }
  return readDatabase(home, (database) => {
    const state = stateOf(home, database)
    return { state, skills: readLiveSkills(home, state, database.seen()) }
  })
}

function record(home: Home, store: Store): Observation {
  const { database, objects } = store
  const [state, seen] = [stateOf(home, database), database.seen()]
  const skills = readLiveSkills(home, state, seen, (hash, data) => objects.put(hash, data))
  const present = new Set(skills.map(({ key }) => key))

  const sighting = (key: string, name: string, tree: Tree | null): Sighting => ({
    name,
    before: { key, tree: seen.get(key)?.tree ?? null, record: null },
    after: { key, tree, record: null },
  })
  const isNews = (tree: Tree, known?: Seen): boolean =>
    !known ||
    (tree !== known.tree && compareTrees(known.tree, tree, (hash) => objects.get(hash)).length > 0)
  const changed = skills.flatMap(({ key, name, tree }) =>
    tree && isNews(tree, seen.get(key)) ? [sighting(key, name, tree)] : [],
  )
  const deleted = [...seen.values()]
    .filter(({ key }) => !present.has(key))
    .map(({ key, name }) => sighting(key, state.items.get(key)?.name ?? name ?? nameOf(key), null))

  const edited = changed.filter(({ before }) => before.tree)
  const batches = (sightings: Sighting[]): Sighting[][] =>
    sightings.length > MOST_SEPARATE_ENTRIES ? [sightings] : sightings.map((one) => [one])
  store.recordSeen([
    ...entryFor(
      'found',
      'First seen',
      changed.filter(({ before }) => !before.tree),
    ),
    ...batches(edited).flatMap((batch) => entryFor('edit', 'Edited', batch)),
    ...batches(deleted).flatMap((batch) => entryFor('edit', 'Deleted', batch)),
  ])
  database.stamp(skills.filter(({ key, tree }) => tree && tree !== seen.get(key)?.tree))
  return { state, skills }
}

interface Sighting extends Change<SkillState> {
  readonly name: string
}

function entryFor(
  observed: Operation['observed'],
  what: string,
  sightings: readonly Sighting[],
): Pick<Operation, 'title' | 'observed' | 'skills'>[] {
  if (sightings.length === 0) return []
  const title = `${what}: ${someOf(
    sightings.map(({ name }) => name),
    3,
  )}`
  return [{ title, observed, skills: sightings.map(({ before, after }) => ({ before, after })) }]
}
