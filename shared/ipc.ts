// The one contract between the page and the rest of the app. Both ends take their types from here.
import { z } from 'zod'
import { HOSTED_IDS, type Peer, type PeerAnswer } from './agents.ts'
import type { Budget } from './budget.ts'
import type { FileComparison, FileSide, SkillChanges, SkillStatus } from './changes.ts'
import type { MenuCommand } from './commands.ts'
import {
  MODES,
  SIGNALS,
  type ComposerSettings,
  type Composition,
  type LoggedCompose,
  type Ranking,
  type Standing,
  type TreeSkill,
} from './compose.ts'
import type { DoctorFinding } from './doctor.ts'
import type { ExportReport } from './export.ts'
import type { Amount, HistoryDetail, HistoryEntry, Reversal, Storage } from './history.ts'
import { THEMES, type HomeCandidate, type HomeInfo, type PathCommand, type Theme } from './homes.ts'
import { HOOKS, type HookStatus, type Proof } from './hooks.ts'
import type { DraftCheck, FileContent, LibrarySkill, SkillFile } from './library.ts'
import type { McpOffer, McpPastedValue, McpServer, McpTest } from './mcp.ts'
import type { Committed, Outcome, Plan } from './plan.ts'
import type { Problem } from './problem.ts'
import type { Progress } from './progress.ts'
import type { ShownProposal } from './proposal.ts'
import type { ReviewDetail, ReviewItem } from './review.ts'
import type { RtkOverview, RtkPreview, RtkSample } from './rtk.ts'
import type { ScanReport } from './scan.ts'
import type { ClaudeCodePlugin, Discovery, ItemPreview, PluginList } from './sources.ts'
import { TARGETS, type TapSkill, type TapSummary } from './taps.ts'

const text = z.string().min(1).max(8192)
const texts = z.array(text).readonly()
const nothing = z.undefined()
const commitId = z.string().regex(/^[0-9a-f]{7,64}$/i)

const source = z.strictObject({
  git: text.optional(),
  path: text.optional(),
  branch: text.optional(),
  commit: text.optional(),
  subdir: text.optional(),
  plugin: text.optional(),
})

const sourceRef = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text }),
  z.object({ type: z.literal('source'), source }),
  z.object({ type: z.literal('entry'), name: text }),
])
export type SourceRef = z.infer<typeof sourceRef>

const planRequest = z.discriminatedUnion('type', [
  z.object({ type: z.literal('sync'), names: texts.optional() }),
  z.object({
    type: z.literal('import'),
    choices: z.array(z.object({ source, plugin: text, paths: texts })).readonly(),
  }),
  z.object({ type: z.literal('select'), name: text, paths: texts }),
  z.object({
    type: z.literal('pin'),
    name: text,
    commit: commitId.nullable(),
  }),
  z.object({ type: z.literal('remove'), name: text }),
  z.object({
    type: z.literal('install'),
    references: texts,
    target: z.enum(TARGETS).optional(),
    project: text.optional(),
    reviewAll: z.boolean().optional(),
    shownAt: commitId.optional(),
  }),
  z.object({ type: z.literal('learned'), text: z.string().optional() }),
  z.object({ type: z.literal('uninstall'), key: text }),
  z.object({ type: z.literal('take-over'), name: text }),
  z.object({ type: z.literal('review'), name: text }),
])

/** Empty for a skill whose folder has become a link. */
const filePath = z.string().max(8192)
const entryId = z.int().positive()
const contentHash = z.hash('sha256').nullable()
const resolution = z.union([z.enum(['mine', 'theirs', 'both']), z.object({ text: z.string() })])

const approvals = z.array(z.object({ key: text, digest: z.hash('sha256') })).min(1)

const reversalRequest = z.discriminatedUnion('type', [
  z.object({ type: z.literal('undo'), id: entryId.optional() }),
  z.object({
    type: z.literal('restore'),
    id: entryId,
    key: text,
    side: z.enum(['before', 'after']),
  }),
])

const trial = { request: z.string().max(1_000_000), mode: z.enum(MODES) }
const hook = z.enum(HOOKS)

