// The list and detail panes that most screens are made of.
import type { ReactElement, ReactNode } from 'react'
import {
  Collection,
  Header,
  ListBox,
  ListBoxItem,
  ListBoxSection,
  ListLayout,
  Virtualizer,
} from 'react-aria-components'
import './panes.css'

interface SplitViewProps {
  /** Leaves more room for the detail, as a diff needs. */
  readonly isNarrow?: boolean
  readonly toolbar: ReactNode
  readonly list: ReactNode
  readonly children: ReactNode
}

export function SplitView({ isNarrow, toolbar, list, children }: SplitViewProps): ReactElement {
  return (
    <div className={isNarrow ? 'split-view narrow' : 'split-view'}>
      <section className="list-pane">
        <div className="toolbar">{toolbar}</div>
        {list}
      </section>
      <section className="detail-pane">{children}</section>
    </div>
  )
}

interface RowListProps<T> {
  readonly label: string
  readonly rows: readonly T[]
  readonly rowHeight: number
  readonly selected?: T
  readonly idOf: (row: T) => string
  readonly textOf: (row: T) => string
  /** The heading that a row stands under. Rows of one group have to be next to each other. */
  readonly groupOf?: (row: T) => string
  readonly onSelect: (id: string) => void
  readonly children: (row: T) => ReactNode
}

/** Draws only the rows in view. The arrow keys move the selection. */
export function RowList<T extends object>({
  label,
  rows,
  rowHeight,
  selected,
  idOf,
  textOf,
  groupOf,
  onSelect,
  children,
}: RowListProps<T>): ReactElement {
  const item = (row: T): ReactElement => (
    <ListBoxItem className="row" id={idOf(row)} textValue={textOf(row)}>
      {children(row)}
    </ListBoxItem>
  )
  return (
    <Virtualizer
      layout={ListLayout}
      layoutOptions={{ rowSize: rowHeight, headingSize: 30, padding: 6, gap: 1 }}
    >
      <ListBox
        className="row-list"
        aria-label={label}
        selectionMode="single"
        selectionBehavior="replace"
        disallowEmptySelection
        selectedKeys={selected ? [idOf(selected)] : []}
        onSelectionChange={([key]) => onSelect(String(key))}
      >
        {groupOf ? (
          [...Map.groupBy(rows, groupOf)].map(([heading, members]) => (
            <ListBoxSection key={heading} id={`group ${heading}`}>
              <Header className="row-heading">
                {heading} <span>{members.length}</span>
              </Header>
              <Collection items={members}>{item}</Collection>
            </ListBoxSection>
          ))
        ) : (
          <Collection items={rows}>{item}</Collection>
        )}
      </ListBox>
    </Virtualizer>
  )
}

interface DetailHeaderProps {
  readonly title: string
  readonly badges?: ReactNode
  readonly children?: ReactNode
}

export function DetailHeader({ title, badges, children }: DetailHeaderProps): ReactElement {
  return (
    <header className="toolbar detail-header">
      <h1 className="truncate" title={title}>
        {title}
      </h1>
      {badges}
      <span className="spacer" />
      {children}
    </header>
  )
}

export function DetailBody({ children }: { children: ReactNode }): ReactElement {
  return <div className="detail-body stack">{children}</div>
}

export function Facts({
  facts,
}: {
  facts: readonly (readonly [term: string, value: ReactNode])[]
}): ReactElement {
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => Boolean(value))
        .map(([term, value]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd className="selectable">{value}</dd>
          </div>
        ))}
    </dl>
  )
}
