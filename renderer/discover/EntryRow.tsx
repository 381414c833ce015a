import type { ReactElement } from 'react'
import { revealHidden } from '../../shared/scan.ts'
import { describeContents, type TapEntry } from '../../shared/taps.ts'
import { useQuery } from '../app/use-query.ts'
import { CompatibilityBadge } from '../compatibility/CompatibilityView.tsx'
import { Badge } from '../ui/controls.tsx'

export function EntryRow({ entry }: { entry: TapEntry }): ReactElement {
  const { name, description, source, trust, license, compatibility } = entry
  const facts =
    entry.kind === 'skill'
      ? [source, trust, license ?? 'no licence']
      : [entry.contents && describeContents(entry), source, license]
  return (
    <>
      <span className="row-line">
        <strong className="truncate">{revealHidden(name)}</strong>
        <span className="muted spacer">{entry.kind}</span>
        {entry.installed ? (
          <Badge tone="good">Installed</Badge>
        ) : entry.held ? (
          <HeldBadge entry={entry} />
        ) : (
          <CompatibilityBadge compatibility={compatibility ?? undefined} isQuiet />
        )}
      </span>
      <span className="muted truncate">{description}</span>
      <span className="muted truncate">{facts.filter(Boolean).join(' · ')}</span>
    </>
  )
}

/** A tap knows only that it is held back. Review knows whether it still waits. */
function HeldBadge({ entry }: { entry: TapEntry }): ReactElement {
  const list = useQuery('review.list', undefined)
  const versions = (list?.ok ? list.value : []).filter((item) =>
    entry.kind === 'plugin'
      ? item.entry === entry.entry
      : item.origin.address.toLowerCase().includes(entry.source.toLowerCase()) &&
        [entry.name, `${item.entry}-${entry.name}`].includes(item.name),
  )
  const isTurnedDown = versions.length > 0 && versions.every(({ state }) => state !== 'waiting')
  return isTurnedDown ? <Badge>Turned down</Badge> : <Badge tone="caution">In Review</Badge>
}
