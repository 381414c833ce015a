import { Download, Trash2 } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { costSentence, estimateCost } from '../../shared/budget.ts'
import { revealHidden } from '../../shared/scan.ts'
import type { TapSkill } from '../../shared/taps.ts'
import { shortCommit } from '../../shared/words.ts'
import { useQuery } from '../app/use-query.ts'
import { CompatibilityView } from '../compatibility/CompatibilityView.tsx'
import { FileBrowser, FileReader, type Place } from '../review/FileBrowser.tsx'
import { ScanSummary, VerdictBadge } from '../review/ScanSummary.tsx'
import { Button, Segments } from '../ui/controls.tsx'
import { MenuButton } from '../ui/menus.tsx'
import { Loaded } from '../ui/feedback.tsx'
import { Banner, DetailBody, DetailHeader } from '../ui/panes.tsx'
import { install, uninstall } from './store.ts'

export function TapSkillDetail({ skill }: { skill: TapSkill }): ReactElement {
  const { name, description, source, path, commit, trust, license, key } = skill
  const read = useQuery('taps.read', { source, path, commit })
  const [{ view, place }, setShown] = useState<{ view: 'summary' | 'files'; place?: Place }>({
    view: 'summary',
  })

  return (
    <>
      <DetailHeader
        title={revealHidden(name)}
        badges={read?.ok && <VerdictBadge verdict={read.value.report.verdict} />}
      />
      <Banner
        title={`From ${source}`}
        detail={[
          trust === 'trusted' ? 'Trusted' : 'Community: you review it first',
          license ?? 'No licence',
          commit && `Commit ${shortCommit(commit)}`,
        ]
          .filter(Boolean)
          .join(' · ')}
      >
        <MenuButton
          label="Elsewhere"
          items={[
            ['Install for Claude Code', () => void install(skill, 'claude')],
            ['Install in a project…', () => void install(skill, 'project')],
            ['Install for adk', () => void install(skill, 'adk')],
            ['Install in ~/.agents/skills', () => void install(skill, 'agents')],
          ]}
        />
        {key ? (
          <Button icon={Trash2} onPress={() => void uninstall(key, name)}>
            Uninstall
          </Button>
        ) : (
          <Button variant="primary" icon={Download} onPress={() => void install(skill)}>
            Install
          </Button>
        )}
      </Banner>
      <Loaded result={read}>
        {({ files, report }) => (
          <>
            <div className="toolbar file-bar">
              <Segments
                label="View"
                options={[
                  ['summary', 'Summary'],
                  ['files', `Files (${files.length})`],
                ]}
                value={view}
                onChange={(next) => setShown({ view: next })}
              />
            </div>
            {view === 'files' ? (
              <FileBrowser files={files} findings={report.findings} place={place}>
                {({ content }, options) => <FileReader content={content} {...options} />}
              </FileBrowser>
            ) : (
              <DetailBody>
                <p className="selectable">{revealHidden(description)}</p>
                <p className="muted">{costSentence(estimateCost([{ name, description }]))}</p>
                {!key && (
                  <CompatibilityView compatibility={skill.compatibility ?? undefined} isOfItem />
                )}
                <ScanSummary
                  report={report}
                  onOpen={(target) => setShown({ view: 'files', place: target })}
                />
                <h2>SKILL.md</h2>
                {files[0] && (
                  <FileReader content={files[0].content} path={files[0].path} isRendered />
                )}
              </DetailBody>
            )}
          </>
        )}
      </Loaded>
    </>
  )
}
