// The one contract between the page and the rest of the app. Both ends take their types from here.
import { z } from 'zod'
import { HOSTED_IDS, type Peer, type PeerAnswer } from './agents.ts'
import type { FileSide } from './changes.ts'
import type { MenuCommand } from './commands.ts'
import type { CompatibilityReport } from './compatibility.ts'
import type { DoctorFinding, TrialCounts } from './doctor.ts'
import type { ExportReport } from './export.ts'
import type { ExtensionList, HookRun } from './extensions.ts'
import type {
  Amount,
  FreedCache,
  HistoryDetail,
  OperationSummary,
  Reversal,
  Storage,
} from './history.ts'
import { THEMES, type HomeCandidate, type HomeInfo, type PathCommand, type Theme } from './homes.ts'
import type { HookStatus, Proof } from './hooks.ts'
import { ACTIVITY_CALLS } from './ipc-activity.ts'
import { takes } from './ipc-call.ts'
import { BACKUP_CALLS } from './ipc-backup.ts'
import { CHANGES_CALLS } from './ipc-changes.ts'
import { CHECK_CALLS } from './ipc-checks.ts'
import { HERMES_CALLS } from './ipc-hermes.ts'
import {
  approvals,
  contentHash,
  entryId,
  hook,
  maybeText,
  mcpChange,
  mcpPaste,
  nothing,
  planRequest,
  reversalRequest,
  sourceRef,
  text,
  texts,
} from './ipc-inputs.ts'
import { LIBRARY_CALLS } from './ipc-library.ts'
import { LOCK_CALLS } from './ipc-lock.ts'
import { MOVE_IN_CALLS } from './ipc-move-in.ts'
import { PLAYGROUND_CALLS } from './ipc-playground.ts'
import { REMOTE_CALLS } from './ipc-remote.ts'
import { SET_CALLS } from './ipc-sets.ts'
import { TAP_CALLS } from './ipc-taps.ts'
import type { McpPastedValue, McpServer, McpTest } from './mcp.ts'
import type { Committed, Outcome, Plan } from './plan.ts'
import type { Problem } from './problem.ts'
import type { Progress } from './progress.ts'
import type { ShownProposal } from './proposal.ts'
import type { PackHistory, PackReview, Reach } from './pack.ts'
import type { Connection, RemoteHome } from './remote.ts'
import type { ReviewDetail, ReviewItem } from './review.ts'
import type { RtkOverview, RtkPreview, RtkSample } from './rtk.ts'
import type { ScanReport } from './scan.ts'
import type { ClaudeCodePlugin, Discovery, ItemPreview, PluginList } from './sources.ts'
import { ON_DEMAND_CALLS } from './ipc-on-demand.ts'
import { TARGETS } from './taps.ts'

/** Answered by the main process. */
export const SHELL_CALLS = {
  ...REMOTE_CALLS,
  'app.session': takes(nothing).gives<Session>(),
  'app.lastLibrary': takes(nothing).gives<string | null>(),
  'app.openHome': takes(z.object({ path: text })).gives<Session>(),
  'app.openDemo': takes(nothing).gives<Session>(),
  'app.setTheme': takes(z.object({ theme: z.enum(THEMES) })).gives<Session>(),
  'app.setChecksForUpdates': takes(z.object({ isOn: z.boolean() })).gives<Session>(),
  'app.pick': takes(
    z.object({
      what: z.enum([
        'home',
        'source',
        'archive',
        'config',
        'project',
        'tree',
        'program',
        'export',
        'backup',
        'new-backup',
      ]),
    }),
  ).gives<string | null>(),
  'app.reveal': takes(z.object({ path: text })).gives<void>(),
  'app.edit': takes(z.object({ path: text })).gives<void>(),
  'app.setEditor': takes(z.object({ isChosen: z.boolean() })).gives<Session>(),
  'app.copy': takes(z.object({ text: z.string() })).gives<void>(),
  'app.openLink': takes(z.object({ url: z.url({ protocol: /^https?$/ }) })).gives<void>(),
  'app.cancel': takes(z.object({ task: text })).gives<void>(),
}

