import { Trash2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { call } from '../api.ts'
import { useQuery } from '../app/use-query.ts'
import { report, trust } from '../review/store.ts'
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

async function distrust(source: string): Promise<void> {
  report(
    await call('trust.remove', { source }),
    `${source} is no longer trusted`,
    'What is installed from it stays.',
  )
}
