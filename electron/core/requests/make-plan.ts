import path from 'node:path'
import type { BackupRequest } from '../../../shared/backup.ts'
import type { MoveInRequest } from '../../../shared/move-in.ts'
import type { PlanRequest } from '../../../shared/plan.ts'
import type { Entry } from '../../../shared/sources.ts'
import { shortCommit, someOf } from '../../../shared/words.ts'
import type { Task } from '../base/task.ts'
import { configPathOf, readConfig } from '../config/file.ts'
import type { Home } from '../hermes/home.ts'
import { hasLock, knownConfigs } from '../lock/file.ts'
import { Fetcher } from '../sources/fetcher.ts'
import { manifestFile, readManifest } from '../store/manifest.ts'
import { observe } from '../store/observe.ts'
import {
  editedConfig,
  entryNamed,
  knownEntries,
  type PlanDraft,
  type PreparedPlan,
} from '../sync/plan.ts'
import { planRemoval, planRemovalFollowed } from '../sync/entry-removal.ts'
import { emptyPlan } from '../sync/entry-work.ts'
import { planEntries, type PlanningContext } from '../sync/planner.ts'
import { withCompatibility } from '../sync/compatibility/of-plan.ts'
import { ContentCache } from '../sync/content-cache.ts'
import { withUsersShown } from '../sync/answering.ts'
import { atKeptCopy } from './archive-updates.ts'
import { neighbourChoices } from './choices.ts'
import { draftFrozen } from './frozen.ts'
import { entriesFor, withSelection } from './imports.ts'
import { draftTakeover } from './install/hub.ts'
import { draftInstall, draftUninstall } from './install/install.ts'
import { draftLearned } from './learned.ts'
import { arrivalModes, withModes } from './modes.ts'
import { draftSync } from './sync.ts'
import { withOptions, type Configured } from './options.ts'

export interface PlanOptions extends Task {
  /** In place of the home's own config file. */
  readonly configFile?: string
  /** Leave even the git cache alone. Such a plan can be shown but not applied. */
  readonly dryRun?: boolean
  /** Approves all new content in this plan that is not dangerous. */
  readonly allowCommunity?: boolean
  /** Plan from the sources as this fetcher has seen them, rather than fetching anew. */
  readonly fetcher?: Fetcher
}

export function makePlan(
  home: Home,
  request: PlanRequest,
  options: PlanOptions = {},
): Promise<PreparedPlan> {
  return planFromDraft(home, request, options, (configured, context) =>
    draftPlan(request, configured, context, options.configFile ?? configPathOf(home)),
  )
}

/** All that plans have in common, also for a request that a higher layer drafts. */
export async function planFromDraft(
  home: Home,
  request: PlanRequest | MoveInRequest | BackupRequest,
  options: PlanOptions,
  drafting: (configured: readonly Entry[], context: PlanningContext) => Promise<PlanDraft>,
): Promise<PreparedPlan> {
  const configPath = options.configFile ?? configPathOf(home)
  const config =
    request.type === 'remove' && request.keepInConfig ? undefined : readConfig(configPath)
  const { state, skills } = await observe(home, options)
  await using ownFetcher = new Fetcher(home, {
    baseFolder: path.dirname(configPath),
    temporary: options.dryRun,
  })
  const cache = new ContentCache(home, skills)
  const { signal, onProgress, proxyFor, fetcher = ownFetcher } = options

  const context = {
    cache,
    state,
    fetcher,
    task: { signal, onProgress, proxyFor },
    gate: { allowCommunity: options.allowCommunity },
    isDryRun: options.dryRun,
  }
  const draft = await drafting(config?.entries ?? [], context)
  const { title, configEdit, secrets, isFrozen } = draft
  const modes = arrivalModes(home, state, request, config?.entries ?? [], draft.work)
  const work = withModes(home, state, withCompatibility(home, state, draft.work, secrets), modes)
  const editsConfig = config !== undefined && editedConfig(config, configEdit) !== undefined
  const warnings = [...(config?.warnings ?? []), ...(draft.warnings ?? [])]
  if (work.length === 0 && request.type !== 'move-in' && request.type !== 'backup')
    warnings.push(`${configPath} has no entries, so there is nothing to do.`)
  if (readManifest(home) === 'corrupt') {
    warnings.push(
      `${manifestFile(home)} is corrupt. It is rebuilt, and the old one is kept beside it.`,
    )
  }
  return withUsersShown({
    plan: {
      home: home.root,
      title,
      entries: work.map(({ plan }) => plan),
      editsConfig,
      warnings,
      ...(isFrozen && { isFrozen }),
    },
    home,
    state,
    revision: state.revision,
    isDryRun: options.dryRun ?? false,
    work,
    contents: cache.needed,
    repairs: cache.repairs,
    translations: cache.translations,
    config,
    configEdit,
    secrets,
    modes,
  })
}

