import { ArrowLeft, ChevronRight, FolderOpen } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { Button as RowButton } from 'react-aria-components'
import type { Output } from '../../shared/ipc.ts'
import { runChange } from '../app/run-change.ts'
import { useQuery } from '../app/use-query.ts'
import { pickForHome } from '../remote/files.ts'
import { Badge, Button, SearchBox } from '../ui/controls.tsx'
import { Loaded } from '../ui/feedback.tsx'
import { fetchForReview } from './store.ts'

type Skills = Output<'playground.tree'>['skills']
const MOST_SHOWN = 300

export function TreeBrowser(): ReactElement {
  const whole = useQuery('playground.tree', { search: '' })
  const [search, setSearch] = useState('')
  return (
    <Loaded result={whole}>
      {({ source, skills }) =>
        source ? (
          <>
            <div className="toolbar">
              <SearchBox label="Search the tree" value={search} onChange={setSearch} />
              <Button
                variant="quiet"
                icon={FolderOpen}
                aria-label="Load another tree"
                onPress={() => void loadTree()}
              />
            </div>
            <div className="candidates">
              {search.trim() ? <Found search={search} /> : <Level skills={skills} />}
            </div>
          </>
        ) : (
          <div className="pane-note stack">
            <p className="muted">
              A capability tree from skill-retriever gives your skills categories, and suggests ones
              that you do not have.
            </p>
            <div className="cluster">
              <Button icon={FolderOpen} onPress={() => void loadTree()}>
                Load a tree…
              </Button>
            </div>
          </div>
        )
      }
    </Loaded>
  )
}

function Found({ search }: { search: string }): ReactElement {
  const found = useQuery('playground.tree', { search })
  return (
    <Loaded result={found}>
      {({ skills }) =>
        skills.length > 0 ? (
          <SkillRows skills={skills} />
        ) : (
          <p className="pane-note muted">Nothing matches.</p>
        )
      }
    </Loaded>
  )
}

function Level({ skills }: { skills: Skills }): ReactElement {
  const [way, setWay] = useState<readonly string[]>([])
  const inside = Map.groupBy(
    skills.filter(({ categories }) => way.every((step, depth) => categories[depth] === step)),
    ({ categories }) => categories[way.length],
  )
  return (
    <>
      {way.length > 0 && (
        <RowButton className="card-row muted" onPress={() => setWay(way.slice(0, -1))}>
          <ArrowLeft />
          <span className="truncate">{way.join(' › ')}</span>
        </RowButton>
      )}
      {[...inside].map(
        ([category, own]) =>
          category !== undefined && (
            <RowButton
              key={category}
              className="card-row"
              onPress={() => setWay([...way, category])}
            >
              <span className="truncate spacer">{category}</span>
              <span className="muted">{own.length}</span>
              <ChevronRight className="muted" />
            </RowButton>
          ),
      )}
      <SkillRows skills={inside.get(undefined) ?? []} />
    </>
  )
}

function SkillRows({ skills }: { skills: Skills }): ReactElement {
  return (
    <>
      {skills.slice(0, MOST_SHOWN).map(({ name, description, url, isInstalled }) => (
        <div key={name} className="card-row" title={description}>
          <div className="row tree-skill spacer">
            <span className="truncate">{name}</span>
            <span className="muted truncate">{description}</span>
          </div>
          {isInstalled ? (
            <Badge tone="good">Installed</Badge>
          ) : (
            url && (
              <Button variant="quiet" onPress={() => void fetchForReview(name, url)}>
                Review
              </Button>
            )
          )}
        </div>
      ))}
      {skills.length > MOST_SHOWN && (
        <p className="pane-note muted">Search to see the other {skills.length - MOST_SHOWN}.</p>
      )}
    </>
  )
}

async function loadTree(): Promise<void> {
  const picked = await pickForHome('tree')
  if (picked) await runChange('playground.loadTree', { path: picked })
}