/** Answered by the engine, for the open home. */
export const ENGINE_CALLS = {
  ...LIBRARY_CALLS,
  ...CHANGES_CALLS,
  ...CHECK_CALLS,
  ...HERMES_CALLS,
  ...ON_DEMAND_CALLS,
  ...ACTIVITY_CALLS,
  ...PLAYGROUND_CALLS,
  ...SET_CALLS,
  ...LOCK_CALLS,
  ...TAP_CALLS,
  ...MOVE_IN_CALLS,
  ...BACKUP_CALLS,
  'home.info': takes(nothing).gives<HomeInfo>(),
  'home.chooseConfig': takes(z.object({ path: text })).gives<void>(),
  'home.watch': takes(nothing).gives<{ readonly isNew: boolean }>(),
  'home.lookAfresh': takes(nothing).gives<void>(),
  'home.diagnostics': takes(z.object({ problems: z.array(z.string()).readonly() })).gives<string>(),
  'command.status': takes(nothing).gives<PathCommand>(),
  'command.set': takes(z.object({ isWanted: z.boolean() })).gives<void>(),
  'doctor.examine': takes(nothing).gives<readonly DoctorFinding[]>(),
  'doctor.tryInHermes': takes(nothing).gives<TrialCounts>(),
  'doctor.propose': takes(z.object({ ids: texts })).gives<ShownProposal>(),
  'plugins.list': takes(nothing).gives<PluginList>(),
  'plugins.updates': takes(nothing).gives<readonly string[]>(),
  'plugins.compatibility': takes(nothing).gives<CompatibilityReport>(),
  'plugins.moveClones': takes(nothing).gives<Committed>(),
  /** Without an entry, those of all. */
  'extensions.list': takes(z.object({ entry: text.optional() })).gives<ExtensionList>(),
  /** Newest first. */
  'extensions.runs': takes(z.object({ key: text })).gives<readonly HookRun[]>(),
  /** Without `hook`, all of that plugin's. */
  'extensions.switch': takes(
    z.object({ key: text, hook: text.optional(), isOn: z.boolean() }),
  ).gives<Committed>(),
  'extensions.switchAll': takes(z.object({ isOn: z.boolean() })).gives<Committed>(),
  'extensions.passKey': takes(
    z.object({ key: text, name: text, isPassed: z.boolean() }),
  ).gives<Committed>(),
  'extensions.repair': takes(z.object({ key: text })).gives<ReviewOutcome>(),
  'source.claudeCode': takes(nothing).gives<readonly ClaudeCodePlugin[]>(),
  'source.discover': takes(z.object({ ref: sourceRef })).gives<Discovery>(),
  'source.forecast': takes(z.object({ ref: sourceRef })).gives<CompatibilityReport>(),
  'source.preview': takes(z.object({ ref: sourceRef, path: text })).gives<ItemPreview>(),
  'plan.make': takes(z.object({ request: planRequest })).gives<{
    readonly id: string
    readonly plan: Plan
  }>(),
  'plan.apply': takes(z.object({ id: text, accept: texts })).gives<Outcome>(),
  'history.list': takes(z.object({ key: text.optional() })).gives<readonly OperationSummary[]>(),
  /** The ids of the entries that match. */
  'history.search': takes(z.object({ query: z.string() })).gives<readonly number[]>(),
  'history.entry': takes(z.object({ id: entryId, key: text.optional() })).gives<HistoryDetail>(),
  'history.contents': takes(z.object({ before: contentHash, after: contentHash })).gives<{
    readonly before: FileSide
    readonly after: FileSide
  }>(),
  'history.reverse': takes(
    z.object({ request: reversalRequest, confirmed: text.optional() }),
  ).gives<Reversal & { readonly outcome?: Committed }>(),
  'history.storage': takes(nothing).gives<Storage>(),
  'history.setKeepDays': takes(
    z.object({ days: z.int().positive().nullable() }),
  ).gives<Committed>(),
  'history.dropOldEdits': takes(nothing).gives<Amount>(),
  'history.cacheBytes': takes(nothing).gives<number>(),
  'history.freeCache': takes(nothing).gives<FreedCache>(),
  'review.list': takes(nothing).gives<readonly ReviewItem[]>(),
  'review.item': takes(z.object({ key: text })).gives<ReviewDetail>(),
  'review.pack': takes(z.object({ entry: text })).gives<PackReview>(),
  'review.packHistory': takes(
    z.object({ entry: text, download: z.boolean().optional() }),
  ).gives<PackHistory>(),
  'review.reach': takes(z.object({ keys: z.array(text) })).gives<Reach>(),
  'review.scan': takes(z.object({ directory: text })).gives<ScanReport>(),
  'review.allow': takes(
    z.object({ approvals, confirmsDangerous: z.boolean() }),
  ).gives<ReviewOutcome>(),
  'review.reject': takes(z.object({ approvals })).gives<ReviewOutcome>(),
  'review.revoke': takes(z.object({ key: text })).gives<ReviewOutcome>(),
  'review.dismiss': takes(
    z.object({ key: text, finding: text, isDismissed: z.boolean() }),
  ).gives<ReviewOutcome>(),
  'trust.list': takes(nothing).gives<readonly string[]>(),
  'trust.add': takes(z.object({ source: text })).gives<ReviewOutcome>(),
  'trust.remove': takes(z.object({ source: text })).gives<ReviewOutcome>(),
  'hooks.status': takes(z.object({ hook })).gives<HookStatus>(),
  'hooks.prove': takes(z.object({ hook })).gives<Proof>(),
  'hooks.propose': takes(
    z.object({
      hook,
      action: z.enum(['install', 'remove']),
      replaceRivals: z.boolean().optional(),
    }),
  ).gives<ShownProposal>(),
  'rtk.overview': takes(nothing).gives<RtkOverview>(),
  'rtk.choose': takes(z.object({ program: text })).gives<Committed>(),
  'rtk.switch': takes(z.object({ filter: text, isOn: z.boolean() })).gives<Committed>(),
  'rtk.samples': takes(nothing).gives<readonly RtkSample[]>(),
  'rtk.preview': takes(
    z.object({ command: z.string(), output: z.string(), code: z.number() }),
  ).gives<RtkPreview>(),
  'proposal.apply': takes(z.object({ id: text })).gives<Committed>(),
  'mcp.list': takes(nothing).gives<readonly McpServer[]>(),
  'mcp.supportsTrust': takes(nothing).gives<boolean | null>(),
  'mcp.pastedValues': takes(mcpPaste).gives<readonly McpPastedValue[]>(),
  'mcp.propose': takes(z.object({ change: mcpChange })).gives<ShownProposal>(),
  'mcp.change': takes(z.object({ change: mcpChange })).gives<Committed>(),
  'mcp.connectAither': takes(nothing).gives<ShownProposal>(),
  'mcp.test': takes(z.object({ name: text, shown: z.string() })).gives<McpTest>(),
  'mcp.asJson': takes(z.object({ names: texts })).gives<string>(),
  'export.plan': takes(
    z.object({ skills: texts, folder: text, plugin: maybeText, forHermes: z.boolean().optional() }),
  ).gives<ExportReport & { readonly id: string }>(),
  'export.send': takes(
    z.object({
      skills: texts,
      target: z.enum(TARGETS).exclude(['hermes']),
      project: maybeText,
    }),
  ).gives<ExportReport & { readonly id: string }>(),
  'export.folders': takes(nothing).gives<Readonly<Record<'hermes' | 'claude' | 'adk', string>>>(),
  'agents.list': takes(nothing).gives<readonly Peer[]>(),
  'agents.add': takes(z.object({ url: text, name: maybeText, token: maybeText })).gives<
    Committed & { readonly name: string }
  >(),
  'agents.remove': takes(z.object({ name: text })).gives<Committed>(),
  'agents.invoke': takes(
    z.object({
      peer: text,
      skill: text,
      message: z.string().optional(),
      args: z.array(z.string()),
      asAgent: maybeText,
    }),
  ).gives<PeerAnswer>(),
  'agents.key': takes(z.object({ asAgent: maybeText, create: z.boolean() })).gives<string | null>(),
  'adk.find': takes(nothing).gives<string | null>(),
  'adk.directory': takes(nothing).gives<{
    readonly peers: readonly Peer[]
    readonly warnings: readonly string[]
  }>(),
  'adk.run': takes(z.object({ id: z.enum(HOSTED_IDS), url: maybeText })).gives<string>(),
}

