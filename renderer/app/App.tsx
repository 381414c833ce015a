import type { ComponentType, ReactElement } from 'react'
import type { Screen } from '../../shared/ipc.ts'
import { ChangesScreen } from '../changes/ChangesScreen.tsx'
import { DiscoverScreen } from '../discover/DiscoverScreen.tsx'
import { HistoryScreen } from '../history/HistoryScreen.tsx'
import { ReversalDialog } from '../history/ReversalDialog.tsx'
import { ImportDialog } from '../import/ImportDialog.tsx'
import { SourceDropZone } from '../import/SourceDropZone.tsx'
import { ExportDialog } from '../integrations/export/ExportDialog.tsx'
import { IntegrationsScreen } from '../integrations/IntegrationsScreen.tsx'
import { LibraryScreen } from '../library/LibraryScreen.tsx'
import { PlanDialog } from '../plan/PlanDialog.tsx'
import { PlaygroundScreen } from '../playground/PlaygroundScreen.tsx'
import { PluginsScreen } from '../plugins/PluginsScreen.tsx'
import { ProposalDialog } from '../proposal/ProposalDialog.tsx'
import { ReviewScreen } from '../review/ReviewScreen.tsx'
import { SettingsScreen } from '../settings/SettingsScreen.tsx'
import { ToastStack } from '../ui/ToastStack.tsx'
import { WelcomeScreen } from '../welcome/WelcomeScreen.tsx'
import { Sidebar } from './Sidebar.tsx'
import { useApp } from './store.ts'
import './app.css'

const SCREENS: Record<Screen, ComponentType> = {
  library: LibraryScreen,
  plugins: PluginsScreen,
  discover: DiscoverScreen,
  review: ReviewScreen,
  changes: ChangesScreen,
  playground: PlaygroundScreen,
  integrations: IntegrationsScreen,
  history: HistoryScreen,
  settings: SettingsScreen,
}

export function App(): ReactElement | null {
  const session = useApp((state) => state.session)
  const Current = SCREENS[useApp((state) => state.screen)]
  if (!session) return null
  return (
    <>
      {session.home ? (
        <div className="app" key={session.home}>
          <Sidebar session={session} />
          <main>
            <Current />
          </main>
          <ImportDialog />
          <PlanDialog />
          <ProposalDialog />
          <ExportDialog />
          <ReversalDialog />
          <SourceDropZone />
        </div>
      ) : (
        <WelcomeScreen homes={session.homes} />
      )}
      <ToastStack />
    </>
  )
}
