import { ChevronRight, CircleAlert } from 'lucide-react'
import { useState, type KeyboardEvent, type ReactElement } from 'react'
import {
  Button,
  Collection,
  ListLayout,
  Tree,
  TreeItem,
  TreeItemContent,
  Virtualizer,
  type Key,
} from 'react-aria-components'
import { Badge, Checkbox } from '../ui/controls.tsx'
import { KindIcon } from '../ui/KindIcon.tsx'
import { usualRows, type Group, type ItemRow } from './groups.ts'
import { fetchRemote, setTicked } from './store.ts'

interface ItemTreeProps {
  readonly groups: readonly Group[]
  readonly isSearching: boolean
  readonly ticked: ReadonlySet<string>
  readonly installed?: ReadonlySet<string>
  readonly selected?: string
  readonly onSelect: (id: string) => void
}

/** The selection is what the preview shows. Ticks are separate, and Space toggles them. */
export function ItemTree({
  groups,
  isSearching,
  ticked,
  installed,
  selected,
  onSelect,
}: ItemTreeProps): ReactElement {
  const [expanded, setExpanded] = useState<Set<Key>>(
    () => new Set(groups.length <= 3 ? groups.map(({ id }) => id) : []),
  )

  function toggleSelected(event: KeyboardEvent): void {
    if (event.key !== ' ' || event.target instanceof HTMLInputElement) return
    event.preventDefault()
    event.stopPropagation()
    const group = groups.find(({ id }) => id === selected)
    const row = groups.flatMap(({ rows }) => rows).find(({ id }) => id === selected)
    if (group) tickGroup(group, !group.rows.some(({ id }) => ticked.has(id)))
    if (row && !row.item.problem) setTicked([row], !ticked.has(row.id))
  }

  return (
    <div className="item-tree" onKeyDownCapture={toggleSelected}>
      <Virtualizer layout={ListLayout} layoutOptions={{ rowSize: 28, padding: 6 }}>
        <Tree
          className="row-list"
          aria-label="Plugins and their items"
          items={groups}
          dependencies={[ticked]}
          selectionMode="single"
          selectionBehavior="replace"
          escapeKeyBehavior="none"
          disallowEmptySelection
          selectedKeys={selected ? [selected] : []}
          onSelectionChange={([key]) => onSelect(String(key))}
          expandedKeys={isSearching ? groups.map(({ id }) => id) : expanded}
          onExpandedChange={isSearching ? undefined : setExpanded}
        >
          {(group) => (
            <TreeItem className="row tree-row" textValue={group.name}>
              <TreeItemContent>
                <GroupLine
                  group={group}
                  ticked={ticked}
                  isInstalled={group.rows.some(({ item }) => installed?.has(item.path))}
                />
              </TreeItemContent>
              <Collection items={group.rows} dependencies={[ticked]}>
                {(row) => (
                  <TreeItem className="row tree-row" textValue={row.item.name}>
                    <TreeItemContent>
                      <ItemLine
                        row={row}
                        isTicked={ticked.has(row.id)}
                        isInstalled={installed?.has(row.item.path)}
                      />
                    </TreeItemContent>
                  </TreeItem>
                )}
              </Collection>
            </TreeItem>
          )}
        </Tree>
      </Virtualizer>
    </div>
  )
}

function tickGroup(group: Group, isOn: boolean): void {
  if (group.remote?.state === 'listed') void fetchRemote(group)
  else setTicked(isOn ? usualRows(group.rows) : group.rows, isOn)
}

function GroupLine({
  group,
  ticked,
  isInstalled,
}: {
  group: Group
  ticked: ReadonlySet<string>
  isInstalled: boolean
}): ReactElement {
  const { name, rows, remote } = group
  const amount = rows.filter(({ id }) => ticked.has(id)).length
  const isUnfetched = remote !== undefined && remote.state !== 'fetched'
  return (
    <span className="row-line">
      <Button slot="chevron" className="chevron">
        <ChevronRight />
      </Button>
      <Checkbox
        aria-label={`Import ${name}`}
        isSelected={amount > 0}
        isIndeterminate={amount > 0 && usualRows(rows).some(({ id }) => !ticked.has(id))}
        isDisabled={rows.length === 0 && remote?.state !== 'listed'}
        onChange={(isOn) => tickGroup(group, isOn)}
      />
      <strong className="truncate spacer">{name}</strong>
      {isInstalled && <Badge tone="good">In use</Badge>}
      {remote?.problem && <Badge tone="danger">Failed</Badge>}
      {isUnfetched && !remote.problem && (
        <Badge>{remote.state === 'fetching' ? 'Fetching…' : 'Remote'}</Badge>
      )}
      {!isUnfetched && (
        <span className="muted">{rows.length > 0 ? `${amount}/${rows.length}` : 'No items'}</span>
      )}
    </span>
  )
}

function ItemLine({
  row,
  isTicked,
  isInstalled,
}: {
  row: ItemRow
  isTicked: boolean
  isInstalled?: boolean
}): ReactElement {
  const { name, kind, selected, problem } = row.item
  return (
    <span className="row-line item-line">
      <Checkbox
        aria-label={`Import ${name}`}
        isSelected={isTicked}
        isDisabled={Boolean(problem) && !isTicked}
        onChange={(isOn) => setTicked([row], isOn)}
      />
      <KindIcon kind={kind} />
      <span className="truncate spacer">{name}</span>
      {problem && <CircleAlert color="var(--danger)" aria-label="Cannot be imported" />}
      {isInstalled && <Badge tone="good">Installed</Badge>}
      {!selected && <Badge>Undeclared</Badge>}
    </span>
  )
}
