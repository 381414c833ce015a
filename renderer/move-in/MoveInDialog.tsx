import { PackageOpen } from 'lucide-react'
import type { ReactElement } from 'react'
import { BELONGING_KINDS, type Survey } from '../../shared/move-in.ts'
import { homeComputer } from '../app/store.ts'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { EmptyState, Loaded, ProgressView } from '../ui/feedback.tsx'
import { usePlan } from '../plan/store.ts'
import { BelongingList, StayingList } from './lists.tsx'
import { closeMoveIn, planMoveIn, useMoveIn } from './store.ts'
import './move-in.css'

export function MoveInDialog(): ReactElement | null {
  const { isOpen, survey, ticked } = useMoveIn()
  const isPlanning = usePlan(({ flow }) => flow !== undefined)
  if (!isOpen || isPlanning) return null
  const waiting = survey?.ok ? survey.value.belongings.filter(({ state }) => state !== 'here') : []
  const canChoose = waiting.length > 0

  return (
    <Dialog
      title="Move in"
      subtitle="Bring what your other agents have to Hermes. They keep their own set-up."
      size="medium"
      onClose={closeMoveIn}
      status={
        canChoose && `${ticked.length} of ${waiting.length} ticked. For later: File → Move In…`
      }
      cancel={
        <Button autoFocus onPress={closeMoveIn}>
          {canChoose ? 'Not now' : 'Close'}
        </Button>
      }
      confirm={
        canChoose && (
          <Button
            variant="primary"
            isDisabled={ticked.length === 0}
            onPress={() => void planMoveIn()}
          >
            Next…
          </Button>
        )
      }
    >
      {survey ? (
        <Loaded result={survey}>{(value) => <Findings survey={value} />}</Loaded>
      ) : (
        <ProgressView progress={{ message: `Looking at ${homeComputer()}` }} />
      )}
    </Dialog>
  )
}

function Findings({ survey: { belongings, staying } }: { survey: Survey }): ReactElement {
  return (
    <div className="stack move-in">
      {belongings.length === 0 && (
        <EmptyState icon={PackageOpen} title="Nothing to bring over">
          Satchel looked for plugins, skills and MCP servers of Claude Code, Claude Desktop, Codex
          and npx skills.
        </EmptyState>
      )}
      {Object.entries(BELONGING_KINDS).map(([kind, title]) => (
        <BelongingList
          key={kind}
          title={title}
          belongings={belongings.filter((one) => one.kind === kind)}
        />
      ))}
      <StayingList staying={staying} isOpen={belongings.length === 0} />
    </div>
  )
}
