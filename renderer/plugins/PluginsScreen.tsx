import { Blocks, FlaskConical, Pin, Plus, RefreshCw } from 'lucide-react'
import { useMemo, type ReactElement } from 'react'
import { lookUp, type Compatibility } from '../../shared/compatibility.ts'
import type { Extension } from '../../shared/extensions.ts'
import type { PluginList, PluginSummary } from '../../shared/sources.ts'
import { matcherFor } from '../../shared/search.ts'
import { count, shortCommit } from '../../shared/words.ts'
import { LoadedScreen } from '../app/LoadedScreen.tsx'
import { useApp } from '../app/store.ts'
import { useQuery } from '../app/use-query.ts'
import { CompatibilityBadge } from '../compatibility/CompatibilityView.tsx'
import { countExtensions } from '../extensions/words.ts'
import { changeItems, startImport } from '../import/store.ts'
import { LockBanner } from '../lock/DriftNotice.tsx'
import { Badge, Button, SearchBox } from '../ui/controls.tsx'
import { EmptyState, NoMatch, Notice, ProblemNotice } from '../ui/feedback.tsx'
import { countKinds } from '../ui/KindIcon.tsx'
import { SplitView, UnderNotices } from '../ui/panes.tsx'
import { RowList } from '../ui/RowList.tsx'
import { sourceLabel, timeAgo } from '../ui/text.ts'
import { useCurrentRow } from '../ui/use-current-row.ts'
import { PluginDetail } from './PluginDetail.tsx'
import { checkForUpdates, hasUpdate, moveOldClones, removePlugin, usePlugins } from './store.ts'
import './plugins.css'

export function PluginsScreen(): ReactElement {
  const list = useQuery('plugins.list', undefined)
  return (
    <LoadedScreen result={list} waiting="Reading the plugins">
      {(value) => (
        <UnderNotices notices={<Banners {...value} />}>
          {value.plugins.length > 0 ? <Plugins plugins={value.plugins} /> : <NoPlugins />}
        </UnderNotices>
      )}
    </LoadedScreen>
  )
}

function Banners({ configProblem, oldClones }: PluginList): ReactElement {
  return (
    <>
      {configProblem && <ProblemNotice problem={configProblem} />}
      <LockBanner />
      {oldClones.length > 0 && (
        <Notice
          tone="accent"
          title={`hermetic left ${count(oldClones.length, 'clone')} in Hermes' plugins folder.`}
          action={<Button onPress={() => void moveOldClones()}>Move out</Button>}
        >
          Hermes could mistake a clone for a plugin of its own. Your skills are not affected by the
          move.
        </Notice>
      )}
    </>
  )
}

function NoPlugins(): ReactElement {
  const sample = useApp((state) => state.session?.sampleSource)
  return (
    <EmptyState
      icon={Blocks}
      title="Import your first plugin"
      action={
        <>
          <Button variant="primary" icon={Plus} onPress={() => startImport()}>
            Import plugins
          </Button>
          {sample && (
            <Button icon={FlaskConical} onPress={() => startImport(sample)}>
              Try the sample marketplace
            </Button>
          )}
        </>
      }
    >
      Paste a repository or drop a folder here. Its skills, agents and commands become skills that
      Hermes can use.
    </EmptyState>
  )
}

function Plugins({ plugins }: { plugins: readonly PluginSummary[] }): ReactElement {
  const { query, selected } = usePlugins()
  const answer = useQuery('plugins.compatibility', undefined)
  const report = answer?.ok ? answer.value : undefined
  const listed = useQuery('extensions.list', {})
  const { extensions = [], areHooksOn = true } = listed?.ok ? listed.value : {}
  const extensionsOf = (plugin: PluginSummary): Extension[] =>
    extensions.filter(({ entry }) => entry === plugin.entry.name)
  const shown = useMemo(() => {
    const matches = matcherFor(query)
    return plugins.filter(({ entry }) => matches(entry.name, sourceLabel(entry)))
  }, [plugins, query])
  const current = useCurrentRow(shown, ({ entry }) => entry.name, selected, query)

  return (
    <SplitView
      toolbar={
        <>
          <SearchBox
            label="Search"
            value={query}
            onChange={(text) => usePlugins.setState({ query: text })}
          />
          <Button
            icon={RefreshCw}
            aria-label="Check for updates"
            onPress={() => void checkForUpdates()}
          />
          <Button variant="primary" icon={Plus} onPress={() => startImport()}>
            Import
          </Button>
        </>
      }
      list={
        <RowList
          label="Plugins"
          rows={shown}
          rowHeight={70}
          selected={current}
          idOf={({ entry }) => entry.name}
          textOf={({ entry }) => entry.name}
          onSelect={(name) => usePlugins.setState({ selected: name })}
          menuOf={(plugin) => [
            ['Update…', () => void checkForUpdates(plugin.entry.name)],
            ['Change items…', () => changeItems(plugin)],
            null,
            ['Remove', () => void removePlugin(plugin.entry.name)],
          ]}
        >
          {(plugin) => (
            <PluginRow
              plugin={plugin}
              extensions={extensionsOf(plugin)}
              compatibility={lookUp(report?.plugins, plugin.entry.name)}
            />
          )}
        </RowList>
      }
    >
      {current ? (
        <>
          {listed?.ok === false && <ProblemNotice problem={listed.problem} />}
          <PluginDetail
            key={current.entry.name}
            plugin={current}
            report={report}
            own={{ extensions: extensionsOf(current), areHooksOn }}
          />
        </>
      ) : (
        <NoMatch what="plugin" onClear={() => usePlugins.setState({ query: '' })} />
      )}
    </SplitView>
  )
}

function PluginRow({
  plugin,
  extensions,
  compatibility,
}: {
  plugin: PluginSummary
  extensions: readonly Extension[]
  compatibility?: Compatibility
}): ReactElement {
  const { entry, commit, items, syncedAt, trust, waiting } = plugin
  const isBehind = usePlugins(({ updates }) => hasUpdate(plugin, updates))
  return (
    <>
      <span className="row-line">
        <strong className="truncate">{entry.name}</strong>
        {entry.commit && <Pin className="muted" aria-label="Pinned" />}
        <span className="spacer" />
        {trust === 'unreviewed' && <Badge>Unreviewed</Badge>}
        {waiting > 0 && <Badge tone="caution">{waiting} to review</Badge>}
        {waiting === 0 && <CompatibilityBadge compatibility={compatibility} isQuiet />}
        {isBehind && <Badge tone="accent">Update</Badge>}
      </span>
      <span className="row-line muted">
        <span className="truncate spacer">{sourceLabel(entry)}</span>
        {commit && <code>{shortCommit(commit)}</code>}
      </span>
      <span className="row-line muted">
        <span className="truncate spacer">
          {(items.length === 0 && countExtensions(extensions)) ||
            (syncedAt || items.length > 0 ? countKinds(items) : 'Not installed yet')}
        </span>
        {syncedAt && timeAgo(syncedAt)}
      </span>
    </>
  )
}
