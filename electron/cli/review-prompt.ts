import type { ItemPlan } from '../../shared/plan.ts'
import { bulkOf, type ReviewDetail } from '../../shared/review.ts'
import { count } from '../../shared/words.ts'
import { plain, type PlanTransaction } from '../core/actions/prepared.ts'
import { run } from '../core/actions/run.ts'
import { planAllow } from '../core/review/decisions.ts'
import { listReview, readReview } from '../core/review/review.ts'
import { readState } from '../core/store/state.ts'
import type { Context, WriteFlags } from './context.ts'
import { logOutcome } from './outcome.ts'
import { pasteable } from './pasteable.ts'
import { packCommands } from './review-pack.ts'
import { approvalCommand, describeReview } from './scan-report.ts'

/** From this many on, what a bulk allow covers is offered together first. */
const PACK = 4

/** Asks in a terminal, and otherwise prints how to approve. Returns how many are not installed. */
export async function offerReview(
  context: Context,
  { dryRun }: WriteFlags,
  waiting: readonly Pick<ItemPlan, 'name' | 'key' | 'verdict' | 'digest'>[],
): Promise<number> {
  const { home, terminal } = context
  const allowed = new Set<string>()
  let failed = 0
  if (terminal.isInteractive && !dryRun) {
    const state = readState(home)
    const items = waiting.map(({ key }) => readReview(home, key, state))
    const allow = async (chosen: readonly ReviewDetail[]): Promise<void> => {
      const failures = await install(context, () =>
        planAllow(home, chosen, { confirmsDangerous: true }),
      )
      for (const { key } of chosen) allowed.add(key)
      failed += failures
    }
    for (const entry of new Set(items.map((item) => item.entry))) {
      const bulk = bulkOf(items, entry)
      const overview = bulk.flatMap((item) => [...describeReview(item), ''])
      const question = bulk.some(({ isUpdate }) => isUpdate)
        ? `Allow all ${bulk.length} routine updates of ${entry}?`
        : `Allow all ${bulk.length} of ${entry} that have no findings?`
      if (bulk.length >= PACK && (await terminal.confirm([...overview, question])))
        await allow(bulk)
    }
    for (const item of items.filter(({ key }) => !allowed.has(key)))
      if (await agrees(context, item)) await allow([item])
  }

  const left = waiting.filter(({ key }) => !allowed.has(key))
  if (left.length === 0) return failed
  const all = listReview(home)
  const commands = left.flatMap((item) => [
    `  ${item.verdict}: ${pasteable`satchel review ${item.key}`}`,
    `    ${approvalCommand(item, all)}`,
  ])
  const keys = new Set(left.map(({ key }) => key))
  const entries = new Set(all.filter(({ key }) => keys.has(key)).map(({ entry }) => entry))
  const bound = new Set(all.filter(({ needsApproval }) => needsApproval).map(({ key }) => key))
  const blanket = left.some(({ key, verdict }) => verdict !== 'dangerous' && !bound.has(key))
    ? [
        'Or run again with --allow-community, which lets in all that is not dangerous, revoked or requested by the agent.',
      ]
    : []
  terminal.log('ERROR', [
    `${count(left.length, 'item')} ${dryRun ? 'would wait' : 'must wait'} for your approval.`,
    ...(dryRun
      ? []
      : [...commands, ...packCommands(all.filter(({ entry }) => entries.has(entry)))]),
    ...blanket,
  ])
  return left.length + failed
}

async function agrees({ terminal }: Context, item: ReviewDetail): Promise<boolean> {
  const summary = ['', ...describeReview(item)]
  if (item.verdict !== 'dangerous') return terminal.confirm([...summary, 'Allow this version?'])
  const code = item.digest.slice(0, 8)
  const question = `This is dangerous. To allow it all the same, type ${code}`
  return (await terminal.ask([...summary, question])) === code
}

/** Returns how many failed. */
async function install({ home, terminal, task }: Context, plan: PlanTransaction): Promise<number> {
  const { view: transaction, outcome } = await run(home, plain(plan), task)
  if (!logOutcome(terminal, outcome)) terminal.log('INFO', `Done: ${transaction.title}`)
  for (const note of transaction.notes ?? []) terminal.log('INFO', note)
  return outcome.missed.length
}
