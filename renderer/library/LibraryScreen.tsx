import { LibraryBig, Plus, SearchX, TriangleAlert } from 'lucide-react'
import { useMemo, type ReactElement } from 'react'
import type { LibrarySkill } from '../../shared/library.ts'
import { startImport } from '../import/store.ts'
import { Button, SearchBox } from '../ui/controls.tsx'
import { EmptyState, Loaded } from '../ui/feedback.tsx'
import { KindIcon } from '../ui/KindIcon.tsx'
import { RowList, SplitView } from '../ui/panes.tsx'
import { matcherFor } from '../ui/text.ts'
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
        <Button variant="primary" icon={Plus} onPress={() => startImport()}>
          Import plugins
        </Button>
      }
    >
      Every skill that Hermes sees appears here, whoever put it there.
    </EmptyState>
  )
}

function Skills({ skills }: { skills: readonly LibrarySkill[] }): ReactElement {
  const { query, selected } = useLibrary()
  const shown = useMemo(() => search(skills, query), [skills, query])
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
        <EmptyState
          icon={SearchX}
          title="No skill matches"
          action={
            <Button onPress={() => useLibrary.setState({ query: '' })}>Clear the search</Button>
          }
        >
          The search looks at names, descriptions and origins.
        </EmptyState>
      )}
    </SplitView>
  )
}

function SkillRow({ skill }: { skill: LibrarySkill }): ReactElement {
  const { origin, name } = skill
  // An agent's name begins with its plugin's, which would crowd out the part that differs.
  const shortName = origin.type === 'plugin' ? name.replace(`${origin.name}/agent/`, '') : name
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

/** Skills that match by name come first. */
function search(skills: readonly LibrarySkill[], query: string): LibrarySkill[] {
  const matches = matcherFor(query)
  const found = skills.filter(({ name, description, origin }) =>
    matches(name, description, originLabel(origin)),
  )
  return [
    ...found.filter(({ name }) => matches(name)),
    ...found.filter(({ name }) => !matches(name)),
  ]
}
