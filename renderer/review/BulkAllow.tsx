import { useState, type ReactNode } from 'react'
import { Button as Link } from 'react-aria-components'
import { bulkOf, isExtension, type ReviewItem } from '../../shared/review.ts'
import { revealHidden } from '../../shared/scan.ts'
import { count, someOf } from '../../shared/words.ts'
import { useQuery } from '../app/use-query.ts'
import { withoutEntryPrefix } from '../ui/text.ts'
import { AllowButton } from './AllowButton.tsx'
import { allow } from './store.ts'

/** Each has to be scanned for it, so more are summed up only on request. */
const MOST_SUMMED_UP = 300

/** For the pack that is in view, as far as the search shows it. */
export function BulkAllow({
  entry,
  items,
  shown,
}: {
  entry: string
  items: readonly ReviewItem[]
  shown: readonly ReviewItem[]
}): ReactNode {
  const [askedFor, setAskedFor] = useState<string>()
  const visible = new Set(shown)
  const bulk = bulkOf(items, entry).filter((item) => visible.has(item))
  if (bulk.length < 2) return null
  const areUpdates = bulk.some(({ isUpdate }) => isUpdate)
  const names = bulk.map(({ name }) => revealHidden(withoutEntryPrefix(name, entry)))
  const left =
    items.filter((item) => item.entry === entry && item.state === 'waiting' && !isExtension(item))
      .length - bulk.length
  return (
    <div className="list-footer">
      <p className="muted">
        {areUpdates
          ? `Of ${entry}: changes with no new host, credential, finding or program of consequence.`
          : `New from ${entry}: ${someOf(names, 3)}.`}
        {!areUpdates &&
          (bulk.length <= MOST_SUMMED_UP || askedFor === entry ? (
            <Reach items={bulk} />
          ) : (
            <>
              {' '}
              <Link className="link" onPress={() => setAskedFor(entry)}>
                List their hosts and credentials.
              </Link>
            </>
          ))}
        {left > 0 && ` Leaves out ${count(left, 'item')}.`}
      </p>
      <AllowButton onAllow={() => void allow(bulk)}>
        Allow all {bulk.length} {areUpdates ? 'routine updates' : 'without findings'}
      </AllowButton>
    </div>
  )
}

function Reach({ items }: { items: readonly ReviewItem[] }): ReactNode {
  const reach = useQuery('review.reach', { keys: items.map(({ key }) => key) })
  if (!reach) return ' Looking for their hosts…'
  if (!reach.ok) return ` Their hosts could not be listed: ${reach.problem.message}`
  const { hosts, credentials } = reach.value
  if (hosts.length + credentials.length === 0)
    return ' They contact no host and read no credential.'
  const sentence = (verb: string, names: readonly string[]): string =>
    names.length > 0 ? ` They ${verb} ${someOf(names, 3)}.` : ''
  return (
    <span title={revealHidden([...hosts, ...credentials].join('\n'))}>
      {revealHidden(sentence('contact', hosts) + sentence('read', credentials))}
    </span>
  )
}
