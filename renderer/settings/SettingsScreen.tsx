import { FileText, FlaskConical, FolderOpen } from 'lucide-react'
import type { ReactElement } from 'react'
import { runChange } from '../app/run-change.ts'
import { openDemo, pickHome, shortPath, useApp } from '../app/store.ts'
import { useQuery } from '../app/use-query.ts'
import { LockSettings } from '../lock/LockSettings.tsx'
import { pickForHome } from '../remote/files.ts'
import { AddHomeButton, RemoteHomeList } from '../remote/RemoteHomeList.tsx'
import { BackupSettings } from '../backup/BackupSettings.tsx'
import { Button } from '../ui/controls.tsx'
import { Loaded } from '../ui/feedback.tsx'
import { DetailBody, DetailHeader } from '../ui/panes.tsx'
import { showToast } from '../ui/toasts.ts'
import { CacheSettings } from './CacheSettings.tsx'
import { AppSettings } from './AppSettings.tsx'
import { ComposerSettings } from './ComposerSettings.tsx'
import { HermesSettings } from './HermesSettings.tsx'
import { HistorySettings } from './HistorySettings.tsx'
import { HomeList } from './HomeList.tsx'
import { Section } from './Section.tsx'
import { TrustSettings } from './TrustSettings.tsx'
import './settings.css'

export function SettingsScreen(): ReactElement | null {
  const session = useApp((state) => state.session)
  const info = useQuery('home.info', undefined)
  if (!session) return null

  return (
    <div className="detail-pane settings">
      <DetailHeader title="Settings">
        <span className="muted">Satchel {session.version}</span>
      </DetailHeader>
      <DetailBody>
        <Section
          title="Hermes home"
          about="The folder whose skills Satchel manages. Each Hermes profile is a home of its own."
        >
          <code className="selectable">{shortPath(session.home ?? '')}</code>
          {session.homes.length > 0 && <HomeList homes={session.homes} current={session.home} />}
          <RemoteHomeList session={session} />
          <div className="cluster">
            <Button icon={FolderOpen} onPress={() => void pickHome()}>
              {session.remote ? 'On this computer…' : 'Choose a folder…'}
            </Button>
            <AddHomeButton />
            {!session.sampleSource && (
              <Button icon={FlaskConical} onPress={() => void openDemo()}>
                Open the demo
              </Button>
            )}
          </div>
        </Section>
        <HermesSettings />
        <Section
          title="List of sources"
          about="Your plugins are recorded in this file, which suits version control. A config file of hermetic works as it is."
        >
          <Loaded result={info}>
            {({ configFile }) => <code className="selectable">{shortPath(configFile)}</code>}
          </Loaded>
          <div className="cluster">
            <Button icon={FileText} onPress={() => void pickConfig()}>
              Use another file…
            </Button>
          </div>
        </Section>
        <LockSettings />
        <BackupSettings />
        <ComposerSettings />
        <TrustSettings />
        <HistorySettings />
        <CacheSettings />
        <AppSettings session={session} />
      </DetailBody>
    </div>
  )
}

async function pickConfig(): Promise<void> {
  const picked = await pickForHome('config')
  if (!picked) return
  const title = `Your sources are now read from ${shortPath(picked)}`
  await runChange('home.chooseConfig', { path: picked }, { onDone: () => showToast({ title }) })
}
