import { PackageOpen } from 'lucide-react'
import { useMemo, useState, type ReactElement } from 'react'
import { estimateCost } from '../../shared/budget.ts'
import { lookUp } from '../../shared/compatibility.ts'
import { arrivalCost } from '../../shared/modes.ts'
import type { PluginSummary } from '../../shared/sources.ts'
import { matcherFor } from '../../shared/search.ts'
import { count, shortCommit, someOf } from '../../shared/words.ts'
import { withShortPaths } from '../app/store.ts'
import { OnDemandNotice } from '../modes/OnDemandNotice.tsx'
import { ModeControl } from '../modes/ModeControl.tsx'
import { Button, Checkbox, SearchBox } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { EmptyState, Notice } from '../ui/feedback.tsx'
import { countKinds } from '../ui/KindIcon.tsx'
import { SplitView, UnderNotices } from '../ui/panes.tsx'
import { sourceLabel } from '../ui/text.ts'
import { isTicked, usualRows, type Group } from './groups.ts'
import { ItemTree } from './ItemTree.tsx'
import { GroupPreview, ItemPreview } from './previews.tsx'
import { importMode } from './mode.ts'
import {
  backToSource,
  closeImport,
  nextSource,
  reviewChoice,
  setImportMode,
  setTicked,
  type Choosing,
} from './store.ts'

interface ChooseItemsProps {
  readonly title: string
  readonly flow: Choosing
  readonly plugin?: PluginSummary
}

export function ChooseItems({ title, flow, plugin }: ChooseItemsProps): ReactElement {
  const { discovery, groups, ticked, installed, forecast } = flow
  const { notes = [], following = [] } = discovery
  const mode = importMode(flow)
  const [query, setQuery] = useState('')
  const [selected, setSelected] = useState<string>()
  const shown = useMemo(() => search(groups, query), [groups, query])
  const rows = shown.flatMap((group) => group.rows)
  const tickedItems = groups.flatMap((group) =>
    group.rows.filter(({ id }) => ticked.has(id)).map(({ item }) => item),
  )
  const row = rows.find(({ id }) => id === selected)
  const group = groups.find(
    ({ id }) => id === (shown.find((candidate) => candidate.id === selected) ?? shown[0])?.id,
  )
  const isAnyTicked = shown.some((one) => isTicked(one, ticked))
  // A search may leave a plugin without rows, which does not make it one to be ticked itself.
  const bare = groups.filter(
    ({ id, rows: own, extensions }) =>
      own.length === 0 && extensions.length > 0 && shown.some((one) => one.id === id),
  )
  const usual = [...usualRows(rows), ...bare]
  const arrival = mode
    ? arrivalCost(estimateCost(tickedItems), mode)
    : 'Each gets the mode of its plugin.'
  const place = [
    sourceLabel(plugin?.entry ?? discovery.source),
    discovery.source.subdir,
    discovery.branch,
    discovery.commit && shortCommit(discovery.commit),
    discovery.download?.version,
  ]

  return (
    <Dialog
      title={title}
      subtitle={place.filter(Boolean).join(' · ')}
      size="full"
      onClose={closeImport}
      status={
        <span className="import-status">
          {tickedItems.length > 0
            ? `Ticked: ${countKinds(tickedItems)}. ${discovery.replaces ? '' : arrival}`
            : ticked.size > 0
              ? `Ticked: ${count(ticked.size, 'plugin')} with no skill, command or agent.`
              : installed
                ? 'You use this source already. Tick what you want to add.'
                : 'Nothing is ticked'}
        </span>
      }
      option={!plugin && <ModeControl value={mode} onChange={setImportMode} />}
      cancel={<Button onPress={backToSource}>{plugin ? 'Cancel' : 'Back'}</Button>}
      confirm={
        <Button
          variant="primary"
          isDisabled={ticked.size === 0}
          onPress={() => void reviewChoice(flow)}
        >
          Next…
        </Button>
      }
    >
      <UnderNotices
        notices={
          <>
            {following.length > 0 && (
              <Notice
                title={`Source ${flow.part + 1} of ${flow.part + 1 + following.length}`}
                action={<Button onPress={() => nextSource(flow)}>Skip this one</Button>}
              >
                Then {withShortPaths(someOf(following, 3))}
              </Notice>
            )}
            {discovery.replaces && (
              <Notice title={`You have ${someOf(discovery.replaces, 3)} already`}>
                This archive takes the place of the earlier one, as an update. Your edits are kept.
              </Notice>
            )}
            {notes.length > 0 && (
              <Notice title="Not all of what you gave was used">
                {[...new Set(notes)].map((note) => (
                  <div key={note}>{note}</div>
                ))}
              </Notice>
            )}
            {mode === 'on-demand' && <OnDemandNotice />}
          </>
        }
      >
        <SplitView
          toolbar={
            <>
              <Checkbox
                aria-label="Tick everything shown"
                isSelected={isAnyTicked}
                isIndeterminate={isAnyTicked && usual.some(({ id }) => !ticked.has(id))}
                onChange={(isOn) => setTicked(isOn ? usual : [...shown, ...rows], isOn)}
              />
              <SearchBox label="Search items" value={query} onChange={setQuery} />
            </>
          }
          list={
            <ItemTree
              groups={shown}
              isSearching={query !== ''}
              ticked={ticked}
              installed={installed}
              forecast={forecast}
              selected={row?.id ?? group?.id}
              onSelect={setSelected}
            />
          }
        >
          {row && (
            <ItemPreview
              key={row.id}
              row={row}
              compatibility={lookUp(forecast?.items, row.item.path)}
            />
          )}
          {!row && group && (
            <GroupPreview
              group={group}
              sourceLeftOut={discovery.leftOut}
              compatibility={lookUp(forecast?.plugins, group.name)}
            />
          )}
          {!group && (
            <EmptyState icon={PackageOpen} title="Nothing matches">
              Try fewer words.
            </EmptyState>
          )}
        </SplitView>
      </UnderNotices>
    </Dialog>
  )
}

function search(groups: readonly Group[], query: string): readonly Group[] {
  const matches = matcherFor(query)
  return groups.flatMap((group) => {
    if (matches(group.name)) return [group]
    const rows = group.rows.filter(({ item }) => matches(item.name, item.description, item.kind))
    return rows.length > 0 || matches(group.description) ? [{ ...group, rows }] : []
  })
}
