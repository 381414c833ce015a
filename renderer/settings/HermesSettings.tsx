import { RefreshCw, SquareTerminal } from 'lucide-react'
import type { ReactElement } from 'react'
import { learnedSentence, PROGRAM_VARIABLE, type HermesReport } from '../../shared/hermes.ts'
import { runChange } from '../app/run-change.ts'
import { shortPath } from '../app/store.ts'
import { useQuery } from '../app/use-query.ts'
import { announcing } from '../history/announce.ts'
import { pickForHome } from '../remote/files.ts'
import { Badge, Button } from '../ui/controls.tsx'
import { Loaded, Notice } from '../ui/feedback.tsx'
import { showProblem, showToast } from '../ui/toasts.ts'
import { Section } from './Section.tsx'

export function HermesSettings(): ReactElement {
  const report = useQuery('hermes.report', undefined)
  return (
    <Section
      title="Hermes"
      about="Satchel asks your Hermes for its commands, bundled skills and rules, and again after each upgrade."
    >
      {!report && <p className="muted">Asking Hermes…</p>}
      <Loaded result={report}>{(value) => <Installation report={value} />}</Loaded>
    </Section>
  )
}

function Installation({ report }: { report: HermesReport }): ReactElement {
  const { rules, program, chosenBy, problem, notes } = report
  return (
    <>
      {program && (
        <div>
          <div className="cluster">
            {rules === 'learned' && <strong>{nameOf(report)}</strong>}
            <code className="selectable">{shortPath(program)}</code>
            {chosenBy && <Badge>{chosenBy === 'setting' ? 'Chosen' : PROGRAM_VARIABLE}</Badge>}
          </div>
          {rules === 'learned' && <p className="muted">{learnedSentence(report)}</p>}
        </div>
      )}
      {problem && (
        <Notice tone="caution" title={problem.message}>
          {problem.hint}
        </Notice>
      )}
      {notes.map((note) => (
        <Notice key={note} tone="caution" title={note} />
      ))}
      <div className="cluster">
        <Button
          icon={SquareTerminal}
          isDisabled={chosenBy === 'variable'}
          onPress={() => void pickHermes()}
        >
          Choose the hermes command…
        </Button>
        {chosenBy === 'setting' && <Button onPress={() => void choose()}>Forget the choice</Button>}
        <Button icon={RefreshCw} onPress={() => void askAgain()}>
          {program ? 'Ask again' : 'Look again'}
        </Button>
      </div>
    </>
  )
}

function nameOf({ version }: HermesReport): string {
  return version ? `Hermes ${version}` : 'Hermes, version unknown'
}

async function pickHermes(): Promise<void> {
  const picked = await pickForHome('program')
  if (picked) await choose(picked)
}

function choose(path?: string): Promise<boolean> {
  const title = path ? `Satchel follows the Hermes at ${shortPath(path)}` : 'Forgot the choice'
  return runChange('hermes.choose', { path }, { onDone: announcing(title) })
}

function askAgain(): Promise<boolean> {
  return runChange('hermes.askAgain', undefined, {
    working: 'Asking Hermes',
    onDone: (report) =>
      report.problem
        ? showProblem(report.problem)
        : showToast({ title: `Asked ${nameOf(report)}` }),
  })
}
