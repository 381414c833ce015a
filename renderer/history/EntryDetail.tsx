import { Undo2 } from 'lucide-react'
import { useMemo, useState, type ReactElement } from 'react'
import type {
  FileVersions,
  HistoryDetail,
  OperationSummary,
  SkillVersions,
} from '../../shared/history.ts'
import { shortCommit, someOf } from '../../shared/words.ts'
import { shortPath } from '../app/store.ts'
import { useQuery } from '../app/use-query.ts'
import { DiffControls } from '../diff/DiffControls.tsx'
import { ChangeBadge, FileList, type FileRow } from '../diff/FileList.tsx'
import { StoredDiff } from '../diff/StoredDiff.tsx'
import { Badge, Button } from '../ui/controls.tsx'
import { MenuButton } from '../ui/menus.tsx'
import { Loaded } from '../ui/feedback.tsx'
import { Banner, DetailHeader } from '../ui/panes.tsx'
import { reverse } from './announce.ts'

const AUTHORS: Record<OperationSummary['kind'], string> = {
  operation: 'By Satchel',
  edit: 'By you, Hermes or another program, noticed',
  found: 'Recorded',
}

interface Row extends FileRow {
  readonly skill?: SkillVersions
  readonly file?: FileVersions
}

export function EntryDetail({
  entry,
  skillKey,
}: {
  entry: OperationSummary
  skillKey?: string
}): ReactElement {
  const { id, title, at, kind, commits, skillCount } = entry
  const detail = useQuery('history.entry', { id, key: skillKey })
  const steps = commits.map(({ entry: name, from, to }) => {
    const ids = [...new Set([from, to])].flatMap((commit) => (commit ? [shortCommit(commit)] : []))
    return `${name} ${ids.join(' → ')}`
  })

  return (
    <>
      <DetailHeader title={title} />
      <Banner
        title={`${AUTHORS[kind]} on ${new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}`}
        detail={[`Entry ${id}`, someOf(steps, 2)].filter(Boolean).join(' · ')}
      >
        {kind !== 'found' && (
          <Button icon={Undo2} onPress={() => void reverse({ type: 'undo', id })}>
            {skillCount > 1 ? `Undo for all ${skillCount} skills` : 'Undo this'}
          </Button>
        )}
      </Banner>
      {detail?.ok && detail.value.decisions.length > 0 && (
        <p className="banner muted selectable">{someOf(detail.value.decisions, 4)}</p>
      )}
      {detail?.ok && detail.value.notes.length > 0 && (
        <p className="banner muted selectable">{someOf(detail.value.notes, 4)}</p>
      )}
      <Loaded result={detail}>{(value) => <EntryFiles detail={value} />}</Loaded>
    </>
  )
}

function EntryFiles({ detail }: { detail: HistoryDetail }): ReactElement | null {
  const rows = useMemo(() => rowsOf(detail), [detail])
  const [selected, setSelected] = useState<string>()
  const current = rows.find(({ id }) => id === selected) ?? rows[0]
  if (!current) return null
  const { skill, file } = current
  const labels =
    skill?.summary === 'Conflict'
      ? (['As installed', 'The update that arrived'] as const)
      : (['Before', 'After'] as const)

  return (
    <>
      <FileList rows={rows} selected={current} onSelect={setSelected} />
      <div className="toolbar file-bar">
        <span className="truncate muted spacer">
          {skill ? `${skill.summary}: ${skill.name}` : current.path}
        </span>
        {file && <DiffControls />}
        {skill && skill.restorable.length > 0 && (
          <MenuButton
            label="Restore skill"
            items={skill.restorable.map((side) => [
              `As it was ${side} this entry`,
              () => void reverse({ type: 'restore', id: detail.id, key: skill.key, side }),
            ])}
          />
        )}
      </div>
      {file && <StoredDiff key={current.id} file={file} labels={labels} />}
    </>
  )
}

function rowsOf({ skills, files }: HistoryDetail): Row[] {
  const fileRow = (file: FileVersions, skill?: SkillVersions): Row => ({
    id: `${skill?.key}/${file.path}`,
    owner: skill?.name,
    path: shortPath(file.path),
    marks: (
      <ChangeBadge
        change={file.change}
        by={skill?.summary === 'Conflict' ? 'Upstream' : undefined}
      />
    ),
    skill,
    file,
  })
  return [
    ...skills.flatMap((skill) =>
      skill.files.length > 0
        ? skill.files.map((file) => fileRow(file, skill))
        : [
            {
              id: skill.key,
              owner: skill.name,
              path: '',
              marks: <Badge>{skill.summary}</Badge>,
              skill,
            },
          ],
    ),
    ...files.map((file) => fileRow(file)),
  ]
}
