import type { ReactElement } from 'react'
import type { ExportReport } from '../../../shared/export.ts'
import { count, someOf } from '../../../shared/words.ts'
import { shortPath } from '../../app/store.ts'
import { Button } from '../../ui/controls.tsx'
import { Dialog } from '../../ui/Dialog.tsx'
import { Loaded, Notice, ProgressView } from '../../ui/feedback.tsx'
import { applyExport, closeExport, useExport } from './store.ts'

export function ExportDialog(): ReactElement | null {
  const { verb, result, isApplying } = useExport()
  if (!verb) return null
  const planned = result?.ok ? result.value : undefined
  return (
    <Dialog
      size="medium"
      title={`${verb} ${planned ? count(planned.skills.length, 'skill') : 'skills'}`}
      subtitle={planned && `To ${shortPath(planned.folder)}`}
      onClose={isApplying ? undefined : closeExport}
      cancel={
        <Button isDisabled={isApplying} onPress={closeExport}>
          Cancel
        </Button>
      }
      confirm={
        planned && (
          <Button
            variant="primary"
            isDisabled={planned.skills.length === 0}
            onPress={() => void applyExport(planned)}
          >
            {planned.inTheWay.length > 0 ? 'Replace' : verb}
          </Button>
        )
      }
    >
      {!result && <ProgressView progress={{ message: 'Working' }} />}
      <Loaded result={result}>{(report) => <Report {...report} />}</Loaded>
    </Dialog>
  )
}

function Report({ skills, leftOut, inTheWay, notes }: ExportReport): ReactElement {
  const adapted = skills.filter(({ adaptations }) => adaptations.length > 0)
  return (
    <div className="stack">
      {inTheWay.length > 0 && (
        <Notice
          tone="caution"
          title={`Something else is at ${someOf(inTheWay.map(shortPath), 3)}.`}
        >
          If you replace it, History keeps a copy.
        </Notice>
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
          ? `Adapted to the Agent Skills standard: ${adapted.length} of ${skills.length}.`
          : 'Nothing had to be adapted to the Agent Skills standard.'}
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
