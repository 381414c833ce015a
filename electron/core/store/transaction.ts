import type { NameChanges } from '../../../shared/names.ts'
import type { Committed, Missed } from '../../../shared/plan.ts'
import type { Changes, Operation } from './records.ts'

/** All that one change does to a home. The store makes an operation of it. */
export interface Transaction
  extends
    Changes,
    NameChanges,
    Pick<Operation, 'title' | 'undoes' | 'isRevocation' | 'isFrozen' | 'isDivisible'> {
  /** The revision that it was planned at. */
  readonly revision: number
  /** Contents that the store may not have yet, by hash. */
  readonly contents: ReadonlyMap<string, Buffer>
  /** Contents that the store should have, and has lost. */
  readonly repairs?: ReadonlyMap<string, Buffer>
  /** Entries whose time of last sync becomes now. */
  readonly synced?: readonly string[]
  /** What was asked for and could not be planned. It is reported with the rest. */
  readonly missed?: readonly Missed[]
  /** Variables for Hermes' `.env`, which History does not record. Null removes one. */
  readonly secrets?: Readonly<Record<string, string | null>>
  /** What the user should know of it, a sentence each. */
  readonly notes?: readonly string[]
  /** Tidying up, outside History. */
  readonly afterwards?: (committed: Committed) => void | Promise<void>
}