const mcpDraft = z.object({
  name: z.string(),
  command: z.array(z.string()).readonly().optional(),
  url: z.string().optional(),
  usesSse: z.boolean().optional(),
  marks: z.record(z.string(), z.boolean()).optional(),
  variables: z
    .array(z.object({ name: z.string(), value: z.string(), isSecret: z.boolean().optional() }))
    .readonly(),
})
const mcpPaste = z.object({
  text: z.string(),
  name: z.string().optional(),
  secrets: texts.optional(),
})
const mcpChange = z.discriminatedUnion('type', [
  z.object({ type: z.literal('add'), draft: mcpDraft }),
  z.object({ type: z.literal('edit'), name: text, draft: mcpDraft }),
  mcpPaste.extend({ type: z.literal('paste') }),
  z.object({ type: z.literal('remove'), name: text }),
  z.object({ type: z.literal('switch'), name: text, enabled: z.boolean() }),
  z.object({ type: z.literal('tools'), name: text, tools: texts.nullable() }),
])
const maybeText = z.string().max(8192).optional()
const draft = z.object({
  directory: text.optional(),
  text: z.string(),
  original: z.string().optional(),
})

/** Answered by the main process. */
export const SHELL_INPUTS = {
  'app.session': nothing,
  'app.lastLibrary': nothing,
  'app.openHome': z.object({ path: text }),
  'app.openDemo': nothing,
  'app.setTheme': z.object({ theme: z.enum(THEMES) }),
  'app.setChecksForUpdates': z.object({ isOn: z.boolean() }),
  'app.pick': z.object({
    what: z.enum(['home', 'source', 'config', 'project', 'tree', 'program', 'export']),
  }),
  'app.reveal': z.object({ path: text }),
  'app.edit': z.object({ path: text }),
  'app.setEditor': z.object({ isChosen: z.boolean() }),
  'app.copy': z.object({ text: z.string() }),
  'app.openLink': z.object({ url: z.url({ protocol: /^https?$/ }) }),
  'app.cancel': z.object({ task: text }),
}

