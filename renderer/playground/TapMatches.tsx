import { ChevronRight } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button as RowButton } from 'react-aria-components'
import { notAdded, SUGGESTED_MARKETPLACES } from '../../shared/taps.ts'
import { useQuery } from '../app/use-query.ts'
import { searchFor } from '../discover/store.ts'
import { Fetching, SuggestedTaps } from '../discover/SuggestedTaps.tsx'
import { useSearch } from '../discover/use-search.ts'
import { usePlayground } from './store.ts'

const SHOWN = 3
/** Enough to leave some once the installed ones are taken out. */
const ASKED = 20

/** For a request that no skill fits well: what the taps have, and one more marketplace to search. */
export function TapMatches(): ReactElement | null {
  const request = usePlayground((state) => state.request)
  const list = useQuery('taps.list', undefined)
  const result = useSearch({ query: request, limit: ASKED })?.result
  if (!list?.ok || !result?.ok) return null
  const matches = result.value.entries.filter(({ installed }) => !installed).slice(0, SHOWN)
  const suggested = notAdded(SUGGESTED_MARKETPLACES, list.value.taps).slice(0, 1)
  if (matches.length + suggested.length === 0) return null

  return (
    <section className="suggestions" aria-label="In marketplaces">
      {matches.length > 0 && <h3 className="row-heading">Closest in your taps</h3>}
      {matches.map(({ name, kind, description, reference }) => (
        <RowButton
          key={reference}
          className="card-row"
          onPress={() => searchFor(request, reference)}
        >
          <span className="truncate spacer" title={description}>
            {name}
          </span>
          <span className="muted">{kind}</span>
          <ChevronRight className="muted" />
        </RowButton>
      ))}
      {suggested.length > 0 && (
        <>
          <h3 className="row-heading">Search a marketplace for this</h3>
          <div className="stack">
            <SuggestedTaps suggested={suggested} />
            <Fetching />
          </div>
        </>
      )}
    </section>
  )
}
