import { useDeferredValue, useState, type ReactElement } from 'react'
import { changesHome } from '../../shared/backup.ts'
import { isAnswered, isNews, type EntryPlan } from '../../shared/plan.ts'
import { shortPath } from '../app/store.ts'
import { BackupChanges, SecretsToFillIn } from '../backup/BackupChanges.tsx'
import { CheckEffects } from '../checks/CheckEffects.tsx'
import { OnDemandNotice } from '../modes/OnDemandNotice.tsx'
import { UserList } from '../proposal/NameChanges.tsx'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Notice, ProblemNotice, ProgressView } from '../ui/feedback.tsx'
import { EntryChanges, tally } from './EntryChanges.tsx'
import { SettingChanges } from './SettingChanges.tsx'
import { applyPlan, closePlan, keepName, startJob, usePlan, type PlanFlow } from './store.ts'

export function PlanDialog(): ReactElement | null {
  const latest = usePlan((state) => state.flow)
  // A large plan is drawn in slices, and not in the task that parsed it.
  const deferred = useDeferredValue(latest)
  const flow = latest?.step === 'ready' ? deferred : latest
  if (!flow) return null
  if (flow.step === 'ready') return <ReadyPlan key={flow.id} flow={flow} />

  const canCancel = flow.step !== 'applying'
  const mayRetry = flow.step === 'failed' && flow.problem.code !== 'refused'
  return (
    <Dialog
      title={flow.job.title}
      onClose={canCancel ? closePlan : undefined}
      cancel={
        <Button isDisabled={!canCancel} onPress={closePlan}>
          {flow.step === 'failed' && !mayRetry ? 'Close' : 'Cancel'}
        </Button>
      }
      confirm={
        mayRetry && (
          <Button variant="primary" onPress={() => void startJob(flow.job)}>
            Try again
          </Button>
        )
      }
    >
      {flow.step === 'failed' ? (
        <ProblemNotice problem={flow.problem} />
      ) : (
        <ProgressView progress={flow.progress} />
      )}
    </Dialog>
  )
}

function ReadyPlan({
  flow: { job, id, plan },
}: {
  flow: PlanFlow & { step: 'ready' }
}): ReactElement {
  const [accepted, setAccepted] = useState<readonly string[]>([])
  const noteworthy = plan.entries.filter(
    ({ problems, questions, items, extensions, compatibility, takenNames }) =>
      takenNames !== undefined ||
      problems.length + questions.length + extensions.length > 0 ||
      compatibility !== undefined ||
      items.some(({ action }) => action !== 'unchanged'),
  )
  const canApply = plan.isFrozen
    ? plan.entries.every(
        ({ problems, questions }) =>
          problems.length === 0 && questions.every((one) => isAnswered(one, accepted)),
      )
    : plan.settings !== undefined ||
      plan.backup?.brought.some((one) => one.held ?? changesHome(one)) === true ||
      plan.entries.some((entry) => goesAhead(entry, accepted, plan.editsConfig))

  return (
    <Dialog
      title={job.title}
      subtitle={`In ${shortPath(plan.home)}`}
      size="medium"
      onClose={closePlan}
      status={tally(plan)}
      cancel={<Button onPress={closePlan}>Cancel</Button>}
      confirm={
        <Button
          variant="primary"
          isDisabled={!canApply}
          onPress={() => void applyPlan(job, id, plan, accepted)}
        >
          {job.verb}
        </Button>
      }
    >
      <div className="stack plan">
        {plan.warnings.map((warning) => (
          <Notice key={warning} tone="caution" title={warning} />
        ))}
        {plan.backup && <SecretsToFillIn secrets={plan.backup.secrets} />}
        {plan.entries.some(({ mode }) => mode === 'on-demand') && (
          // The engine keeps only the last change that it showed.
          <OnDemandNotice onInstalled={() => void startJob(job)} />
        )}
        {canApply && <CheckEffects change={{ type: 'plan', id, accept: accepted }} />}
        {noteworthy.map((entry) => (
          <EntryChanges
            key={entry.name}
            entry={entry}
            isAlone={noteworthy.length <= 3}
            accepted={accepted}
            onAnswer={setAccepted}
            onKeepName={(key, isKept) => void keepName(job, key, isKept)}
          />
        ))}
        {plan.settings && <SettingChanges settings={plan.settings} />}
        {plan.backup && <BackupChanges backup={plan.backup} />}
        <UserList users={plan.users} />
      </div>
    </Dialog>
  )
}

function goesAhead(
  { questions, items, extensions, problems, takenNames, compatibility }: EntryPlan,
  accepted: readonly string[],
  editsConfig: boolean,
): boolean {
  const open = questions.filter((question) => !isAnswered(question, accepted))
  if (
    open.some(({ key }) => !key) ||
    (problems.length > 0 && items.length + extensions.length === 0)
  )
    return false
  return (
    editsConfig ||
    takenNames !== undefined ||
    extensions.length > 0 ||
    // All that is new is a file that cannot be read. Applying takes note of that.
    (compatibility !== undefined && open.length === 0) ||
    items.some((item) => isNews(item) && !open.some(({ key }) => key === item.key))
  )
}
