import { CircleCheck, CircleX, ListChecks, Plus, Sparkles } from 'lucide-react'
import { useMemo, useState, type ReactElement, type ReactNode } from 'react'
import {
  describePassing,
  describeWishes,
  type Check,
  type CheckResult,
} from '../../shared/checks.ts'
import { call } from '../api.ts'
import { showScreen, withShortPaths } from '../app/store.ts'
import { remoteHome } from '../app/store.ts'
import { useAction } from '../app/use-action.ts'
import { useQuery } from '../app/use-query.ts'
import { copyText } from '../ui/CopyButton.tsx'
import { Button } from '../ui/controls.tsx'
import { EmptyState, Notice, ProblemNotice, ProgressView } from '../ui/feedback.tsx'
import { RowList } from '../ui/RowList.tsx'
import { useCurrentRow } from '../ui/use-current-row.ts'
import { CheckDetail } from './CheckDetail.tsx'
import { deleteCheck, editCheck, proposeRequestsFor, useChecks, writeNewCheck } from './store.ts'
import './checks.css'

interface ChecksViewProps {
  /** Stands above the list. */
  readonly toolbar: ReactNode
  readonly onTry: (check: Check) => void
  readonly onDescribe: (check: Check, skill: string) => void
}

type Row = CheckResult & { readonly id: string }

const ROW_HEIGHT = 46
const idOf = ({ id }: Row): string => id

/** Both panes. The ranking's results follow every change by themselves; the model is asked on request. */
export function ChecksView({ toolbar, ...actions }: ChecksViewProps): ReactElement {
  const byRanking = useQuery('checks.run', { withModel: false })
  const named = useQuery('checks.model', undefined)
  const hasModel = named?.ok === true && named.value !== null
  const asking = useAction('checks.run', 'Asking the model')
  // What the model said holds for as long as the ranking's results are the same.
  const [askedAt, setAskedAt] = useState<typeof byRanking>()
  const byModel = askedAt === byRanking ? asking.result : undefined
  const run = byModel?.ok ? byModel.value : byRanking?.ok ? byRanking.value : undefined
  const rows = useMemo(() => rowsOf(run?.results ?? []), [run])
  const current = useCurrentRow(
    rows,
    idOf,
    useChecks((state) => state.selected),
  )

  function askModel(): void {
    setAskedAt(byRanking)
    void asking.run({ withModel: true })
  }

  return (
    <>
      <section className="list-pane" aria-label="Checks">
        {toolbar}
        {byRanking ? (
          <RowList
            label="Saved checks"
            rows={rows}
            rowHeight={ROW_HEIGHT}
            selected={current}
            idOf={idOf}
            textOf={({ check }) => check.request}
            groupOf={groupOf}
            onSelect={(selected) => useChecks.setState({ selected })}
            onDelete={({ check }) => void deleteCheck(check)}
            onRename={({ check, got }) => editCheck(check, got)}
          >
            {(row) => <CheckRow {...row} />}
          </RowList>
        ) : (
          <div className="pane-note spacer">
            <ProgressView progress={{ message: 'Running the checks' }} />
          </div>
        )}
        <div className="pane-footer checks-footer">
          <Button variant="quiet" icon={Plus} isDisabled={!run} onPress={writeNewCheck}>
            New check…
          </Button>
          {hasModel && (
            <Button
              variant="quiet"
              icon={Sparkles}
              isDisabled={!run}
              onPress={() => proposeRequestsFor('')}
            >
              Propose…
            </Button>
          )}
        </div>
      </section>
      <section className="detail-pane" aria-label="Check">
        {byRanking?.ok === false && (
          <Notice tone="danger" title="Your checks cannot be run.">
            <div className="stack">
              <p>
                {withShortPaths(byRanking.problem.message)} {byRanking.problem.hint}
              </p>
              <div className="cluster">
                <OpenFileButton />
              </div>
            </div>
          </Notice>
        )}
        {run && !current && (
          <EmptyState
            icon={ListChecks}
            title="Keep proof that the right skills are picked"
            action={
              <Button variant="primary" onPress={writeNewCheck}>
                Write a check…
              </Button>
            }
          >
            A check is a request, with the skills that it should and should not get. Before you save
            a description, an import or a mode, you then see what it would break.
          </EmptyState>
        )}
        {run && current && (
          <>
            <div className="toolbar detail-header">
              <div className="spacer truncate" aria-live="polite">
                {asking.progress ? (
                  <ProgressView progress={asking.progress} />
                ) : (
                  <>
                    <strong>
                      {describePassing(rows.filter(({ passes }) => passes).length, rows.length)}
                    </strong>{' '}
                    <span className="muted">
                      {run.model ? `with ${run.model}` : 'by the ranking'}
                    </span>
                  </>
                )}
              </div>
              {asking.progress || run.model ? (
                <Button onPress={asking.cancel}>
                  {asking.progress ? 'Cancel' : 'Back to the ranking'}
                </Button>
              ) : hasModel ? (
                <Button onPress={askModel}>Run with the model</Button>
              ) : (
                <Button variant="quiet" onPress={() => showScreen('settings')}>
                  Set a model…
                </Button>
              )}
            </div>
            {byModel?.ok === false && <ProblemNotice problem={byModel.problem} />}
            <CheckDetail result={current} file={run.file} {...actions} />
          </>
        )}
      </section>
    </>
  )
}

function OpenFileButton(): ReactElement | null {
  const file = useQuery('checks.file', undefined)
  if (!file?.ok) return null
  if (remoteHome()) return <Button onPress={() => void copyText(file.value)}>Copy the path</Button>
  return <Button onPress={() => void call('app.edit', { path: file.value })}>Open the file</Button>
}

function CheckRow({ check, passes, misses, failure }: CheckResult): ReactElement {
  const Icon = passes ? CircleCheck : CircleX
  // There is room for one line, and the server's own words say the most.
  const trouble =
    failure?.reason ??
    failure?.summary ??
    (misses[0] && `${misses[0].skill}: ${withShortPaths(misses[0].reason)}`)
  return (
    <>
      <span className="row-line">
        <Icon className={passes ? 'check-passes' : 'check-misses'} />
        <span className="truncate spacer">{check.request}</span>
        {check.proposedBy && (
          <span className="muted" title={`Proposed by the model ${check.proposedBy}`}>
            proposed
          </span>
        )}
      </span>
      <span className="check-line muted truncate">{trouble ?? describeWishes(check)}</span>
    </>
  )
}

function groupOf({ passes, failure }: CheckResult): string {
  if (failure) return 'The model failed'
  return passes ? 'Passes' : 'Misses'
}

/** Misses first. A row goes by its request, which a file may hold twice. */
function rowsOf(results: readonly CheckResult[]): Row[] {
  const place = ({ passes, failure }: CheckResult): number => (passes ? 2 : Number(!failure))
  const seen = new Set<string>()
  return results
    .map((result, at) => {
      const { request } = result.check
      const id = seen.has(request) ? `${request}\n${at}` : request
      seen.add(request)
      return { ...result, id }
    })
    .toSorted((a, b) => place(a) - place(b))
}
