import type { ReviewOutcome, EngineChannel, Handlers } from '../../shared/ipc.ts'
import { allowExtension } from '../core/actions/extensions.ts'
import { plain, type PlanTransaction } from '../core/actions/prepared.ts'
import { run } from '../core/actions/run.ts'
import type { Task } from '../core/base/task.ts'
import { planRejectExtensions, planRevokeExtension } from '../core/extensions/decisions.ts'
import { listAllReview, readExtensionReview } from '../core/extensions/review.ts'
import type { Home } from '../core/hermes/home.ts'
import type { Library } from '../core/library/library.ts'
import {
  planAllow,
  planDismissal,
  planDistrust,
  planReject,
  planRevoke,
  planTrust,
} from '../core/review/decisions.ts'
import { readPackHistory } from '../core/review/pack-history.ts'
import { planBulkAllow, reachOf, readPack } from '../core/review/pack.ts'
import { readReview } from '../core/review/review.ts'
import { scanFolder } from '../core/scan/folder.ts'
import { offerAt } from '../core/store/extensions.ts'
import { readExtensionRecords } from '../core/store/state.ts'
import { readTrusted } from '../core/sync/gate/policy.ts'

export function reviewHandlers(
  home: Home,
  library: Library,
): Handlers<EngineChannel & `${'review' | 'trust'}.${string}`, Task> {
  const decide = async (plan: PlanTransaction): Promise<ReviewOutcome> => {
    const { view, outcome } = await run(home, plain(plan))
    return { ...outcome, notes: view.notes ?? [] }
  }
  const isOffered = (key: string): boolean => offerAt(readExtensionRecords(home), key) !== undefined
  return {
    'review.list': () => listAllReview(home),
    'review.item': ({ key }) =>
      isOffered(key) ? readExtensionReview(home, key) : readReview(home, key),
    'review.pack': ({ entry }) => readPack(home, entry),
    'review.packHistory': ({ entry, download }, task) =>
      readPackHistory(home, entry, { ...task, download }),
    'review.reach': ({ keys }, task) => reachOf(home, keys, task),
    'review.scan': ({ directory }) => scanFolder(library.require(directory)),
    'review.allow'({ approvals, confirmsDangerous }, task) {
      const [first, ...others] = approvals
      // Hooks and servers are allowed one at a time. Among several, one counts as not found.
      if (others.length > 0) return decide(() => planBulkAllow(home, approvals))
      return first && isOffered(first.key)
        ? allowExtension(home, first, { ...task, confirmsDangerous })
        : decide(() => planAllow(home, approvals, { confirmsDangerous }))
    },
    'review.reject': ({ approvals }) =>
      decide(() =>
        (approvals.every(({ key }) => isOffered(key)) ? planRejectExtensions : planReject)(
          home,
          approvals,
        ),
      ),
    'review.revoke': ({ key }) =>
      decide(() => (isOffered(key) ? planRevokeExtension(home, key) : planRevoke(home, key))),
    'review.dismiss': ({ key, finding, isDismissed }) =>
      decide(() => planDismissal(home, key, finding, isDismissed)),

    'trust.list': () => readTrusted(home),
    'trust.add': ({ source }) => decide(() => planTrust(home, source)),
    'trust.remove': ({ source }) => decide(() => planDistrust(home, source)),
  }
}
