import type { ReactElement } from 'react'
import type { Output } from '../../shared/ipc.ts'
import { namesSource, type TapEntry } from '../../shared/taps.ts'
import { count } from '../../shared/words.ts'
import { LoadedScreen } from '../app/LoadedScreen.tsx'
import { useQuery } from '../app/use-query.ts'
import { pasteAsOneLine } from '../import/paste.ts'
import { Badge, Button, SearchBox, Segments } from '../ui/controls.tsx'
import { Loaded } from '../ui/feedback.tsx'
import { SplitView } from '../ui/panes.tsx'
import { RowList } from '../ui/RowList.tsx'
import { useCurrentRow } from '../ui/use-current-row.ts'
import { EntryRow } from './EntryRow.tsx'
import { NothingShown, openSource } from './NothingShown.tsx'
import { manageTaps, useDiscover } from './store.ts'
import { TapPluginDetail } from './TapPluginDetail.tsx'
import { TapsDialog } from './TapsDialog.tsx'
import { TapSkillDetail } from './TapSkillDetail.tsx'
import { useSearch } from './use-search.ts'

/** Every key sends the rows anew, and nobody scrolls further. */
const MOST_ROWS = 1000
const NO_ENTRIES: readonly TapEntry[] = []
const KINDS = [
  ['all', 'All'],
  ['plugin', 'Plugins'],
  ['skill', 'Skills'],
] as const

export function DiscoverScreen(): ReactElement {
  const list = useQuery('taps.list', undefined)
  const isManagingTaps = useDiscover((state) => state.isManagingTaps)
  return (
    <LoadedScreen result={list} waiting="Reading the taps">
      {(known) => (
        <>
          <Entries {...known} />
          {isManagingTaps && <TapsDialog {...known} />}
        </>
      )}
    </LoadedScreen>
  )
}

function Entries({ taps, problems }: Output<'taps.list'>): ReactElement {
  const { query, kind, selected } = useDiscover()
  const answer = useSearch({ query, kind, limit: MOST_ROWS })
  const { entries = NO_ENTRIES, total = 0 } = answer?.result.ok ? answer.result.value : {}
  const current = useCurrentRow(entries, ({ reference }) => reference, selected, answer?.query)
  const unfetched = taps.filter(({ fetchedAt }) => !fetchedAt).length
  const source = namesSource(query) ? query.trim() : undefined

  return (
    <SplitView
      toolbar={
        <SearchBox
          label="A need, a name or a link"
          value={query}
          onChange={(text) =>
            useDiscover.setState({ query: text, selected: undefined, problem: undefined })
          }
          onPaste={pasteAsOneLine}
          onSubmit={() => source && openSource(source)}
        />
      }
      list={
        <>
          <div className="cluster discover-filter">
            <Segments
              label="Kind"
              options={KINDS}
              value={kind ?? 'all'}
              onChange={(next) => useDiscover.setState({ kind: next === 'all' ? undefined : next })}
            />
            <span className="spacer" />
            <Button onPress={() => manageTaps(true)}>
              Taps{unfetched > 0 && <Badge tone="accent">{unfetched} new</Badge>}
              {problems.length > 0 && <Badge tone="caution">{problems.length} failed</Badge>}
            </Button>
          </div>
          <RowList
            label="Plugins and skills in taps"
            rows={entries}
            rowHeight={70}
            selected={current}
            idOf={({ reference }) => reference}
            textOf={({ name }) => name}
            onSelect={(reference) => useDiscover.setState({ selected: reference })}
          >
            {(entry) => <EntryRow entry={entry} />}
          </RowList>
          {total > entries.length && (
            <p className="pane-footer muted">
              The first {entries.length} of {count(total, 'result')}
            </p>
          )}
          {source && current && (
            <div className="pane-footer">
              <Button onPress={() => openSource(source)}>Import what this names</Button>
            </div>
          )}
        </>
      }
    >
      <Loaded result={answer?.result}>
        {() =>
          !current ? (
            <NothingShown query={query.trim()} taps={taps} />
          ) : current.kind === 'plugin' ? (
            <TapPluginDetail key={current.reference} plugin={current} />
          ) : (
            <TapSkillDetail key={current.reference} skill={current} />
          )
        }
      </Loaded>
    </SplitView>
  )
}
