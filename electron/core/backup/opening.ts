// What the parts of a backup add to the plan of its plugins, and the gate that each of them passes.
import { isDeepStrictEqual } from 'node:util'
import type { Brought } from '../../../shared/backup.ts'
import type { Origin } from '../../../shared/review.ts'
import type { Tree } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import { findingsIn } from '../scan/tree.ts'
import { digestOf, heldAt, heldId, type Held, type Mark } from '../store/marks.ts'
import type { Change, SkillChange, State } from '../store/records.ts'
import { ContentCache } from '../sync/content-cache.ts'
import { decisionsIn, enters, heldVerdict, mayEnter, type Decisions } from '../sync/gate/gate.ts'
import type { PreparedPlan } from '../sync/plan.ts'
import type { Backup } from './format.ts'

export interface Trust {
  readonly isMine: boolean
  readonly allowCommunity?: boolean
}

/** Something that would reach Hermes, as Review would show it. */
export interface Candidate extends Pick<Brought, 'kind' | 'name' | 'notes'> {
  /** Its folder. For a server, any word that is no other's. */
  readonly key: string
  readonly tree: Tree
  readonly brought?: Held['brought']
}

export class Opening {
  readonly home: Home
  readonly state: State
  readonly backup: Backup
  readonly isMine: boolean
  readonly cache: ContentCache
  readonly brought: Brought[] = []
  /** By the folder that they fill. Each takes the place of the plan's own change there. */
  readonly skills = new Map<string, SkillChange>()
  readonly marks: Change<Mark | null>[] = []
  /** The names of the skills that come with the backup, now or once they are allowed. */
  readonly arriving = new Set<string>()
  readonly #origin: Origin
  readonly #decisions: Decisions
  readonly #group: string

  /** `label` names the file, and `group` is what Review lists its things under. */
  constructor(
    { home, state, contents }: PreparedPlan,
    backup: Backup,
    { label, group, isMine, allowCommunity }: Trust & { label: string; group: string },
  ) {
    this.home = home
    this.state = state
    this.backup = backup
    this.isMine = isMine
    this.cache = new ContentCache(home)
    this.#origin = { address: label, commit: null }
    this.#decisions = { ...decisionsIn(state.marks), allowCommunity }
    this.#group = group
    for (const [hash, data] of [...contents, ...backup.contents]) this.cache.keep(hash, data)
  }

  report(
    { kind, name }: Pick<Brought, 'kind' | 'name'>,
    action: Brought['action'],
    ...notes: string[]
  ): void {
    this.brought.push({ kind, name, action, notes })
  }

  write(change: SkillChange): void {
    this.skills.set(change.after.key, change)
    this.#keep(change.after.tree, change.after.record?.base)
  }

  /** Whether a tree may be installed, or recorded as a base, with no decision of its own. */
  admits(key: string, tree: Tree): boolean {
    return enters(this.#ask(key, tree, this.#findingsIn(tree)))
  }

  /** Whether it may enter now. If not, it is left for Review, and reported. */
  admit(candidate: Candidate, { mustWait = false } = {}): boolean {
    const { kind, name, tree, notes, brought = {} } = candidate
    const [key, findings] = [reviewKey(candidate.key), this.#findingsIn(tree)]
    const answer = this.#ask(candidate.key, tree, findings)
    if (enters(answer) && !mustWait) return true
    if (answer === 'refused') {
      this.report(candidate, 'refuse', 'You have turned this very version down.')
      return false
    }
    const held: Held = {
      type: 'held',
      id: heldId(key),
      key,
      state: 'waiting',
      offer: {
        key: candidate.key,
        entry: this.#group,
        kind: 'skill',
        name: kind === 'edit' ? `Edits to ${name}` : name,
        upstream: { stem: name, path: candidate.key },
        sourcePath: this.#origin.address,
        originHash: '',
        base: tree,
        commit: null,
      },
      digest: digestOf(tree),
      origin: this.#origin,
      findings,
      // Review has its own words for a server.
      notes: brought.server ? [] : notes,
      brought,
    }
    const before = heldAt(this.state, key) ?? null
    if (!isDeepStrictEqual(before, held)) this.marks.push({ before, after: held })
    this.#keep(tree, brought.over)
    const shown = { key, digest: held.digest, verdict: heldVerdict(this.state, held) }
    this.brought.push({ kind, name, action: 'hold', notes, held: shown })
    return false
  }

  /** What an earlier opening left in Review is settled once the same thing comes in. */
  settle(key: string): void {
    const before = heldAt(this.state, reviewKey(key))
    if (before?.state === 'waiting') this.marks.push({ before, after: null })
  }

  #ask(key: string, tree: Tree, findings: Held['findings']): ReturnType<typeof mayEnter> {
    return mayEnter(
      { digest: digestOf(tree), verdict: () => heldVerdict(this.state, { key, findings }) },
      { type: 'source', address: '', isPublished: false, isOwnEntry: this.isMine },
      { target: 'hermes', keys: [key] },
      this.#decisions,
    )
  }

  #findingsIn(tree: Tree): Held['findings'] {
    return findingsIn(tree, this.cache.content)
  }

  #keep(...trees: (Tree | null | undefined)[]): void {
    for (const { hash } of trees.flatMap((tree) => tree ?? [])) this.cache.hold(hash)
  }
}

/** Apart from what a plugin offers for the same folder. */
function reviewKey(key: string): string {
  return `${key}@backup`
}