/** Answered by the engine, for the open home. */
export const ENGINE_INPUTS = {
  'home.info': nothing,
  'home.chooseConfig': z.object({ path: text }),
  'home.watch': nothing,
  'home.diagnostics': z.object({ problems: z.array(z.string()).readonly() }),
  'command.status': nothing,
  'command.set': z.object({ isWanted: z.boolean() }),
  'library.list': nothing,
  'library.files': z.object({ directory: text }),
  'library.read': z.object({ directory: text, file: text }),
  'library.switch': z.object({ skills: texts, isOn: z.boolean() }),
  'library.check': draft,
  'library.save': draft,
  'library.copy': z.object({ skills: texts, profile: text }),
  'library.budget': nothing,
  'doctor.examine': nothing,
  'doctor.propose': z.object({ ids: texts }),
  'plugins.list': nothing,
  'plugins.updates': nothing,
  'plugins.moveClones': nothing,
  'source.claudeCode': nothing,
  'source.discover': z.object({ ref: sourceRef }),
  'source.preview': z.object({ ref: sourceRef, path: text }),
  'plan.make': z.object({ request: planRequest }),
  'plan.apply': z.object({ id: text, accept: texts }),
  'changes.list': nothing,
  'changes.skill': z.object({ key: text }),
  'changes.file': z.object({ key: text, path: filePath }),
  'changes.patch': z.object({ key: text }),
  'changes.resolve': z.object({
    key: text,
    digest: text,
    answer: z.union([z.enum(['mine', 'theirs']), z.record(text, resolution)]),
  }),
  'changes.revert': z.object({ key: text, digest: text, path: filePath.optional() }),
  'history.list': z.object({ key: text.optional() }),
  'history.search': z.object({ query: z.string() }),
  'history.entry': z.object({ id: entryId, key: text.optional() }),
  'history.contents': z.object({ before: contentHash, after: contentHash }),
  'history.reverse': z.object({ request: reversalRequest, confirmed: text.optional() }),
  'history.storage': nothing,
  'history.setKeepDays': z.object({ days: z.int().positive().nullable() }),
  'history.dropOldEdits': nothing,
  'review.list': nothing,
  'review.item': z.object({ key: text }),
  'review.scan': z.object({ directory: text }),
  'review.allow': z.object({ approvals, isDeliberate: z.boolean() }),
  'review.reject': z.object({ approvals }),
  'review.revoke': z.object({ key: text }),
  'review.dismiss': z.object({ key: text, finding: text, isDismissed: z.boolean() }),
  'trust.list': nothing,
  'trust.add': z.object({ source: text }),
  'trust.remove': z.object({ source: text }),
  'taps.list': nothing,
  'taps.add': z.object({ repo: text }),
  'taps.remove': z.object({ repo: text }),
  'taps.refresh': nothing,
  'taps.read': z.object({ source: text, path: filePath, commit: text }),
  'playground.rank': z.object(trial),
  'playground.standing': z.object({ ...trial, name: text }),
  'playground.compose': z.object({
    ...trial,
    fresh: z.boolean(),
    phases: z.array(z.string()).optional(),
  }),
  'playground.feedback': z.object({ request: trial.request, name: text, signal: z.enum(SIGNALS) }),
  'playground.saveBundle': z.object({
    name: text,
    description: z.string().max(1024),
    skills: z.array(text).min(1),
  }),
  'playground.describe': z.object({ directory: text, description: z.string() }),
  'playground.recent': nothing,
  'playground.tree': z.object({ search: z.string() }),
  'playground.loadTree': z.object({ path: text }),
  'composer.settings': nothing,
  'composer.save': z.object({
    isDisabled: z.boolean(),
    model: z.string(),
    baseUrl: z.string(),
    apiKey: z.string().optional(),
    temperature: z.number().min(0).max(2),
    deadlineSeconds: z.number().positive().max(60),
    recordsQueries: z.boolean(),
  }),
  'composer.test': nothing,
  'hooks.status': z.object({ hook }),
  'hooks.prove': z.object({ hook }),
  'hooks.propose': z.object({
    hook,
    action: z.enum(['install', 'remove']),
    replaceRivals: z.boolean().optional(),
  }),
  'rtk.overview': nothing,
  'rtk.choose': z.object({ program: text }),
  'rtk.switch': z.object({ filter: text, isOn: z.boolean() }),
  'rtk.samples': nothing,
  'rtk.preview': z.object({ command: z.string(), output: z.string(), code: z.number() }),
  'proposal.apply': z.object({ id: text }),
  'mcp.list': nothing,
  'mcp.heedsTrust': nothing,
  'mcp.pastedValues': mcpPaste,
  'mcp.propose': z.object({ change: mcpChange }),
  'mcp.change': z.object({ change: mcpChange }),
  'mcp.connectAither': nothing,
  'mcp.test': z.object({ name: text, shown: z.string() }),
  'mcp.asJson': z.object({ names: texts }),
  'mcp.offers': z.object({ from: text }),
  'mcp.allow': z.object({ server: text, digest: z.hash('sha256'), name: text }),
  'export.plan': z.object({ skills: texts, folder: text, plugin: maybeText }),
  'export.send': z.object({
    skills: texts,
    target: z.enum(TARGETS).exclude(['hermes']),
    project: maybeText,
  }),
  'export.folders': nothing,
  'agents.list': nothing,
  'agents.add': z.object({ url: text, name: maybeText, token: maybeText }),
  'agents.remove': z.object({ name: text }),
  'agents.invoke': z.object({
    peer: text,
    skill: text,
    message: z.string().optional(),
    args: z.array(z.string()),
    asAgent: maybeText,
  }),
  'agents.key': z.object({ asAgent: maybeText, create: z.boolean() }),
  'adk.find': nothing,
  'adk.directory': nothing,
  'adk.run': z.object({ id: z.enum(HOSTED_IDS), url: maybeText }),
}

export interface Session {
  /** Null until the user has chosen one. */
  readonly home: string | null
  readonly homes: readonly HomeCandidate[]
  /** Set in the demo home: the sample marketplace to try. */
  readonly sampleSource?: string
  /** The user's own folder, which is shown as a tilde. */
  readonly userFolder: string
  /** The program that opens files for editing, if the user chose one. */
  readonly editor?: string
  readonly theme: Theme
  readonly checksForUpdates: boolean
  readonly version: string
}

/** With a sentence for each skill that was not simply installed. */
export type Decision = Committed & { readonly notes: readonly string[] }

