// Carries out an operation that has begun, and works out what came of it. No failed step throws:
// it is taken back, with all that depends on it, so the journal can always say what is on disk.
import path from 'node:path'
import type { Missed } from '../../../shared/plan.ts'
import { attempt, toProblem } from '../base/errors.ts'
import { isPresent, move } from '../base/folders.ts'
import { twice } from '../base/patience.ts'
import { directoryOf } from './place.ts'
import type { Change, FileChange, Operation, Stranded } from './records.ts'
import { swapsFolder } from './staging.ts'
import { Swap, type SwapContext } from './swap.ts'
import { writeTracked } from './tracked-file.ts'

/** The steps that are not in effect, by their positions in the operation. */
export interface Execution {
  readonly skills: ReadonlySet<number>
  readonly files: ReadonlySet<number>
  readonly moves: ReadonlySet<number>
  /** It failed as a whole. A step is still in effect only if it could not be taken back. */
  readonly isAbandoned: boolean
  /** A change to a file, or a move, is in effect. */
  readonly hasWritten: boolean
  readonly failures: readonly Missed[]
  readonly stranded: readonly Stranded[]
  /** All swaps, and those that stand. */
  readonly swaps: readonly Swap[]
  readonly swapped: readonly Swap[]
}

/** A change to a file or a move, which can be run in either direction, any number of times. */
interface Step {
  readonly place: string
  readonly run: () => void
  readonly takeBack: () => void
}

export function swapsOf(context: SwapContext, { skills }: Operation): Swap[] {
  // Removals first, since they may free a folder that an arrival needs.
  return [...skills.entries()]
    .filter(([, change]) => swapsFolder(change))
    .toSorted(([, a], [, b]) => Number(a.after.tree !== null) - Number(b.after.tree !== null))
    .map(([position, change]) => new Swap(context, position, change))
}

export function execute(context: SwapContext, operation: Operation, swaps: Swap[]): Execution {
  const files = operation.files.map((change) => fileStep(context, change))
  const moves = operation.moves.map((change) => moveStep(context, change))
  const failures: Missed[] = []
  const stranded: Stranded[] = []
  const standing = new Set<Swap>()
  const taken = new Set<Step>()

  const succeeds = (key: string, work: () => void, place = key): boolean => {
    try {
      work()
      return true
    } catch (error) {
      failures.push({ key, problem: toProblem(error, place) })
      return false
    }
  }
  const finishes = (swap: Swap, kind: Stranded['kind'], work: () => void): void => {
    try {
      twice(work)
    } catch (error) {
      const { position, change } = swap
      stranded.push({ key: change.before.key, kind, position, change, problem: toProblem(error) })
    }
  }
  const carryOver = (swap: Swap): void => finishes(swap, 'carried', () => swap.carryOver())
  const putBack = (swap: Swap): void => finishes(swap, 'skill', () => swap.putBack())
  const runSwap = (swap: Swap): boolean => {
    const { key } = swap.change.before
    const isDone = succeeds(key, () => swap.run(), directoryOf(context.home, key))
    if (isDone) standing.add(swap)
    else putBack(swap)
    if (isDone && operation.isDivisible) carryOver(swap)
    return isDone || operation.isDivisible === true
  }

  // Files come first. So where a swap has begun, they were written, whatever they hold by now.
  const areFilesDone = operation.staging && swaps.some((swap) => attempt(() => swap.hasBegun))
  const isComplete =
    [...files, ...moves].every((step) => {
      taken.add(step)
      return areFilesDone || succeeds(step.place, step.run)
    }) && swaps.every(runSwap)

  if (!isComplete) {
    const failed = new Set(failures.map(({ key }) => key))
    for (const swap of swaps.toReversed()) {
      if (failed.has(swap.change.before.key) || !attempt(() => swap.hasBegun)) continue
      standing.add(swap)
      if (!attempt(() => twice(() => swap.takeOut()))) continue
      standing.delete(swap)
      putBack(swap)
    }
    for (const step of [...taken].toReversed()) {
      try {
        twice(step.takeBack)
        taken.delete(step)
      } catch {
        if (failed.has(step.place)) taken.delete(step)
      }
    }
  }
  if (!isComplete || !operation.isDivisible) for (const swap of standing) carryOver(swap)

  const notTaken = (steps: readonly Step[]): Set<number> =>
    new Set(steps.flatMap((step, position) => (taken.has(step) ? [] : [position])))
  const swapAt = new Map(swaps.map((swap) => [swap.position, swap]))
  const isInEffect = (swap: Swap | undefined): boolean => (swap ? standing.has(swap) : isComplete)
  return {
    skills: new Set(operation.skills.keys().filter((at) => !isInEffect(swapAt.get(at)))),
    files: notTaken(files),
    moves: notTaken(moves),
    isAbandoned: !isComplete,
    hasWritten: taken.size > 0,
    failures,
    stranded,
    swaps,
    swapped: [...standing],
  }
}

function fileStep({ home, objects, patience }: SwapContext, change: FileChange): Step {
  const write = (one: FileChange): void =>
    writeTracked(home, one, (hash) => objects.require(hash), patience)
  return {
    place: change.path,
    run: () => write(change),
    takeBack: () => write({ ...change, before: change.after, after: change.before }),
  }
}

function moveStep({ home, patience }: SwapContext, { before, after }: Change<string>): Step {
  const [source, target] = [path.join(home.root, before), path.join(home.root, after)]
  const moveFolder = (from: string, to: string): void => {
    if (isPresent(from) || !isPresent(to)) move(from, to, path.dirname(to), patience)
  }
  return {
    place: source,
    run: () => moveFolder(source, target),
    takeBack: () => moveFolder(target, source),
  }
}
