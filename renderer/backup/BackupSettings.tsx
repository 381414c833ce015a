import { ArchiveRestore, Copy, Save } from 'lucide-react'
import type { ReactElement } from 'react'
import { Section } from '../settings/Section.tsx'
import { Button } from '../ui/controls.tsx'
import { chooseBackup, chooseProfile, startBackup } from './store.ts'

export function BackupSettings(): ReactElement {
  return (
    <Section
      title="Back up and move"
      about="One file with your plugins, edits, own skills, modes and MCP servers, and no secrets. Opening one merges it with what is here."
    >
      <div className="cluster">
        <Button icon={Save} onPress={() => void startBackup()}>
          Back up…
        </Button>
        <Button icon={ArchiveRestore} onPress={() => void chooseBackup()}>
          Open a backup…
        </Button>
        <Button icon={Copy} onPress={chooseProfile}>
          Make like another profile…
        </Button>
      </div>
    </Section>
  )
}
