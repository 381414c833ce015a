import { Trash2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { runChange } from '../app/run-change.ts'
import { useQuery } from '../app/use-query.ts'
import { announcing } from '../history/announce.ts'
import { trust } from '../review/store.ts'
import { AddField } from '../ui/AddField.tsx'
import { Button } from '../ui/controls.tsx'
import { Loaded } from '../ui/feedback.tsx'
import { Section } from './Section.tsx'

export function TrustSettings(): ReactElement {
  const trusted = useQuery('trust.list', undefined)
  return (
    <Section
      title="Trusted sources"
      about="Skills from these are installed without review, unless one is dangerous."
    >
      <Loaded result={trusted}>
        {(sources) =>
          sources.length > 0 && (
            <ul className="card-list">
              {sources.map((source) => (
                <li key={source} className="card-row">
                  <span className="truncate spacer">{source}</span>
                  <Button
                    variant="quiet"
                    icon={Trash2}
                    aria-label={`Stop trusting ${source}`}
                    onPress={() => void distrust(source)}
                  />
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <AddField
        label="Owner or repository"
        placeholder="owner, or owner/repo"
        verb="Trust"
        onAdd={trust}
      />
    </Section>
  )
}

function distrust(source: string): Promise<boolean> {
  const onDone = announcing(`${source} is no longer trusted`, 'What is installed from it stays.')
  return runChange('trust.remove', { source }, { onDone })
}
