import { Download } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Compatibility } from '../../shared/compatibility.ts'
import type { LeftOut } from '../../shared/sources.ts'
import { someOf } from '../../shared/words.ts'
import { useQuery } from '../app/use-query.ts'
import { CompatibilityView } from '../compatibility/CompatibilityView.tsx'
import { countExtensions } from '../extensions/words.ts'
import { Badge, Button } from '../ui/controls.tsx'
import { Loaded, Notes, Notice, ProblemNotice, ProgressView } from '../ui/feedback.tsx'
import { countKinds } from '../ui/KindIcon.tsx'
import { MarkdownView, SourceView } from '../ui/MarkdownView.tsx'
import { DetailBody, DetailHeader, Facts } from '../ui/panes.tsx'
import type { Group, ItemRow } from './groups.ts'
import { fetchRemote } from './store.ts'

export function GroupPreview({
  group,
  sourceLeftOut,
  compatibility,
}: {
  compatibility?: Compatibility
  group: Group
  sourceLeftOut: readonly LeftOut[]
}): ReactElement {
  const { remote, rows, extensions } = group
  const items = rows.map(({ item }) => item)
  const undeclared = items.filter(({ selected }) => !selected)
  const isAtHand = !remote || remote.state === 'fetched'

  return (
    <>
      <DetailHeader title={group.name} badges={<Badge>plugin</Badge>} />
      <DetailBody>
        {group.description && <p className="selectable">{group.description}</p>}
        <Facts
          facts={[
            ['Repository', remote?.url],
            ['Folder', !remote && group.source.subdir],
            [
              'Holds',
              isAtHand &&
                (items.length > 0 || extensions.length === 0) &&
                countKinds(items.filter(({ selected }) => selected)),
            ],
            [
              'Runs',
              extensions.length > 0 &&
                `${countExtensions(extensions)}, once you allow ${extensions.length === 1 && extensions[0]?.kind === 'server' ? 'it' : 'them'} in Review`,
            ],
            ['Undeclared', undeclared.length > 0 && `${countKinds(undeclared)}, left unticked`],
            ['Needs', group.dependencies.join(', ')],
            ['Options', group.options.map(({ title }) => title).join(', ')],
          ]}
        />
        {compatibility && <h2>If only this plugin is added</h2>}
        <CompatibilityView compatibility={compatibility} />
        {remote?.problem && <ProblemNotice problem={remote.problem} />}
        {remote?.state === 'fetching' && (
          <ProgressView progress={{ message: `Fetching ${remote.url}` }} />
        )}
        {remote?.state === 'listed' && (
          <Notice
            title="This plugin is not in the marketplace itself."
            action={
              <Button icon={Download} onPress={() => void fetchRemote(group)}>
                Fetch it
              </Button>
            }
          >
            Satchel contacts it only when you ask.
          </Notice>
        )}
        <LeftOutList title="Not imported from this plugin" parts={group.leftOut} />
        <LeftOutList title="Not imported from this source" parts={sourceLeftOut} />
        {rows.length > 0 && (
          <p className="muted">
            Select an item in the list to read it, and to see what Hermes gets.
          </p>
        )}
      </DetailBody>
    </>
  )
}

function LeftOutList({
  title,
  parts,
}: {
  title: string
  parts: readonly LeftOut[]
}): ReactElement | null {
  if (parts.length === 0) return null
  return (
    <>
      <h2>{title}</h2>
      {parts.map(({ what, why }) => (
        <Notice key={what} title={what}>
          {why}
        </Notice>
      ))}
    </>
  )
}

export function ItemPreview({
  row: { item, ref },
  compatibility,
}: {
  row: ItemRow
  compatibility?: Compatibility
}): ReactElement {
  const preview = useQuery('source.preview', { ref, path: item.path })
  return (
    <>
      <DetailHeader title={item.name} badges={<Badge>{item.kind}</Badge>} />
      <DetailBody>
        {item.reason && <Notice title="Not ticked by default.">{item.reason}</Notice>}
        {!item.problem && <CompatibilityView compatibility={compatibility} isOfItem />}
        <Loaded result={preview}>
          {({ original, translated, files, notes }) => (
            <>
              {item.kind !== 'agent' && item.description && (
                <p className="selectable">{item.description}</p>
              )}
              <Facts
                facts={[
                  ['Path', <code key="path">{item.path}</code>],
                  ['Files', files.length > 1 && someOf(files, 6)],
                  ['Adapted', notes.length > 0 && <Notes key="notes" notes={notes} />],
                ]}
              />
              {item.kind === 'agent' ? (
                <div className="side-by-side">
                  <h2>Claude Code agent</h2>
                  <h2>Hermes delegation skill</h2>
                  <SourceView text={original} />
                  <SourceView text={translated} />
                </div>
              ) : (
                <MarkdownView text={translated} />
              )}
            </>
          )}
        </Loaded>
      </DetailBody>
    </>
  )
}
