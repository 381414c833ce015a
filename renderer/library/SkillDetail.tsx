import { ArrowLeft, File, SquarePen } from 'lucide-react'
import { useCallback, useState, type ReactElement, type ReactNode } from 'react'
import { Button as RowButton } from 'react-aria-components'
import { lookUp } from '../../shared/compatibility.ts'
import type { LibrarySkill, SkillFile } from '../../shared/library.ts'
import { byteSize, count } from '../../shared/words.ts'
import { shortPath, showScreen, withShortPaths } from '../app/store.ts'
import { useQuery } from '../app/use-query.ts'
import { ConditionBadge } from '../changes/ConditionBadge.tsx'
import { showInChanges } from '../changes/store.ts'
import { CompatibilityView } from '../compatibility/CompatibilityView.tsx'
import { editSkill } from '../editor/store.ts'
import { SkillMode } from '../modes/SkillMode.tsx'
import { showPlugin, takeOver } from '../plugins/store.ts'
import { Button, Segments } from '../ui/controls.tsx'
import { MenuButton } from '../ui/menus.tsx'
import { Loaded, Notice } from '../ui/feedback.tsx'
import { MarkdownView, SourceView } from '../ui/MarkdownView.tsx'
import { DetailBody, DetailHeader, Facts } from '../ui/panes.tsx'
import { skillMenu } from './actions.ts'
import { editsSentence, originSentence } from './origin.ts'
import { SkillScan } from './SkillScan.tsx'

const SKILL_FILE = 'SKILL.md'
type View = 'rendered' | 'source' | 'files' | 'scan'

export function SkillDetail({ skill }: { skill: LibrarySkill }): ReactElement {
  const { directory, key, name } = skill
  const changes = useQuery('changes.list', undefined)
  const status = changes?.ok ? changes.value.find((one) => one.key === key) : undefined
  const [{ view, file }, setShown] = useState<{ view: View; file: string }>({
    view: 'rendered',
    file: SKILL_FILE,
  })
  const open = useCallback((path: string) => setShown({ view: 'rendered', file: path }), [])
  const files = useQuery('library.files', { directory })
  const views = [
    ['rendered', 'Rendered'],
    ['source', 'Source'],
    ['files', files?.ok ? `Files (${files.value.length})` : 'Files'],
    ['scan', 'Scan'],
  ] as const

  return (
    <>
      <DetailHeader title={name} badges={status && <ConditionBadge state={status.state} />}>
        {status && <Button onPress={() => showInChanges(key)}>Show changes</Button>}
        <Button
          variant="quiet"
          icon={SquarePen}
          aria-label="Edit"
          onPress={() => void editSkill(directory)}
        />
        <MenuButton label="More" isCompact items={skillMenu([skill], file)} />
      </DetailHeader>
      <DetailBody>
        <SkillMode skill={skill} />
        {!skill.isDisabled && skill.unavailable && (
          <Notice
            tone="caution"
            title="Hermes will not load this skill."
            action={
              skill.origin.type !== 'bundled' && (
                <Button onPress={() => showScreen('doctor')}>Doctor</Button>
              )
            }
          >
            {withShortPaths(skill.unavailable)}
          </Notice>
        )}
        {key && skill.origin.type === 'plugin' && !skill.isDisabled && !skill.unavailable && (
          <SkillCompatibility skillKey={key} entry={skill.origin.name} />
        )}
        {key && skill.origin.type === 'hub' && (
          <Notice
            title={editsSentence(skill.origin)}
            action={<Button onPress={() => void takeOver(key, name)}>Take over…</Button>}
          >
            Let Satchel manage it, and they are merged instead.
          </Notice>
        )}
        {skill.description && <p className="selectable">{skill.description}</p>}
        <Facts
          facts={[
            ['Origin', originSentence(skill.origin)],
            ['Used', skill.uses > 0 ? count(skill.uses, 'time') : 'Never'],
            ['Folder', <code key="folder">{shortPath(directory)}</code>],
          ]}
        />
        <div className="cluster">
          <Segments
            label="View"
            options={views}
            value={view}
            onChange={(next) => setShown({ view: next, file })}
          />
          {(view === 'rendered' || view === 'source') && file !== SKILL_FILE && (
            <>
              <Button
                variant="quiet"
                icon={ArrowLeft}
                aria-label={`Back to ${SKILL_FILE}`}
                onPress={() => open(SKILL_FILE)}
              />
              <code className="truncate">{file}</code>
            </>
          )}
        </div>
        {view === 'scan' ? (
          <SkillScan skill={skill} onOpen={(path) => setShown({ view: 'source', file: path })} />
        ) : view === 'files' ? (
          <Loaded result={files}>{(list) => <FileList files={list} onOpen={open} />}</Loaded>
        ) : (
          <FileView
            directory={directory}
            file={file}
            isRendered={view === 'rendered'}
            onOpen={open}
          />
        )}
      </DetailBody>
    </>
  )
}

/** Nothing for a skill that works. */
function SkillCompatibility({
  skillKey,
  entry,
}: {
  skillKey: string
  entry: string
}): ReactElement {
  const report = useQuery('plugins.compatibility', undefined)
  return (
    <CompatibilityView
      isOfItem
      compatibility={report?.ok ? lookUp(report.value.items, skillKey) : undefined}
      remedyFor={({ code, supply }) =>
        supply !== undefined || code === 'missing-option' || code === 'outdated'
          ? ['Show the plugin', () => showPlugin(entry)]
          : undefined
      }
    />
  )
}

function FileList({
  files,
  onOpen,
}: {
  files: readonly SkillFile[]
  onOpen: (file: string) => void
}): ReactElement {
  return (
    <div className="card-list">
      {files.map(({ path, size }) => (
        <RowButton key={path} className="card-row" onPress={() => onOpen(path)}>
          <File className="muted" />
          <code className="truncate spacer">{path}</code>
          <span className="muted">{byteSize(size)}</span>
        </RowButton>
      ))}
    </div>
  )
}

interface FileViewProps {
  readonly directory: string
  readonly file: string
  readonly isRendered: boolean
  readonly onOpen: (file: string) => void
}

function FileView({ directory, file, isRendered, onOpen }: FileViewProps): ReactNode {
  const content = useQuery('library.read', { directory, file })
  const followLink = useCallback(
    (href: string) =>
      onOpen(decodeURIComponent(new URL(href, `file:///${file}`).pathname.slice(1))),
    [file, onOpen],
  )
  return (
    <Loaded result={content}>
      {(value) => {
        if (value.type !== 'text') {
          const what =
            value.type === 'binary' ? 'This file is not text' : 'This file is too large to show'
          return <Notice title={`${what} (${byteSize(value.size)}).`} />
        }
        return isRendered && file.endsWith('.md') ? (
          <MarkdownView text={value.text} onOpenFile={followLink} />
        ) : (
          <SourceView text={value.text} />
        )
      }}
    </Loaded>
  )
}
