import { FolderOpen, ScanText } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { RtkFilter, RtkOverview } from '../../shared/rtk.ts'
import { call, pick } from '../api.ts'
import { refresh, shortPath } from '../app/store.ts'
import { useQuery } from '../app/use-query.ts'
import { announce } from '../history/announce.ts'
import { Button, Checkbox } from '../ui/controls.tsx'
import { CopyButton } from '../ui/CopyButton.tsx'
import { Loaded, Notice } from '../ui/feedback.tsx'
import { Facts } from '../ui/panes.tsx'
import { showProblem } from '../ui/toasts.ts'
import { HookPage } from './HookPage.tsx'
import { RtkPreviewDialog } from './RtkPreviewDialog.tsx'

export function RtkPage(): ReactElement {
  const overview = useQuery('rtk.overview', undefined)
  return (
    <HookPage
      hook="rtk"
      title="Shorter output"
      about="rtk shortens the output of tests, searches and diffs before the model reads it. A command that failed is always shown whole, and shortened output says how to get the original."
      canInstall={overview?.ok === true && overview.value.program !== null}
    >
      <Loaded result={overview}>{(value) => <Overview {...value} />}</Loaded>
    </HookPage>
  )
}

function Overview({
  program,
  problem,
  installCommand,
  filters,
  tokensSaved,
}: RtkOverview): ReactElement {
  const [isPreviewing, setPreviewing] = useState(false)
  return (
    <>
      {program && problem && (
        <Notice
          tone="caution"
          title={problem}
          action={<Button onPress={() => void recordProgram(program)}>Use the one below</Button>}
        />
      )}
      {program ? (
        <Facts
          facts={[
            ['rtk', <code key="program">{shortPath(program)}</code>],
            [
              'Saved',
              tokensSaved > 0
                ? `About ${tokensSaved.toLocaleString('en')} tokens, estimated from lengths`
                : 'Nothing yet',
            ],
          ]}
        />
      ) : (
        <Notice
          tone="caution"
          title={problem ?? 'rtk was not found.'}
          action={<CopyButton text={installCommand} />}
        >
          Install it with <code>{installCommand}</code>
        </Notice>
      )}
      <div className="cluster">
        <Button icon={ScanText} isDisabled={!program} onPress={() => setPreviewing(true)}>
          Preview…
        </Button>
        <Button icon={FolderOpen} onPress={() => void chooseProgram()}>
          Choose the rtk file…
        </Button>
      </div>
      <section className="stack" aria-label="Filters">
        <h2>Filters</h2>
        <ul className="card-list">
          {filters.map((filter) => (
            <FilterRow key={filter.id} {...filter} />
          ))}
        </ul>
      </section>
      {isPreviewing && <RtkPreviewDialog onClose={() => setPreviewing(false)} />}
    </>
  )
}

function FilterRow({
  id,
  command,
  expects,
  never,
  isOn,
  uses,
  tokensSaved,
}: RtkFilter): ReactElement {
  async function toggle(): Promise<void> {
    const result = await call('rtk.switch', { filter: id, isOn: !isOn })
    if (result.ok) refresh()
    else showProblem(result.problem)
  }
  return (
    <li className="card-row rtk-filter">
      <Checkbox isSelected={isOn} isDisabled={never !== undefined} onChange={() => void toggle()}>
        {command}
      </Checkbox>
      <span className="muted spacer">{never ?? `For ${expects}.`}</span>
      {uses > 0 && (
        <span className="saving">
          ~{tokensSaved.toLocaleString('en')} tokens <span className="muted">in {uses}</span>
        </span>
      )}
    </li>
  )
}

async function chooseProgram(): Promise<void> {
  const picked = await pick('program')
  if (picked) await recordProgram(picked)
}

async function recordProgram(program: string): Promise<void> {
  const result = await call('rtk.choose', { program })
  if (result.ok) announce(result.value, 'This rtk works, and will be used')
  else showProblem(result.problem)
}
