import type { HermesView } from '../../hermes/view.ts'
import type { Arrival } from '../arrivals.ts'
import type { PlanningContext } from '../planner.ts'
import { adoptionNotes } from './notes.ts'
import { recogniseCopies } from './recognise.ts'

/** Gives each arrival the copy that it adopts. One whose copy cannot give way becomes a note in `spared`. */
export async function withCopies<Group>(
  offered: ReadonlyMap<Group, readonly Arrival[]>,
  context: PlanningContext,
  view: () => HermesView,
): Promise<{ selection: Map<Group, Arrival[]>; spared: Map<Group, string[]> }> {
  const copies = await recogniseCopies([...offered.values()].flat(), context, view)
  const [selection, spared] = [new Map<Group, Arrival[]>(), new Map<Group, string[]>()]
  for (const [group, arrivals] of offered) {
    const [going, notes]: [Arrival[], string[]] = [[], []]
    for (const arrival of arrivals) {
      const copy = copies.get(arrival)
      if (copy?.form === 'fixed') notes.push(...adoptionNotes(arrival.item.name, copy))
      else going.push({ ...arrival, copy })
    }
    selection.set(group, going)
    spared.set(group, notes)
  }
  return { selection, spared }
}
