import { FolderGit2 } from 'lucide-react'
import type { ReactElement } from 'react'
import type { PlannedSettings } from '../../shared/plan.ts'
import { revealHidden } from '../../shared/scan.ts'
import { shortPath } from '../app/store.ts'
import { Badge } from '../ui/controls.tsx'
import { Notes } from '../ui/feedback.tsx'
import { KindIcon } from '../ui/KindIcon.tsx'

export function SettingChanges({
  settings: { servers, projects, notes },
}: {
  settings: PlannedSettings
}): ReactElement {
  return (
    <section className="stack" aria-label="Hermes' config">
      <h3>Hermes' config</h3>
      <Notes notes={notes} />
      <ul className="card-list">
        {servers.map(({ name, target }) => (
          <li key={name} className="plan-item">
            <div className="row-line">
              <KindIcon kind="server" />
              <span className="truncate spacer">{name}</span>
              <Badge tone="good">Add</Badge>
            </div>
            <Notes notes={[revealHidden(target)]} />
          </li>
        ))}
        {projects.map((folder) => (
          <li key={folder} className="plan-item row-line">
            <FolderGit2 className="muted" />
            <span className="truncate spacer">{shortPath(folder)}</span>
            <Badge tone="good">Trust its skills</Badge>
          </li>
        ))}
      </ul>
    </section>
  )
}
