// The choices that belong to the app, whichever home is open.
import { SquarePen, SquareTerminal } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Session } from '../../shared/ipc.ts'
import { copyDiagnostics } from '../app/commands.ts'
import { runChange } from '../app/run-change.ts'
import { setChecksForUpdates, setEditor, setTheme, shortPath } from '../app/store.ts'
import { useQuery } from '../app/use-query.ts'
import { Button, Checkbox, Segments } from '../ui/controls.tsx'
import { Loaded, Notice } from '../ui/feedback.tsx'
import { showToast } from '../ui/toasts.ts'
import { Section } from './Section.tsx'

const THEME_OPTIONS = [
  ['system', 'System'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const

export function AppSettings({
  session: { editor, remote, theme, checksForUpdates },
}: {
  session: Session
}): ReactElement {
  return (
    <>
      <Section
        title="Updates of plugins"
        about="A check contacts each plugin's repository, and applies nothing."
      >
        <Checkbox isSelected={checksForUpdates} onChange={(isOn) => void setChecksForUpdates(isOn)}>
          Check at the start, and every six hours
        </Checkbox>
      </Section>
      {!remote && <CommandSettings />}
      {!remote && <EditorSettings editor={editor} />}
      <Section title="Appearance">
        <Segments
          label="Appearance"
          options={THEME_OPTIONS}
          value={theme}
          onChange={(next) => void setTheme(next)}
        />
      </Section>
      <Section
        title="Diagnostics"
        about="Versions, counts and recent errors, for a bug report. Secrets are left out."
      >
        <div className="cluster">
          <Button onPress={() => void copyDiagnostics()}>Copy diagnostics</Button>
        </div>
      </Section>
    </>
  )
}

function EditorSettings({ editor }: { editor?: string }): ReactElement {
  return (
    <Section title="Editor" about="The program that opens a skill's files for editing.">
      <div className="cluster">
        <Button icon={SquarePen} onPress={() => void setEditor(true)}>
          Choose a program…
        </Button>
        {editor && <Button onPress={() => void setEditor(false)}>Use the default</Button>}
        <span className="muted selectable">{editor ?? "The system's default"}</span>
      </div>
    </Section>
  )
}

function CommandSettings(): ReactElement {
  const command = useQuery('command.status', undefined)
  return (
    <Section
      title="Command line"
      about="The satchel command does in a terminal what this window does. It needs no Node."
    >
      <Loaded result={command}>
        {({ file, state, isOnPath }) => (
          <>
            <div className="cluster">
              <Button
                icon={SquareTerminal}
                isDisabled={state === 'foreign'}
                onPress={() => void setCommand(state === 'absent')}
              >
                {state === 'installed' ? 'Take it off PATH' : 'Put it on PATH'}
              </Button>
              <span className="muted selectable">
                <code>{shortPath(file)}</code>
                {state === 'foreign' && ' is there already, from elsewhere.'}
              </span>
            </div>
            {state === 'installed' && !isOnPath && (
              <Notice tone="caution" title="That folder is not on your PATH yet.">
                Add it in your shell's profile, and open a new terminal.
              </Notice>
            )}
          </>
        )}
      </Loaded>
    </Section>
  )
}

function setCommand(isWanted: boolean): Promise<boolean> {
  const title = isWanted ? 'Added the satchel command' : 'Removed the satchel command'
  return runChange('command.set', { isWanted }, { onDone: () => showToast({ title }) })
}
