import { CircleCheck, CircleX, Trash2, TriangleAlert } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { ON_DEMAND_MISS, type Check, type CheckResult, type Miss } from '../../shared/checks.ts'
import { describeFailure } from '../../shared/compose.ts'
import { shortPath, withShortPaths } from '../app/store.ts'
import { editSkill } from '../editor/store.ts'
import { turnOn } from '../library/actions.ts'
import { Badge, Button } from '../ui/controls.tsx'
import { Notice } from '../ui/feedback.tsx'
import { DetailBody, Facts } from '../ui/panes.tsx'
import { deleteCheck, editCheck } from './store.ts'

interface CheckDetailProps {
  readonly result: CheckResult
  readonly file: string
  readonly onTry: (check: Check) => void
  readonly onDescribe: (check: Check, skill: string) => void
}

export function CheckDetail({ result, file, onTry, onDescribe }: CheckDetailProps): ReactElement {
  const { check, got, ranks, misses, unknown, failure } = result
  const isMissed = (name: string): boolean => misses.some(({ skill }) => skill === name)
  const edit = (): void => editCheck(check, got)
  const describing = (name: string): ReactElement => (
    <Button onPress={() => onDescribe(check, name)}>Description…</Button>
  )

  function fixFor({ skill, cause, directory }: Miss): ReactElement {
    if (directory === undefined) return <Button onPress={edit}>Correct…</Button>
    if (cause === 'off') return <Button onPress={() => void turnOn(directory)}>Turn on</Button>
    if (cause === 'not-offered')
      return <Button onPress={() => void editSkill(directory)}>Edit skill…</Button>
    return describing(skill)
  }

  return (
    <>
      <DetailBody>
        <div className="stack check-heading">
          <p className="check-request selectable">{check.request}</p>
          {(check.proposedBy !== undefined || check.subagent) && (
            <div className="cluster">
              {check.proposedBy && (
                <Badge tone="accent">Proposed by the model {check.proposedBy}</Badge>
              )}
              {check.subagent && <Badge>Subagent</Badge>}
            </div>
          )}
        </div>
        {failure ? (
          <Notice tone="danger" title="The model gave no choice, so this check has not passed.">
            {describeFailure(failure)}
          </Notice>
        ) : (
          <ul className="card-list" aria-label="Skills">
            {misses.map((miss) => (
              <Verdict key={miss.skill} state="misses" title={miss.skill} action={fixFor(miss)}>
                {withShortPaths(miss.reason)} {miss.isOnDemand && ON_DEMAND_MISS} {miss.remedy}
              </Verdict>
            ))}
            {check.expect.map(
              (name, at) =>
                !isMissed(name) && (
                  <Verdict key={name} state="passes" title={name} action={describing(name)}>
                    Hinted, at rank {ranks[at]}.
                  </Verdict>
                ),
            )}
            {check.avoid
              .filter((name) => !isMissed(name))
              .map((name) =>
                unknown.includes(name) ? (
                  <Verdict key={name} state="idles" title={name}>
                    Hermes has no skill of this name, so avoiding it tests nothing.
                  </Verdict>
                ) : (
                  <Verdict key={name} state="passes" title={name}>
                    Not hinted, as you want it.
                  </Verdict>
                ),
              )}
            {check.none && got.length === 0 && (
              <Verdict state="passes" title="No skill at all">
                Hermes gets no hint, as you want it.
              </Verdict>
            )}
          </ul>
        )}
        {!failure && <Facts facts={[['Hinted', got.join(', ') || 'Nothing']]} />}
        <div className="cluster">
          <Button onPress={edit}>Edit…</Button>
          <Button onPress={() => onTry(check)}>See the candidates</Button>
          <span className="spacer" />
          <Button variant="quiet" icon={Trash2} onPress={() => void deleteCheck(check)}>
            Delete
          </Button>
        </div>
      </DetailBody>
      <p className="pane-footer muted truncate selectable" title={file}>
        Marks do not count here · {shortPath(file)}
      </p>
    </>
  )
}

const ICONS = { passes: CircleCheck, misses: CircleX, idles: TriangleAlert }

interface VerdictProps {
  readonly state: keyof typeof ICONS
  readonly title: string
  readonly action?: ReactNode
  readonly children: ReactNode
}

function Verdict({ state, title, action, children }: VerdictProps): ReactElement {
  const Icon = ICONS[state]
  return (
    <li className="card-row tall check-verdict">
      <Icon className={`check-${state}`} />
      <div className="card-text spacer selectable">
        <strong>{title}</strong>
        <span className="muted">{children}</span>
      </div>
      {action}
    </li>
  )
}