interface Outputs {
  'app.session': Session
  'app.lastLibrary': string | null
  'app.openHome': Session
  'app.openDemo': Session
  'app.setTheme': Session
  'app.setChecksForUpdates': Session
  'app.pick': string | null
  'app.reveal': void
  'app.edit': void
  'app.setEditor': Session
  'app.copy': void
  'app.openLink': void
  'app.cancel': void
  'home.info': HomeInfo
  'home.chooseConfig': void
  'home.watch': { readonly isNew: boolean }
  'home.diagnostics': string
  'command.status': PathCommand
  'command.set': void
  'library.list': readonly LibrarySkill[]
  'library.files': readonly SkillFile[]
  'library.read': FileContent
  'library.switch': Committed
  'library.check': DraftCheck
  'library.save': Committed & { readonly directory: string }
  'library.copy': { readonly copied: number; readonly notes: readonly string[] }
  'library.budget': Budget
  'doctor.examine': readonly DoctorFinding[]
  'doctor.propose': ShownProposal
  'plugins.list': PluginList
  'plugins.updates': readonly string[]
  'plugins.moveClones': Committed
  'source.claudeCode': readonly ClaudeCodePlugin[]
  'source.discover': Discovery
  'source.preview': ItemPreview
  'plan.make': { readonly id: string; readonly plan: Plan }
  'plan.apply': Outcome
  'changes.list': readonly SkillStatus[]
  'changes.skill': SkillChanges
  'changes.file': FileComparison
  'changes.patch': string
  'changes.resolve': Committed
  'changes.revert': Committed
  'history.list': readonly HistoryEntry[]
  /** The ids of the entries that match. */
  'history.search': readonly number[]
  'history.entry': HistoryDetail
  'history.contents': { readonly before: FileSide; readonly after: FileSide }
  'history.reverse': Reversal & { readonly outcome?: Committed }
  'history.storage': Storage
  'history.setKeepDays': Committed
  'history.dropOldEdits': Amount
  'review.list': readonly ReviewItem[]
  'review.item': ReviewDetail
  'review.scan': ScanReport
  'review.allow': Decision
  'review.reject': Decision
  'review.revoke': Decision
  'review.dismiss': Decision
  'trust.list': readonly string[]
  'trust.add': Decision
  'trust.remove': Decision
  'taps.list': { readonly taps: readonly TapSummary[]; readonly skills: readonly TapSkill[] }
  'taps.add': Committed
  'taps.remove': Committed
  'taps.refresh': readonly Problem[]
  'taps.read': {
    readonly files: readonly { readonly path: string; readonly content: FileSide }[]
    readonly report: ScanReport
  }
  'playground.rank': Ranking & { readonly suggestions: readonly TreeSkill[] }
  'playground.standing': Standing
  'playground.compose': Composition
  'playground.feedback': void
  'playground.saveBundle': Committed
  'playground.describe': Committed
  'playground.recent': readonly LoggedCompose[]
  'playground.tree': {
    readonly source?: string
    readonly skills: readonly (TreeSkill & { readonly isInstalled: boolean })[]
  }
  'playground.loadTree': void
  'composer.settings': ComposerSettings
  'composer.save': void
  'composer.test': string
  'hooks.status': HookStatus
  'hooks.prove': Proof
  'hooks.propose': ShownProposal
  'rtk.overview': RtkOverview
  'rtk.choose': Committed
  'rtk.switch': Committed
  'rtk.samples': readonly RtkSample[]
  'rtk.preview': RtkPreview
  'proposal.apply': Committed
  'mcp.list': readonly McpServer[]
  'mcp.heedsTrust': boolean | null
  'mcp.pastedValues': readonly McpPastedValue[]
  'mcp.propose': ShownProposal
  'mcp.change': Committed
  'mcp.connectAither': ShownProposal
  'mcp.test': McpTest
  'mcp.asJson': string
  'mcp.offers': readonly McpOffer[]
  'mcp.allow': Committed
  'export.plan': ExportReport & { readonly id: string }
  'export.send': ExportReport & { readonly id: string }
  'export.folders': Readonly<Record<'hermes' | 'claude' | 'adk', string>>
  'agents.list': readonly Peer[]
  'agents.add': Committed & { readonly name: string }
  'agents.remove': Committed
  'agents.invoke': PeerAnswer
  'agents.key': string | null
  'adk.find': string | null
  'adk.directory': { readonly peers: readonly Peer[]; readonly warnings: readonly string[] }
  'adk.run': string
}

export type ShellChannel = keyof typeof SHELL_INPUTS
export type EngineChannel = keyof typeof ENGINE_INPUTS
export type Channel = ShellChannel | EngineChannel
export type Input<C extends Channel> = z.infer<(typeof SHELL_INPUTS & typeof ENGINE_INPUTS)[C]>
export type Output<C extends Channel> = Outputs[C]

export type Handlers<Channels extends Channel, Context> = {
  readonly [C in Channels]: (input: Input<C>, context: Context) => Output<C> | Promise<Output<C>>
}

export type AppEvent =
  | { readonly type: 'progress'; readonly task: string; readonly progress: Progress }
  | { readonly type: 'home-changed' }
  | { readonly type: 'engine-stopped' }
  | { readonly type: 'session-changed' }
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
