import path from 'node:path'
import type { VersionSide } from '../../../shared/history.ts'
import { isPresent } from '../base/folders.ts'
import type { Home } from '../hermes/home.ts'
import { setAsideRoot } from '../store/carry-over.ts'
import { readDatabase, type OperationSkill } from '../store/database.ts'
import { Objects } from '../store/objects.ts'
import type { Operation, SkillChange } from '../store/records.ts'
import { skillFolder } from '../store/staging.ts'
import { withLostCarried } from './stored-carried.ts'

/** Gives a skill that an undo or a restore brings back the files that it carried. */
export class CarriedFiles {
  readonly #home: Home
  readonly #operation: Operation
  /** The last operation on each folder. */
  readonly #latest: ReadonlyMap<string, number>
  readonly #operations = new Map<number, Operation | undefined>()

  /** `operation` is the entry that is gone back to, as it is recorded. */
  constructor(home: Home, operation: Operation, touches: readonly OperationSkill[]) {
    this.#home = home
    this.#operation = operation
    this.#latest = new Map(touches.map((touch) => [touch.after, touch.operation]))
    this.#operations.set(operation.id, operation)
  }

  /** `change` goes back to one side of the entry's skill at `position`. */
  bringBack(change: SkillChange, position: number, side: VersionSide): SkillChange {
    const { before, after } = change
    const then = this.#operation.skills[position]?.[side]
    if (!after.tree || !then?.tree) return change
    const live = skillFolder(this.#home, before.key)
    const tree = withLostCarried(after.tree, then.tree, live, new Objects(this.#home))
    const reclaims =
      (side === 'before' ? this.#setAside(this.#operation.id, then.key) : undefined) ??
      (before.tree ? undefined : this.#setAside(this.#latest.get(before.key), before.key))
    return { before, after: { ...after, tree }, ...(reclaims && { reclaims }) }
  }

  #setAside(id: number | undefined, key: string): string | undefined {
    if (id === undefined) return undefined
    if (!this.#operations.has(id))
      this.#operations.set(
        id,
        readDatabase(this.#home, (database) => database.operation(id)),
      )
    return setAsideBy(this.#home, this.#operations.get(id), key)
  }
}

/** What the last operation on a folder set aside, if that is still there. */
export function lastSetAside(home: Home, key: string): string | undefined {
  return readDatabase(home, (database) => {
    const id = database.touches().findLast(({ after }) => after === key)?.operation
    return setAsideBy(home, database.operation(id ?? 0), key)
  })
}

function setAsideBy(home: Home, operation: Operation | undefined, key: string): string | undefined {
  const folder = operation?.setAside?.find((one) => one.key === key)?.folder
  return folder && isPresent(path.join(setAsideRoot(home), folder)) ? folder : undefined
}
