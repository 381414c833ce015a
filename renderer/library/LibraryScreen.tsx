import { LibraryBig, Plus, Sparkles, TriangleAlert } from 'lucide-react'
import { useMemo, type ReactElement } from 'react'
import type { LibrarySkill } from '../../shared/library.ts'
import { searchSkills } from '../../shared/search.ts'
import { offerStarterSet } from '../discover/store.ts'
import { startImport } from '../import/store.ts'
import { Button, SearchBox } from '../ui/controls.tsx'
import { EmptyState, Loaded, NoMatch } from '../ui/feedback.tsx'
import { KindIcon } from '../ui/KindIcon.tsx'
import { RowList, SplitView } from '../ui/panes.tsx'
import { withoutEntryPrefix } from '../ui/text.ts'
import { originLabel } from './origin.ts'
import { SkillDetail } from './SkillDetail.tsx'
import { useLibrary } from './store.ts'

export function LibraryScreen(): ReactElement {
  const list = useLibrary((state) => state.list)
  return (
    <Loaded result={list}>
      {(skills) => (skills.length > 0 ? <Skills skills={skills} /> : <NoSkills />)}
    </Loaded>
  )
}

function NoSkills(): ReactElement {
  return (
    <EmptyState
      icon={LibraryBig}
      title="This Hermes has no skills yet"
      action={
        <>
          <Button variant="primary" icon={Plus} onPress={() => startImport()}>
            Import plugins
          </Button>
          <Button icon={Sparkles} onPress={() => void offerStarterSet()}>
            Fetch a starter set
          </Button>
        </>
      }
    >
      Every skill that Hermes sees appears here, whoever put it there. The starter set is a few
      skills from Aitherium and Anthropic, for you to review.
    </EmptyState>
  )
}

function Skills({ skills }: { skills: readonly LibrarySkill[] }): ReactElement {
  const { query, selected } = useLibrary()
  const shown = useMemo(
    () => searchSkills(skills, query, ({ origin }) => originLabel(origin)),
    [skills, query],
  )
  const current = shown.find(({ directory }) => directory === selected) ?? shown[0]

  return (
    <SplitView
      toolbar={
        <SearchBox
          label="Search skills"
          value={query}
          onChange={(text) => useLibrary.setState({ query: text })}
        />
      }
      list={
        <RowList
          label="Skills"
          rows={shown}
          rowHeight={50}
          selected={current}
          idOf={({ directory }) => directory}
          textOf={({ name }) => name}
          onSelect={(directory) => useLibrary.setState({ selected: directory })}
        >
          {(skill) => <SkillRow skill={skill} />}
        </RowList>
      }
    >
      {current ? (
        <SkillDetail key={current.directory} skill={current} />
      ) : (
        <NoMatch what="skill" onClear={() => useLibrary.setState({ query: '' })} />
      )}
    </SplitView>
  )
}

function SkillRow({ skill }: { skill: LibrarySkill }): ReactElement {
  const { origin, name } = skill
  const shortName = withoutEntryPrefix(name, origin.type === 'plugin' ? origin.name : null)
  return (
    <>
      <span className="row-line" title={name}>
        <KindIcon kind={skill.kind} />
        <strong className="truncate">{shortName}</strong>
        {skill.unavailable && (
          <TriangleAlert color="var(--caution)" aria-label="Hermes will not load it" />
        )}
        <span className="origin muted truncate">{originLabel(origin)}</span>
      </span>
      <span className="muted truncate">{skill.description || 'No description'}</span>
    </>
  )
}