export interface Session {
  /** A folder, or the address of a remote home. Null until the user has chosen one. */
  readonly home: string | null
  readonly homes: readonly HomeCandidate[]
  /** Set while the open home is on another machine. */
  readonly remote?: RemoteHome & {
    readonly connection: Connection
    /** The other profiles on that machine, as of the last connection. */
    readonly profiles: readonly (Omit<HomeCandidate, 'active'> & { readonly address: string })[]
  }
  readonly remoteHomes: readonly RemoteHome[]
  /** Set in the demo home: the sample marketplace to try. */
  readonly sampleSource?: string
  /** The user's own folder on the home's machine, which is shown as a tilde. */
  readonly userFolder: string
  /** The program that opens files for editing, if the user chose one. */
  readonly editor?: string
  readonly theme: Theme
  readonly checksForUpdates: boolean
  readonly version: string
}

/** With a sentence for each skill that was not simply installed. */
export type ReviewOutcome = Committed & { readonly notes: readonly string[] }

export type { SourceRef } from './ipc-inputs.ts'
export type ShellChannel = keyof typeof SHELL_CALLS
export type EngineChannel = keyof typeof ENGINE_CALLS
export type Channel = ShellChannel | EngineChannel
type Calls = typeof SHELL_CALLS & typeof ENGINE_CALLS
type Answers = { [C in Channel]: NonNullable<Calls[C]['answer']>['value'] }
export type Input<C extends Channel> = z.infer<Calls[C]['input']>
export type Output<C extends Channel> = Answers[C]

export type Handlers<Channels extends Channel, Context> = {
  readonly [C in Channels]: (input: Input<C>, context: Context) => Output<C> | Promise<Output<C>>
}

export type AppEvent =
  | { readonly type: 'progress'; readonly task: string; readonly progress: Progress }
  | { readonly type: 'home-changed' }
  | { readonly type: 'engine-stopped' }
  /** Each `connected` is a new engine, which watches nothing and holds no plan. */
  | { readonly type: 'connection'; readonly connection: Connection }
  | { readonly type: 'session-changed' }
  /** The app was started on a home that cannot be opened. */
  | { readonly type: 'home-refused'; readonly problem: Problem }
  | { readonly type: 'menu'; readonly command: MenuCommand }

/** All that the page can reach, as `window.satchel`. */
export interface Bridge {
  /**
   * `task` names the call, for its progress events and for `app.cancel`. The answer is a `Result` as
   * JSON: one string crosses the three boundaries many times faster than ten thousand objects.
   * A call to a home that is left meanwhile is never answered.
   */
  call<C extends Channel>(channel: C, input: Input<C>, task: string): Promise<string>
  subscribe(listener: (event: AppEvent) => void): () => void
  pathOf(droppedFile: File): string
  readonly platform: string
}
