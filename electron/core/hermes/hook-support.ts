// How much of a Claude Code hook Hermes can do, through Satchel's plugin.
import type { Hook } from '../../../shared/extensions.ts'
import { attempt } from '../base/errors.ts'

export const BRIDGE_PLUGIN = 'satchel-hooks'

export interface HookShape {
  readonly event: string
  readonly type: string
  readonly command: string
  readonly args?: readonly string[]
  readonly matcher?: string
  readonly if?: string
  readonly async?: true
  readonly wakes?: true
}

interface Limit {
  readonly applies: (hook: HookShape) => boolean
  /** Such a hook does not run at all. */
  readonly isTotal?: true
  readonly message: string
  /** With Hermes' own alternative, if there is one. */
  readonly remedy: string
}

const TOOL_EVENTS = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure']
const EVENTS = [
  ...TOOL_EVENTS,
  'SessionStart',
  'UserPromptSubmit',
  'Stop',
  'SubagentStart',
  'SubagentStop',
  'SessionEnd',
]
const WITHOUT_MATCHER = ['UserPromptSubmit', 'Stop']
/** Claude Code's tools for which no call of Hermes stands. */
const ABSENT_TOOLS = new Set([
  'EnterPlanMode',
  'ExitPlanMode',
  'NotebookEdit',
  'NotebookRead',
  'LSP',
])
const IN_CLAUDE_CODE = 'Use Claude Code for what needs that hook.'

const LIMITS: Record<string, Limit> = {
  judged: {
    applies: ({ type }) => type === 'prompt' || type === 'agent',
    isTotal: true,
    message: 'Hooks that ask a model or an agent for a verdict do not run.',
    remedy: 'For dangerous commands, Hermes can ask a model itself: set approvals.mode to smart.',
  },
  type: {
    applies: ({ type }) => type !== 'command',
    isTotal: true,
    message: 'Hooks that call an address or an MCP tool do not run; only commands do.',
    remedy: 'Hermes can run a command of yours on its own events: see "hooks" in its config.yaml.',
  },
  compaction: {
    applies: ({ event }) => event.endsWith('Compact'),
    isTotal: true,
    message:
      'Hermes gives no warning before it compacts a conversation, so PreCompact and PostCompact hooks do not run.',
    remedy: "For what has to outlast a compaction, use Hermes' memory.",
  },
  approval: {
    applies: ({ event }) => event === 'PermissionRequest' || event === 'Notification',
    isTotal: true,
    message: 'Hooks for permission requests and notifications do not run.',
    remedy:
      'To be told when Hermes asks, give it a shell hook for pre_approval_request. To allow commands for good, use its command_allowlist.',
  },
  event: {
    applies: ({ event }) => !EVENTS.includes(event),
    isTotal: true,
    message: 'Hooks for events that Hermes does not have do not run.',
    remedy: IN_CLAUDE_CODE,
  },
  tool: {
    applies: (hook) =>
      isToolHook(hook) && (namesIn(hook.matcher)?.every((name) => ABSENT_TOOLS.has(name)) ?? false),
    isTotal: true,
    message: 'Hooks for tools that Hermes does not have do not run.',
    remedy: IN_CLAUDE_CODE,
  },
  malformed: {
    applies: (hook) =>
      (hook.if !== undefined && !isToolHook(hook)) ||
      (!hook.args && hook.command.includes('${user_config.')),
    isTotal: true,
    message:
      'Hooks that put an option into a shell command, or have an "if" without a tool, do not run, as in Claude Code.',
    remedy: 'Tell its author.',
  },
  matcher: {
    applies: ({ event, matcher = '' }) =>
      !WITHOUT_MATCHER.includes(event) && !attempt(() => new RegExp(matcher)),
    isTotal: true,
    message: 'Hooks whose matcher is not a valid regular expression do not run.',
    remedy: 'Tell its author.',
  },
  terminal: {
    applies: (hook) => hook.event === 'PreToolUse' && !hook.async && watches(hook, 'Bash'),
    message:
      "A guard on commands does not see those that execute_code starts itself, and on a remote terminal it checks the files of Hermes' own computer.",
    remedy:
      "Turn off the code_execution toolset if that matters. Hermes' own approvals still apply.",
  },
  stop: {
    applies: ({ event, async }) => event === 'Stop' && !async,
    message:
      'Outside the interactive command line, a Stop hook can keep Hermes working only in a turn that has edited files, and three times at most.',
    remedy: "For a loop, use Hermes' /goal. Its agent.max_verify_nudges raises the three.",
  },
  childStop: {
    applies: ({ event, async }) => event === 'SubagentStop' && !async,
    message: 'A SubagentStop hook can keep a child working only if the child has edited files.',
    remedy: IN_CLAUDE_CODE,
  },
  wake: {
    applies: ({ wakes }) => wakes === true,
    message: 'A hook in the background cannot wake Hermes: the model hears of it at its next step.',
    remedy: 'Send another message to have it read.',
  },
}

/** By ids that are written to the journal. */
export const HOOK_LIMITS: ReadonlyMap<string, Limit> = new Map(Object.entries(LIMITS))

/** For a hook that does not run, only the first reason. */
export function limitsOf(hook: HookShape): string[] {
  const found = [...HOOK_LIMITS].filter(([, { applies }]) => applies(hook))
  return (found[0]?.[1].isTotal ? found.slice(0, 1) : found).map(([id]) => id)
}

export function canRun(hook: HookShape): boolean {
  return !HOOK_LIMITS.values().some(({ applies, isTotal }) => isTotal && applies(hook))
}

export function supportOf(hook: HookShape): Hook['support'] {
  if (!canRun(hook)) return 'none'
  return limitsOf(hook).length > 0 ? 'partial' : 'full'
}

export function isToolHook({ event }: HookShape): boolean {
  return TOOL_EVENTS.includes(event)
}

/** Undefined for a matcher that is absent, or is a regular expression. */
export function namesIn(matcher: string | undefined): string[] | undefined {
  return matcher && /^[\w ,|-]+$/.test(matcher)
    ? matcher.split(/[,|]/).flatMap((name) => name.trim() || [])
    : undefined
}

function watches({ matcher, if: rule }: HookShape, tool: string): boolean {
  if (rule !== undefined && rule.split('(')[0] !== tool) return false
  return (
    namesIn(matcher)?.includes(tool) ?? attempt(() => new RegExp(matcher ?? '').test(tool)) ?? false
  )
}
