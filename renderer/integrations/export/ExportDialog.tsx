import type { ReactElement } from 'react'
import { describeObstacles, type ExportReport } from '../../../shared/export.ts'
import { count, someOf } from '../../../shared/words.ts'
import { shortPath } from '../../app/store.ts'
import { Button, Checkbox } from '../../ui/controls.tsx'
import { Dialog } from '../../ui/Dialog.tsx'
import { Loaded, Notice, ProgressView } from '../../ui/feedback.tsx'
import { TryAgain } from '../../ui/TryAgain.tsx'
import { applyExport, closeExport, planAgain, planExport, useExport } from './store.ts'

export function ExportDialog(): ReactElement | null {
  const { verb, result, isApplying, request, target, isOutdated } = useExport()
  if (!verb) return null
  const planned = result?.ok ? result.value : undefined
  return (
    <Dialog
      size="medium"
      title={`${verb} ${planned ? count(planned.skills.length, 'skill') : 'skills'}`}
      subtitle={
        planned && (target ? `To this computer, as ${target}` : `To ${shortPath(planned.folder)}`)
      }
      onClose={isApplying ? undefined : closeExport}
      cancel={
        <Button isDisabled={isApplying} onPress={closeExport}>
          Cancel
        </Button>
      }
      confirm={
        planned ? (
          <Button
            variant="primary"
            isDisabled={planned.skills.length === 0 || isOutdated}
            onPress={() => void applyExport(planned)}
          >
            {planned.inTheWay.length > 0 ? 'Replace' : verb}
          </Button>
        ) : (
          <TryAgain problem={result?.ok ? undefined : result?.problem} onPress={planAgain} />
        )
      }
    >
      {!result && <ProgressView progress={{ message: 'Working' }} />}
      <Loaded result={result}>
        {(report) => (
          <div className="stack">
            {request && (
              <Checkbox
                isSelected={request.forHermes ?? false}
                onChange={(forHermes) => void planExport({ ...request, forHermes })}
              >
                For Hermes users: keep platforms, tags and required toolsets in effect
              </Checkbox>
            )}
            <Report
              report={report}
              goal={request?.forHermes ? 'for sharing' : 'to the Agent Skills standard'}
            />
          </div>
        )}
      </Loaded>
    </Dialog>
  )
}

function Report({ report, goal }: { report: ExportReport; goal: string }): ReactElement {
  const { skills, leftOut, inTheWay, updated, notes } = report
  const adapted = skills.filter(({ adaptations }) => adaptations.length > 0)
  return (
    <div className="stack">
      {inTheWay.length > 0 && (
        <Notice tone="caution" title={describeObstacles(report, shortPath)}>
          If you replace it, History keeps a copy.
        </Notice>
      )}
      {updated.length > 0 && (
        <Notice title={`This updates Satchel's earlier copy of ${someOf(updated, 3)}.`} />
      )}
      {leftOut.map(({ name, problem }) => (
        <Notice key={name} tone="danger" title={`${name} is left out.`}>
          {problem.message}
        </Notice>
      ))}
      {notes.map((note) => (
        <Notice key={note} title={note} />
      ))}
      <p>
        {adapted.length > 0
          ? `Adapted ${goal}: ${adapted.length} of ${skills.length}.`
          : `Nothing had to be adapted ${goal}.`}
      </p>
      {adapted.length > 0 && (
        <ul className="card-list long-list" aria-label="Adaptations">
          {adapted.map(({ name, adaptations }) => (
            <li key={name} className="card-row tall">
              <div className="card-text selectable">
                <strong>{name}</strong>
                <span className="muted">{adaptations.join(' ')}</span>
              </div>
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}
