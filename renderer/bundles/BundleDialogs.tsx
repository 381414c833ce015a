import { Layers, Plus } from 'lucide-react'
import type { ReactElement } from 'react'
import type { ListedBundle } from '../../shared/bundles.ts'
import { someOf } from '../../shared/words.ts'
import { remoteHome, shortPath } from '../app/store.ts'
import { useQuery } from '../app/use-query.ts'
import { openInEditor } from '../changes/store.ts'
import { revealing } from '../remote/files.ts'
import { Badge, Button } from '../ui/controls.tsx'
import { copyText } from '../ui/CopyButton.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { EmptyState, Loaded } from '../ui/feedback.tsx'
import { MenuButton } from '../ui/menus.tsx'
import { BundleEditor } from './BundleEditor.tsx'
import { deleteBundle, labelOf, showBundleForm, showBundles, useBundles } from './store.ts'
import './bundles.css'

export function BundleDialogs(): ReactElement | null {
  const { showsList, form } = useBundles()
  if (form) return <BundleEditor {...form} />
  return showsList ? <BundlesDialog /> : null
}

function BundlesDialog(): ReactElement {
  const result = useQuery('bundles.list', undefined)
  const close = (): void => showBundles(false)
  return (
    <Dialog
      title="Saved bundles"
      subtitle="Each is a slash command of Hermes that loads several skills."
      size="medium"
      onClose={close}
      cancel={
        <Button icon={Plus} onPress={() => showBundleForm({})}>
          New bundle…
        </Button>
      }
      confirm={
        <Button autoFocus onPress={close}>
          Done
        </Button>
      }
    >
      <Loaded result={result}>
        {(bundles) =>
          bundles.length === 0 ? (
            <EmptyState icon={Layers} title="No saved bundles yet">
              Save what the playground composes, or pick the skills for a new one yourself.
            </EmptyState>
          ) : (
            <ul className="card-list">
              {bundles.map((bundle) => (
                <BundleRow key={bundle.file} bundle={bundle} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Dialog>
  )
}

function BundleRow({ bundle }: { bundle: ListedBundle }): ReactElement {
  const { file, command, description, skills, works, isEditable, problems } = bundle
  const label = labelOf(bundle)
  return (
    <li className="card-row tall">
      <div className="card-text spacer">
        <div className="row-line" title={shortPath(file)}>
          <strong className="truncate selectable bundle-command">{label}</strong>
          {!works && <Badge tone="danger">Does not work</Badge>}
          <span className="muted truncate spacer">{description}</span>
        </div>
        <small className="muted truncate">{someOf(skills)}</small>
        {problems.map((problem) => (
          <small key={problem} className="caution-text selectable">
            {problem}
          </small>
        ))}
      </div>
      {isEditable ? (
        <Button aria-label={`Edit ${label}`} onPress={() => showBundleForm({ bundle })}>
          Edit…
        </Button>
      ) : (
        !remoteHome() && (
          <Button aria-label={`Open file of ${label}`} onPress={() => void openInEditor(file)}>
            Open file
          </Button>
        )
      )}
      <MenuButton
        label={`More for ${label}`}
        isCompact
        items={[
          ...(command ? [['Copy the command', () => void copyText(command)] as const] : []),
          revealing(file),
          null,
          ['Delete', () => deleteBundle(bundle)],
        ]}
      />
    </li>
  )
}
