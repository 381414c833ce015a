// Hermes' queue of skill writes, each with the version that it would replace and the one it would leave.
import type { WaitingWrite } from '../../../shared/activity.ts'
import type { Problem } from '../../../shared/problem.ts'
import { someOf } from '../../../shared/words.ts'
import { homeComputer } from '../base/computer.ts'
import { SatchelError, toProblem } from '../base/errors.ts'
import { sha256 } from '../base/hash.ts'
import { stampOf } from '../base/stamp.ts'
import type { Task } from '../base/task.ts'
import type { ContentLookup } from '../base/tree.ts'
import { editHermesConfig, withSetting } from '../config/hermes-config.ts'
import { hermesFacts } from '../hermes/facts.ts'
import type { Home } from '../hermes/home.ts'
import { findHermes } from '../hermes/installation.ts'
import { pinnedSetting } from '../hermes/overlay.ts'
import { APPROVAL, isWriteApprovalOn, readPendingWrites } from '../hermes/pending-writes.ts'
import type { PendingWrite } from '../hermes/pending-writes.ts'
import { fileTransaction } from '../store/file-changes.ts'
import type { Transaction } from '../store/transaction.ts'
import { digestFor, verdictOfChange, versionName, type Versions } from './assessment.ts'
import { notesOnUsers } from './users.ts'
import { NO_QUEUE, readTrialInput, tryWrites } from './write-trial.ts'
import type { Target, TrialInput, Tried } from './write-trial.ts'

/** One that cannot be approved has neither version. */
export interface QueuedWrite extends Versions {
  readonly row: WaitingWrite
  readonly pending: PendingWrite
  /** Missing for a skill that is yet to be made. */
  readonly target?: Target
  /** Where its skill lies, or would. */
  readonly directory?: string
}

export interface Queue {
  /** Oldest first. */
  readonly writes: readonly QueuedWrite[]
  /** Why Hermes could not be asked. */
  readonly problem: Problem | null
  readonly content: ContentLookup
}

const UNREADABLE: Problem = {
  code: 'damaged',
  message: 'Its file is not a write that Hermes can read.',
  hint: 'Reject it to take it out of the queue.',
}

/** Hermes is started again only when the queue, a skill that it names, or Hermes has changed. */
export class WriteQueue {
  readonly home: Home
  #last?: { readonly identity: string; readonly queue: Promise<Queue> }

  constructor(home: Home) {
    this.home = home
  }

  async read(task: Task = {}): Promise<Queue> {
    const contents = new Map<string, Buffer>()
    const pending = readPendingWrites(this.home)
    const input = readTrialInput(this.home, pending, (hash, data) => contents.set(hash, data))
    const identity = digestFor(
      pending.map(({ id, data }) => [id, data && sha256(data)]),
      [...input.targets],
      [input.pinned, input.guard, input.newSkills],
      [findHermes(this.home)?.files.map(stampOf), hermesFacts(this.home).version],
    )
    if (this.#last?.identity !== identity)
      this.#last = { identity, queue: tryQueue(this.home, input, contents, task) }
    const last = this.#last
    const queue = await last.queue
    // A failure may pass. An answer that there is no queue does not.
    if (queue.problem && queue.problem.code !== 'not-found' && this.#last === last)
      this.#last = undefined
    task.signal?.throwIfAborted()
    return queue.problem?.code === 'cancelled' ? this.read(task) : queue
  }
}

async function tryQueue(
  home: Home,
  input: TrialInput,
  contents: Map<string, Buffer>,
  task: Task,
): Promise<Queue> {
  let [outcomes, problem]: [ReadonlyMap<string, Tried>, Problem | null] = [new Map(), null]
  try {
    outcomes = await tryWrites(home, input, contents, task)
  } catch (error) {
    problem = toProblem(error)
  }
  const content: ContentLookup = (hash) => contents.get(hash)
  const usersOf = notesOnUsers(home)
  const latest = new Map<string | undefined, QueuedWrite>()
  const writes = input.writes.map((pending): QueuedWrite => {
    const { id, skill, action, data, askedAt } = pending
    const found = input.targets.get(skill ?? '')
    const [target, ambiguity] = found && 'code' in found ? [undefined, found] : [found, undefined]
    const [earlier, tried] = [latest.get(skill), outcomes.get(id)]
    const obstacle = skill && action ? (ambiguity ?? problem ?? refusalIn(tried)) : UNREADABLE
    const outcome = !obstacle && tried && 'tree' in tried ? tried : undefined
    const current = earlier ? earlier.after : (target?.tree ?? null)
    const [before, after] = outcome ? [current, outcome.tree] : [null, null]
    const directory = before ? (earlier ?? target)?.directory : outcome?.directory
    const row: WaitingWrite = {
      type: 'write',
      id,
      name: skill ?? id,
      action: (skill && action) ?? null,
      file: pending.target ?? null,
      digest: digestFor(id, data && sha256(data), versionName(before), versionName(after)),
      at: askedAt === undefined ? null : new Date(askedAt).toISOString(),
      isFromBackground: pending.isFromBackground,
      follows: outcome && earlier ? earlier.row.id : null,
      verdict: verdictOfChange({ before, after }, content),
      notes: [
        ...(obstacle ? [`What it asks for is in ${pending.file}.`] : []),
        ...(outcome && !after ? [...notesOnDeleting(target), ...usersOf(skill ?? '')] : []),
      ],
      obstacle,
    }
    const write = { row, pending, target, directory, before, after }
    if (outcome) latest.set(skill, write)
    return write
  })
  return { writes, problem, content }
}

function refusalIn(tried: Tried | undefined): Problem | null {
  if (!tried || !('error' in tried)) return null
  return {
    code: 'refused',
    message: `Hermes would not make this write: ${tried.error}`,
    hint: 'Reject it, and ask the agent to try again.',
  }
}

function notesOnDeleting(target: Target | undefined): string[] {
  return target && target.carried.length > 0
    ? [`Hermes deletes ${someOf(target.carried)} with it, which no undo brings back.`]
    : []
}

/** Edits `skills.write_approval` in Hermes' config. */
export async function planAskFirst(
  queue: WriteQueue,
  isOn: boolean,
  task: Task = {},
): Promise<Transaction> {
  const { home } = queue
  const pinned = pinnedSetting(APPROVAL)
  if (pinned && isWriteApprovalOn(home) !== isOn)
    throw new SatchelError(
      'refused',
      `${pinned.file} sets ${APPROVAL.join('.')}, and Hermes puts that before your own config.`,
      `Ask whoever administers ${homeComputer()}. Nothing was changed.`,
    )
  const { problem, writes } = await queue.read(task)
  if (isOn && problem?.message === NO_QUEUE.message)
    throw new SatchelError('refused', NO_QUEUE.message, NO_QUEUE.hint)
  const config = editHermesConfig(home, (fields) =>
    isWriteApprovalOn(home) === isOn ? fields : withSetting(fields, APPROVAL, isOn || undefined),
  )
  const title = isOn ? 'Have Hermes ask before it writes skills' : 'Let Hermes write skills at once'
  const notes = [
    ...(isOn && problem ? [`${problem.message} So it is not known whether it heeds this.`] : []),
    ...(!isOn && writes.length > 0 ? ['The writes that wait stay until you decide on them.'] : []),
  ]
  return { ...fileTransaction(home, title, config), notes }
}
