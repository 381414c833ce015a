import type { ReactElement } from 'react'
import { shortPath } from '../app/store.ts'
import { useQuery } from '../app/use-query.ts'
import { Section } from '../settings/Section.tsx'
import { Button, Switch } from '../ui/controls.tsx'
import { Loaded, ProblemNotice } from '../ui/feedback.tsx'
import { setLock } from './actions.ts'
import { DriftNotice } from './DriftNotice.tsx'

export function LockSettings(): ReactElement {
  const result = useQuery('lock.status', undefined)
  return (
    <Section
      title="Lock file"
      about="Records each plugin's version, content and names beside the list of sources, so that another home can be made the same. Every change keeps it true."
    >
      <Loaded result={result}>
        {(status) => (
          <>
            <Switch isSelected={status.isOn} onChange={(isOn) => void setLock(isOn)}>
              Keep a lock file
            </Switch>
            {status.isOn && <code className="selectable">{shortPath(status.path)}</code>}
            {status.problem && <ProblemNotice problem={status.problem} />}
            {status.driftCount > 0 && <DriftNotice {...status} />}
            {(status.problem !== undefined || status.isInstallable) && (
              <div className="cluster">
                <Button onPress={() => void setLock(true)}>Lock what is here instead</Button>
              </div>
            )}
          </>
        )}
      </Loaded>
    </Section>
  )
}
