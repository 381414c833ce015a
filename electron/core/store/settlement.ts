// What the journal records of an operation, and what its caller is told. Both come from one execution.
import path from 'node:path'
import type { Committed, Missed } from '../../../shared/plan.ts'
import type { Problem } from '../../../shared/problem.ts'
import { someOf } from '../../../shared/words.ts'
import { carriedKind } from '../base/carried.ts'
import { attempt } from '../base/errors.ts'
import { toSlashes } from '../base/paths.ts'
import type { Home } from '../hermes/home.ts'
import { setAsideRoot } from './carry-over.ts'
import type { Execution } from './execution.ts'
import type { CommitRecord } from './journal.ts'
import type { Mark } from './marks.ts'
import type { Change, Changes, Operation, SetAside, SkillChange, Stranded } from './records.ts'

const TAKEN_BACK: Problem = {
  code: 'cancelled',
  message: 'It was left as it was, since another step failed.',
  hint: 'Try again once that is mended.',
}

/** The positions of the decisions and entries that fall with the skills which were left as they were. */
export function fallingWith(
  { skills, marks, entries, files }: Changes,
  missed: ReadonlySet<number>,
  isAbandoned = false,
): Record<'marks' | 'entries', number[]> {
  if (missed.size === 0 && !isAbandoned) return { marks: [], entries: [] }
  const { left = [], done = [] } = Object.groupBy(skills, (_, at) =>
    missed.has(at) ? 'left' : 'done',
  )
  const [leftKeys, doneKeys] = [keysOf(left), keysOf(done)]
  const [leftEntries, doneEntries] = [entriesOf(left), entriesOf(done)]
  const markFalls = (change: Change<Mark | null>): boolean => {
    const key = skillOf(change.after) ?? skillOf(change.before) ?? ''
    return isAbandoned ? !doneKeys.has(key) : leftKeys.has(key)
  }
  const entryFalls = ({ before, after }: Changes['entries'][number]): boolean => {
    const name = (before ?? after)?.name ?? ''
    if (isAbandoned) return !after || !doneEntries.has(name)
    // It is not at the new commit yet. A record that goes with an edit of the config stays with that.
    return before !== null && leftEntries.has(name) && files.every((f) => f.before === f.after)
  }
  return { marks: positionsOf(marks, markFalls), entries: positionsOf(entries, entryFalls) }
}

export function commitRecord(home: Home, operation: Operation, done: Execution): CommitRecord {
  const { skills, files, moves, isAbandoned, failures, stranded } = done
  const setAside = done.swaps.flatMap((swap): SetAside[] => {
    const names = attempt(() => swap.listSetAside()) ?? []
    const folder = toSlashes(path.relative(setAsideRoot(home), swap.setAside))
    return names.length > 0 ? [{ key: swap.change.before.key, folder, names }] : []
  })
  return {
    type: 'commit',
    id: operation.id,
    missed: [...skills],
    ...(failures.length > 0 && {
      failures,
      dropped: {
        files: [...files],
        moves: [...moves],
        ...fallingWith(operation, skills, isAbandoned),
      },
    }),
    ...(setAside.length > 0 && { setAside }),
    ...(stranded.length > 0 && { stranded }),
  }
}

export function describeSetAside(home: Home, { key, folder, names }: SetAside): string[] {
  const worthTelling = names.filter((name) => carriedKind(name) !== 'litter')
  const place = path.join(setAsideRoot(home), folder)
  return worthTelling.length > 0
    ? [`Set aside ${someOf(worthTelling)} of ${key}, in ${place}.`]
    : []
}

/** `folder` is where it lies meanwhile. */
export function describeStranded({ key, kind, problem }: Stranded, folder: string): Problem {
  const what =
    kind === 'skill'
      ? `${key} could not be put back, so Hermes lacks it`
      : `Files that ${key} carries could not be moved on`
  return {
    code: problem.code,
    message: `${what}. ${problem.message}`,
    hint: `Nothing is lost: see ${folder}. Satchel tries again at each run. ${problem.hint}`,
  }
}

export function reportOf(
  home: Home,
  record: CommitRecord,
  done: Execution,
): Omit<Committed, 'operation'> {
  const stranded = done.stranded.map((one): Missed => {
    const folder = done.swaps.find(({ position }) => position === one.position)?.old ?? ''
    return {
      key: one.key,
      problem: describeStranded(one, folder),
      ...(one.kind === 'carried' && { wasChanged: true }),
    }
  })
  const isUntouched = stranded.length + done.swapped.length === 0 && done.isAbandoned
  const failures = done.failures
    .filter(({ key }) => !stranded.some((one) => one.key === key))
    .map(({ key, problem }) => {
      const result =
        isUntouched && !done.hasWritten ? 'Nothing was changed.' : 'It was left as it was.'
      return {
        key,
        problem:
          problem.code === 'disk' ? { ...problem, hint: `${result} ${problem.hint}` } : problem,
      }
    })
  const told = new Set([...stranded, ...failures].map(({ key }) => key))
  const standing = new Set(done.swapped)
  const takenBack = done.swaps
    .filter((swap) => !standing.has(swap) && !told.has(swap.change.before.key))
    .map(({ change }): Missed => ({ key: change.before.key, problem: TAKEN_BACK }))
  const notices = (record.setAside ?? []).flatMap((one) => describeSetAside(home, one))
  return {
    missed: [...stranded, ...failures, ...takenBack],
    ...(notices.length > 0 && { notices }),
  }
}

function skillOf(mark: Mark | null): string | undefined {
  return mark?.type === 'dismissal' ? undefined : mark?.key
}

function keysOf(changes: readonly SkillChange[]): Set<string> {
  return new Set(changes.flatMap(({ before, after }) => [before.key, after.key]))
}

export function entriesOf(changes: readonly SkillChange[]): Set<string | undefined> {
  return new Set(changes.map(({ before, after }) => (after.record ?? before.record)?.entry))
}

function positionsOf<T>(values: readonly T[], test: (value: T) => boolean): number[] {
  return values.flatMap((value, position) => (test(value) ? [position] : []))
}
