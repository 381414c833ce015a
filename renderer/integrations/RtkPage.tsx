import { FolderOpen, ScanText } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { RtkFilter, RtkOverview } from '../../shared/rtk.ts'
import { runChange } from '../app/run-change.ts'
import { shortPath } from '../app/store.ts'
import { useQuery } from '../app/use-query.ts'
import { announcing } from '../history/announce.ts'
import { pickForHome } from '../remote/files.ts'
import { Button, Checkbox } from '../ui/controls.tsx'
import { CopyButton } from '../ui/CopyButton.tsx'
import { Loaded, Notice } from '../ui/feedback.tsx'
import { Facts } from '../ui/panes.tsx'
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
  const toggle = (): Promise<boolean> =>
    runChange(
      'rtk.switch',
      { filter: id, isOn: !isOn },
      {
        onDone: announcing(`Turned ${isOn ? 'off' : 'on'} the filter for ${command}`),
      },
    )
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
  const picked = await pickForHome('program')
  if (picked) await recordProgram(picked)
}

function recordProgram(program: string): Promise<boolean> {
  const onDone = announcing('This rtk works, and will be used')
  return runChange('rtk.choose', { program }, { onDone })
}
