import type { ReactElement } from 'react'
import { byteSize } from '../../shared/words.ts'
import { runChange } from '../app/run-change.ts'
import { useQuery } from '../app/use-query.ts'
import { Button } from '../ui/controls.tsx'
import { Loaded } from '../ui/feedback.tsx'
import { showToast } from '../ui/toasts.ts'
import { Section } from './Section.tsx'

export function CacheSettings(): ReactElement {
  const bytes = useQuery('history.cacheBytes', undefined)
  return (
    <Section
      title="Cache"
      about="Copies of the sources that you import from. Freeing space keeps what your plugins, waiting updates and taps need."
    >
      <Loaded result={bytes}>
        {(value) => (
          <div className="cluster">
            <Button onPress={() => void freeCache()}>Free up space</Button>
            <span className="muted">{value === 0 ? 'Empty' : `Takes ${byteSize(value)}`}</span>
          </div>
        )}
      </Loaded>
    </Section>
  )
}

function freeCache(): Promise<boolean> {
  return runChange('history.freeCache', undefined, {
    working: 'Freeing the cache',
    onDone: ({ freed }) =>
      showToast({ title: freed === 0 ? 'Nothing to free' : `Freed ${byteSize(freed)}` }),
  })
}
