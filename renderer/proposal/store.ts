import { create } from 'zustand'
import type { Proposal, ShownProposal } from '../../shared/proposal.ts'
import type { Result } from '../../shared/problem.ts'
import { Latest, type CallOptions } from '../api.ts'
import { runChange } from '../app/run-change.ts'
import { announce } from '../history/announce.ts'

/** A change to files that the user asked for, and the words for it. */
export interface ProposalJob {
  readonly title: string
  /** Paragraphs on what it is for, where the files do not tell. */
  readonly about?: readonly string[]
  readonly verb: string
  readonly doneMessage: string
  readonly detail?: string
  readonly make: (options: CallOptions) => Promise<Result<ShownProposal>>
  readonly onApplied?: (proposal: Proposal) => void
}

/** Without a `result`, work is under way. */
export const useProposal = create<{
  readonly job?: ProposalJob
  readonly result?: Result<ShownProposal>
  readonly isApplying?: boolean
}>(() => ({}))
const work = new Latest()

export const RESTART_NOTE = 'A running Hermes sees it after a restart.'

export async function propose(job: ProposalJob): Promise<void> {
  const signal = work.start()
  useProposal.setState({ job, result: undefined })
  const result = await job.make({ signal })
  if (!signal.aborted) useProposal.setState({ result })
}

export function renewProposal(): void {
  const { job, result } = useProposal.getState()
  if (job && result?.ok) void propose(job)
}

export async function applyProposal(job: ProposalJob, proposal: ShownProposal): Promise<void> {
  await runChange(
    'proposal.apply',
    { id: proposal.id },
    {
      onProgress: () => useProposal.setState({ result: undefined, isApplying: true }),
      onProblem: (problem) =>
        useProposal.setState({ result: { ok: false, problem }, isApplying: false }),
      onDone(outcome) {
        closeProposal()
        announce(outcome, job.doneMessage, job.detail ?? RESTART_NOTE)
        job.onApplied?.(proposal)
      },
    },
  )
}

export function closeProposal(): void {
  work.cancel()
  useProposal.setState({}, true)
}