async function draftPlan(
  request: PlanRequest,
  configured: readonly Entry[],
  context: PlanningContext,
  configFile: string,
): Promise<PlanDraft> {
  const known = knownEntries(configured, context.state)
  const change = async (title: string, entries: Entry[]): Promise<PlanDraft> => ({
    title,
    work: await planEntries(entries, context),
    configEdit: { put: entries },
  })
  const configure = async (title: string, all: readonly Configured[]): Promise<PlanDraft> => ({
    ...(await change(
      title,
      all.map(({ entry }) => entry),
    )),
    secrets: Object.fromEntries(all.flatMap(({ secrets }) => Object.entries(secrets))),
  })

  switch (request.type) {
    case 'sync':
      return draftSync(
        request,
        request.names?.map((name) => entryNamed(known, name)) ?? configured,
        context,
      )
    case 'frozen':
      return draftFrozen(request, configured, configFile, context)
    case 'import': {
      const imported = await entriesFor(request, known, context)
      const names = imported.map(({ entry }) => entry.name)
      return configure(`Import ${someOf(names, 3)}`, imported)
    }
    case 'dependency': {
      const { fetcher, task } = context
      const choices = await neighbourChoices(
        fetcher,
        atKeptCopy(entryNamed(known, request.name), context.state),
        request.plugin,
        task,
      )
      return draftPlan({ type: 'import', choices }, configured, context, configFile)
    }
    case 'configure': {
      const entry = await withOptions(entryNamed(known, request.name), request.values, context)
      return configure(`Set the options of ${request.name}`, [entry])
    }
    case 'install':
      return draftInstall(request, known, context)
    case 'learned':
      return draftLearned(request.text, known, context)
    case 'take-over':
      return draftTakeover(request.name, known, context)
    case 'uninstall':
      return draftUninstall(request.key, known, context)
    case 'review': {
      const entry = entryNamed(known, request.name)
      const record = context.state.entries.get(entry.name) ?? null
      const work = {
        plan: emptyPlan(entry.name),
        decisions: [],
        record: {
          before: record,
          after: record && { ...record, entry: { ...record.entry, trust: 'review' as const } },
        },
      }
      return {
        title: `Turn on review for ${entry.name}`,
        work: [work],
        configEdit: { put: [{ ...entry, trust: 'review' }] },
      }
    }
    case 'select': {
      const entry = await withSelection(
        entryNamed(known, request.name),
        () => request.paths,
        context,
      )
      return change(`Change the items of ${request.name}`, [entry])
    }
    case 'pin': {
      const { name, commit } = request
      const title = commit ? `Pin ${name} at ${shortCommit(commit)}` : `Unpin ${name}`
      return change(title, [{ ...entryNamed(known, name), commit: commit ?? undefined }])
    }
    case 'remove':
      return {
        title: `Remove ${request.name}`,
        // A lock can hold only texts that an installation without the entry would give.
        work: knownConfigs(context.cache.home).some(hasLock)
          ? await planRemovalFollowed(request.name, context)
          : [planRemoval(request.name, context)],
        configEdit: request.keepInConfig ? {} : { remove: [request.name] },
      }
  }
}
