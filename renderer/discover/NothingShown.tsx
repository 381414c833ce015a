import { Compass, Download, Plus, SearchX } from 'lucide-react'
import type { ReactElement } from 'react'
import { hasInstallCommand } from '../../shared/pasted.ts'
import {
  namesSource,
  notAdded,
  SUGGESTED_MARKETPLACES,
  type TapSummary,
} from '../../shared/taps.ts'
import { startImport } from '../import/store.ts'
import { Button } from '../ui/controls.tsx'
import { EmptyState } from '../ui/feedback.tsx'
import { addTap, install, manageTaps, tapNamedBy, useDiscover } from './store.ts'
import { Fetching, SuggestedTaps } from './SuggestedTaps.tsx'

/** Some references name a single skill in a way that only an install knows. */
export function openSource(text: string): void {
  if (/^(?:hermes|agentskills):|^\S+\.md$/i.test(text)) void install({ reference: text })
  else startImport(text)
}

export function NothingShown({
  query,
  taps,
}: {
  query: string
  taps: readonly TapSummary[]
}): ReactElement {
  const suggested = notAdded(SUGGESTED_MARKETPLACES, taps)
  return (
    <div className="discover-empty">
      {namesSource(query) ? <SourceOffer text={query} /> : <NoResults query={query} taps={taps} />}
      <Fetching />
      {!namesSource(query) && suggested.length > 0 && <SuggestedTaps suggested={suggested} />}
    </div>
  )
}

function SourceOffer({ text }: { text: string }): ReactElement {
  const add = async (): Promise<void> => {
    if (await addTap(text)) useDiscover.setState({ query: '' })
  }
  return (
    <EmptyState
      icon={Download}
      title="Import what this names"
      action={
        <>
          <Button variant="primary" onPress={() => openSource(text)}>
            Fetch it
          </Button>
          {!hasInstallCommand(tapNamedBy(text)) && (
            <Button onPress={() => void add()}>Add as a tap</Button>
          )}
        </>
      }
    >
      It is only read, and never run. Nothing from the community is installed before you have
      reviewed it.
    </EmptyState>
  )
}

function NoResults({ query, taps }: { query: string; taps: readonly TapSummary[] }): ReactElement {
  if (taps.some(({ fetchedAt }) => fetchedAt))
    return (
      <EmptyState
        icon={SearchX}
        title="Nothing in your taps matches"
        action={
          <Button onPress={() => useDiscover.setState({ query: '', kind: undefined })}>
            Show all
          </Button>
        }
      >
        Try other words, or add another marketplace.
      </EmptyState>
    )
  return (
    <EmptyState
      icon={Compass}
      title={query ? 'Choose where to search' : 'Find plugins and skills'}
      action={
        <Button icon={Plus} onPress={() => manageTaps(true)}>
          Add a tap
        </Button>
      }
    >
      Pick a marketplace below, or add a tap of your own. Satchel fetches it when you do, and then
      searches it offline.
    </EmptyState>
  )
}
