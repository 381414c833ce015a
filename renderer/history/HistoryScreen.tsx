import { Eye, History, PackageCheck, PenLine, Undo2, X } from 'lucide-react'
import { useMemo, useState, type ReactElement } from 'react'
import type { OperationSummary } from '../../shared/history.ts'
import { count } from '../../shared/words.ts'
import { LoadedScreen } from '../app/LoadedScreen.tsx'
import { useQuery } from '../app/use-query.ts'
import { startImport } from '../import/store.ts'
import { Button, SearchBox } from '../ui/controls.tsx'
import { EmptyState, NoMatch } from '../ui/feedback.tsx'
import { SplitView } from '../ui/panes.tsx'
import { RowList } from '../ui/RowList.tsx'
import { timeAgo } from '../ui/text.ts'
import { useCurrentRow } from '../ui/use-current-row.ts'
import { EntryDetail } from './EntryDetail.tsx'
import { showHistoryOf, useHistory } from './store.ts'

export function HistoryScreen(): ReactElement {
  const skill = useHistory((state) => state.skill)
  const list = useQuery('history.list', { key: skill?.key })
  return (
    <LoadedScreen result={list} waiting="Reading the history">
      {(entries) =>
        entries.length > 0 || skill ? (
          <Entries entries={entries} />
        ) : (
          <EmptyState
            icon={History}
            title="Nothing has happened yet"
            action={<Button onPress={() => startImport()}>Import plugins</Button>}
          >
            Every import, update and edit is recorded here, and any of them can be undone.
          </EmptyState>
        )
      }
    </LoadedScreen>
  )
}

/** The last answer stays while the next is on its way, so that nothing flickers. */
function useMatching(
  entries: readonly OperationSummary[],
  query: string,
): readonly OperationSummary[] {
  const answer = useQuery('history.search', { query })
  const [last, setLast] = useState(answer)
  if (answer && answer !== last) setLast(answer)
  return useMemo(() => {
    if (!query || !last?.ok) return entries
    const ids = new Set(last.value)
    return entries.filter(({ id }) => ids.has(id))
  }, [entries, query, last])
}

function Entries({ entries }: { entries: readonly OperationSummary[] }): ReactElement {
  const { query, selected, skill } = useHistory()
  const shown = useMatching(entries, query)
  const current = useCurrentRow(shown, ({ id }) => id, selected, query)

  return (
    <SplitView
      isNarrow
      toolbar={
        skill ? (
          <>
            <strong className="truncate spacer" title={skill.name}>
              {skill.name}
            </strong>
            <Button
              variant="quiet"
              icon={X}
              aria-label="Show all of History"
              onPress={() => showHistoryOf(undefined)}
            />
          </>
        ) : (
          <SearchBox
            label="Search history"
            value={query}
            onChange={(text) => useHistory.setState({ query: text })}
          />
        )
      }
      list={
        <RowList
          label="History"
          rows={shown}
          rowHeight={50}
          selected={current}
          idOf={({ id }) => String(id)}
          textOf={({ title }) => title}
          onSelect={(id) => useHistory.setState({ selected: Number(id) })}
        >
          {(entry) => <EntryRow entry={entry} />}
        </RowList>
      }
    >
      {current && <EntryDetail key={current.id} entry={current} skillKey={skill?.key} />}
      {!current && skill && (
        <EmptyState icon={History} title="No versions are recorded">
          Satchel records no skill that lies behind a link or is larger than its limits.
        </EmptyState>
      )}
      {!current && !skill && (
        <NoMatch what="entry" onClear={() => useHistory.setState({ query: '' })} />
      )}
    </SplitView>
  )
}

function EntryRow({
  entry: { title, at, kind, undoes, skillCount },
}: {
  entry: OperationSummary
}): ReactElement {
  const Icon = undoes ? Undo2 : { operation: PackageCheck, edit: PenLine, found: Eye }[kind]
  return (
    <>
      <span className="row-line" title={title}>
        <Icon className="muted" />
        <strong className="truncate">{title}</strong>
      </span>
      <span className="muted truncate">
        {timeAgo(at)}
        {skillCount > 1 && ` · ${count(skillCount, 'skill')}`}
      </span>
    </>
  )
}
