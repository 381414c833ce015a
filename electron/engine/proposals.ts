import { randomUUID } from 'node:crypto'
import type { Committed } from '../../shared/plan.ts'
import type { ShownProposal } from '../../shared/proposal.ts'
import { SatchelError } from '../core/base/errors.ts'
import type { Home } from '../core/hermes/home.ts'
import { applyProposed, describeProposed, type Proposed } from '../core/store/proposal.ts'

/** Holds the change that is on screen. The page gets its description, and applies it by id. */
export class Proposals {
  readonly #home: Home
  #shown?: { id: string; proposed: Proposed }

  constructor(home: Home) {
    this.#home = home
  }

  show(proposed: Proposed): ShownProposal {
    return { id: this.hold(proposed), ...describeProposed(this.#home, proposed) }
  }

  /** For a change that is described in another way. */
  hold(proposed: Proposed): string {
    this.#shown = { id: randomUUID(), proposed }
    return this.#shown.id
  }

  apply(id: string): Promise<Committed> {
    if (this.#shown?.id !== id)
      throw new SatchelError('stale', 'This plan is out of date.', 'Make the plan again.')
    const { proposed } = this.#shown
    this.#shown = undefined
    return applyProposed(this.#home, proposed)
  }
}
