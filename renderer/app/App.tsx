import { useDeferredValue, type ComponentType, type ReactElement } from 'react'
import type { Screen } from '../../shared/commands.ts'
import { ActivityScreen } from '../activity/ActivityScreen.tsx'
import { BudgetScreen } from '../budget/BudgetScreen.tsx'
import { BackupDialog } from '../backup/BackupDialog.tsx'
import { BundleDialogs } from '../bundles/BundleDialogs.tsx'
import { ChangesScreen } from '../changes/ChangesScreen.tsx'
import { CheckDialogs } from '../checks/CheckDialogs.tsx'
import { DiscoverScreen } from '../discover/DiscoverScreen.tsx'
import { DoctorScreen } from '../doctor/DoctorScreen.tsx'
import { SkillEditor } from '../editor/SkillEditor.tsx'
import { HistoryScreen } from '../history/HistoryScreen.tsx'
import { ReversalDialog } from '../history/ReversalDialog.tsx'
import { ImportDialog } from '../import/ImportDialog.tsx'
import { SourceDropZone } from '../import/SourceDropZone.tsx'
import { ExportDialog } from '../integrations/export/ExportDialog.tsx'
import { IntegrationsScreen } from '../integrations/IntegrationsScreen.tsx'
import { LibraryScreen } from '../library/LibraryScreen.tsx'
import { MoveInDialog } from '../move-in/MoveInDialog.tsx'
import { PlanDialog } from '../plan/PlanDialog.tsx'
import { PlaygroundScreen } from '../playground/PlaygroundScreen.tsx'
import { PluginsScreen } from '../plugins/PluginsScreen.tsx'
import { ProposalDialog } from '../proposal/ProposalDialog.tsx'
import { AddHomeDialog } from '../remote/AddHomeDialog.tsx'
import { FileDialogs } from '../remote/FileDialogs.tsx'
import { ReviewScreen } from '../review/ReviewScreen.tsx'
import { SetDialogs } from '../sets/SetDialogs.tsx'
import { SettingsScreen } from '../settings/SettingsScreen.tsx'
import { ToastBar } from '../ui/ToastBar.tsx'
import { WelcomeScreen } from '../welcome/WelcomeScreen.tsx'
import { CrashGuard } from './CrashGuard.tsx'
import { Palette } from './Palette.tsx'
import { Sidebar } from './Sidebar.tsx'
import { useApp } from './store.ts'
import './app.css'

const VIEWS: Record<Screen, ComponentType> = {
  library: LibraryScreen,
  plugins: PluginsScreen,
  discover: DiscoverScreen,
  review: ReviewScreen,
  changes: ChangesScreen,
  activity: ActivityScreen,
  playground: PlaygroundScreen,
  integrations: IntegrationsScreen,
  history: HistoryScreen,
  doctor: DoctorScreen,
  budget: BudgetScreen,
  settings: SettingsScreen,
}

export function App(): ReactElement | null {
  const session = useApp((state) => state.session)
  // Deferred, so that a screen's first drawing is cut into slices.
  const screen = useDeferredValue(useApp((state) => state.screen))
  const showsPalette = useApp((state) => state.showsPalette)
  const Current = VIEWS[screen]
  if (!session) return null
  return (
    <CrashGuard>
      {session.home ? (
        <div className="app" key={session.home}>
          <Sidebar session={session} />
          <main>
            <CrashGuard key={screen}>
              <Current />
            </CrashGuard>
          </main>
          <ToastBar />
          <ImportDialog />
          <MoveInDialog />
          <BackupDialog />
          <PlanDialog />
          <ProposalDialog />
          <ExportDialog />
          <SetDialogs />
          <BundleDialogs />
          <ReversalDialog />
          <SkillEditor />
          <CheckDialogs />
          <FileDialogs />
          {showsPalette && <Palette />}
          <SourceDropZone />
        </div>
      ) : (
        <div className="app first-run">
          <WelcomeScreen session={session} />
          <ToastBar />
        </div>
      )}
      <AddHomeDialog />
    </CrashGuard>
  )
}
