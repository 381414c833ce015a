import {
  ChevronRight,
  Download,
  ListChecks,
  Pin,
  PinOff,
  RefreshCw,
  SlidersHorizontal,
  Trash2,
} from 'lucide-react'
import type { ReactElement } from 'react'
import { Button as RowButton } from 'react-aria-components'
import { lookUp, type CompatibilityReport } from '../../shared/compatibility.ts'
import type { ExtensionList } from '../../shared/extensions.ts'
import { locationOf, type PluginSummary } from '../../shared/sources.ts'
import { count, shortCommit, someOf } from '../../shared/words.ts'
import { CompatibilityBadge, CompatibilityView } from '../compatibility/CompatibilityView.tsx'
import { remedyOf } from '../compatibility/remedies.ts'
import { ExtensionSections } from '../extensions/ExtensionSections.tsx'
import { changeItems } from '../import/store.ts'
import { restoreSkills } from '../library/manage.ts'
import { showInLibrary, showSource } from '../library/store.ts'
import { firstWaiting, showInReview } from '../review/store.ts'
import { Badge, Button } from '../ui/controls.tsx'
import { Notice } from '../ui/feedback.tsx'
import { countKinds, KindIcon } from '../ui/KindIcon.tsx'
import { DetailBody, DetailHeader, Facts } from '../ui/panes.tsx'
import { timeAgo } from '../ui/text.ts'
import { OptionsDialog } from './OptionsDialog.tsx'
import { PluginMode } from './PluginMode.tsx'
import {
  checkForUpdates,
  editOptions,
  pinPlugin,
  removePlugin,
  turnOnReview,
  usePlugins,
} from './store.ts'

const MOST_LISTED = 20

export function PluginDetail({
  plugin,
  report,
  own,
}: {
  plugin: PluginSummary
  report?: CompatibilityReport
  /** Its own hooks and servers. */
  own: ExtensionList
}): ReactElement {
  const { entry, branch, commit, download, syncedAt, items } = plugin
  const { name } = entry
  const isInstalled = syncedAt !== null || items.length > 0
  const isInHermes = items.length > 0 || own.extensions.some(({ allowed }) => allowed)
  const showsOptions = usePlugins(({ optionsOf }) => optionsOf === name)
  const archived = items.flatMap((item) =>
    item.archivedAt ? { name: item.name, directory: item.archivedAt } : [],
  )
  const isFaulty = ({ key }: { key: string }): number =>
    Number(lookUp(report?.items, key) !== undefined)

  return (
    <>
      <DetailHeader title={name} badges={entry.commit && <Badge>Pinned</Badge>}>
        {plugin.options.length > 0 && (
          <Button icon={SlidersHorizontal} onPress={() => editOptions(name)}>
            Options…
          </Button>
        )}
      </DetailHeader>
      <DetailBody>
        <div className="cluster">
          <Button
            icon={isInstalled ? RefreshCw : Download}
            onPress={() => void checkForUpdates(name)}
          >
            {isInstalled ? 'Update…' : 'Install…'}
          </Button>
          <Button icon={ListChecks} onPress={() => changeItems(plugin)}>
            Change items…
          </Button>
          {(entry.commit ?? commit) && (
            <Button
              icon={entry.commit ? PinOff : Pin}
              onPress={() => void pinPlugin(name, entry.commit ? null : commit)}
            >
              {entry.commit ? 'Unpin' : 'Pin'}
            </Button>
          )}
          <Button icon={Trash2} onPress={() => void removePlugin(name)}>
            Remove
          </Button>
        </div>
        {plugin.mode && items.length > 0 && <PluginMode name={name} mode={plugin.mode} />}
        {plugin.waiting > 0 && (
          <Notice
            tone="accent"
            title={`Waiting for your review: ${count(plugin.waiting, 'item')}`}
            action={
              <Button
                onPress={() => showInReview(firstWaiting((item) => item.entry === name)?.key)}
              >
                Review
              </Button>
            }
          />
        )}
        {archived.length > 0 && (
          <Notice
            title={`Hermes' curator has archived ${someOf(
              archived.map((one) => one.name),
              3,
            )}.`}
            action={<Button onPress={() => void restoreSkills(archived)}>Restore…</Button>}
          >
            Updates leave an archived skill alone. It comes back with your edits.
          </Notice>
        )}
        {(isInHermes || plugin.waiting === 0) && (
          <CompatibilityView
            compatibility={lookUp(report?.plugins, name)}
            remedyFor={(reason) => remedyOf(reason, plugin, own)}
          />
        )}
        {plugin.trust === 'unreviewed' && (
          <Notice
            title="Its updates are installed unreviewed."
            action={<Button onPress={() => void turnOnReview(name)}>Turn on review</Button>}
          >
            You wrote its entry yourself, which counts as approval. Only dangerous items, hooks and
            servers wait.
          </Notice>
        )}
        {!plugin.inConfig && (
          <Notice title="This plugin is not in your list of sources.">
            You can still update it here. If you keep a config file of hermetic, choose it in
            Settings.
          </Notice>
        )}
        <Facts
          facts={[
            ['Source', locationOf(entry)?.address ?? 'Not recorded'],
            [
              'Trust',
              {
                trusted: 'Trusted',
                reviewed: 'Community: each version waits for your review',
                unreviewed: '',
              }[plugin.trust],
            ],
            ['Installed for', entry.target],
            ['Folder', entry.subdir],
            ['Branch', entry.commit ? undefined : branch],
            ['Commit', commit && <code title={commit}>{shortCommit(commit)}</code>],
            ['Version', download?.version],
            [
              'SHA-256',
              download && <code title={download.sha256}>{shortCommit(download.sha256)}</code>,
            ],
            [
              'Last sync',
              syncedAt ? (
                <span title={new Date(syncedAt).toLocaleString()}>{timeAgo(syncedAt)}</span>
              ) : (
                'Never'
              ),
            ],
          ]}
        />
        <ExtensionSections {...own} />
        {items.length > 0 && (
          <section className="stack plugin-items">
            <h2>{countKinds(items)}</h2>
            <div className="card-list">
              {items
                .toSorted((a, b) => isFaulty(b) - isFaulty(a))
                .slice(0, MOST_LISTED)
                .map((item) => (
                  <RowButton
                    key={item.key}
                    className="card-row"
                    isDisabled={(entry.target ?? item.archivedAt) !== undefined}
                    onPress={() => showInLibrary(item.key)}
                  >
                    <KindIcon kind={item.kind} />
                    <span className="truncate spacer">{item.name}</span>
                    {item.archivedAt ? (
                      <Badge>Archived</Badge>
                    ) : (
                      <CompatibilityBadge compatibility={lookUp(report?.items, item.key)} />
                    )}
                    <ChevronRight className="muted" />
                  </RowButton>
                ))}
            </div>
            {!entry.target && (
              <div className="cluster">
                <Button onPress={() => showSource(name)}>
                  Show {items.length > MOST_LISTED && 'all '}in the Library
                </Button>
              </div>
            )}
          </section>
        )}
      </DetailBody>
      {showsOptions && <OptionsDialog plugin={plugin} />}
    </>
  )
}
