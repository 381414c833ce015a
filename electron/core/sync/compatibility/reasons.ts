// The words for what is lacking.
import type { Reason, ReasonCode } from '../../../../shared/compatibility.ts'
import { count, someOf } from '../../../../shared/words.ts'
import { homeComputer } from '../../base/computer.ts'
import { HOOK_LIMITS } from '../../hermes/hook-support.ts'

/** Lacks of one kind and detail make one reason, which lists their subjects. */
export interface Lack {
  readonly kind: keyof typeof WORDS
  readonly subject?: string
  readonly detail?: string
  /** Nothing of the item works because of it. */
  readonly isVital?: boolean
}

interface Parts {
  readonly subjects: string
  readonly isOne: boolean
  readonly detail: string
  /** "It" or "3 items". */
  readonly who: string
  readonly isOneItem: boolean
}

type Words = (parts: Parts) => readonly [code: ReasonCode, message: string, remedy: string]

const MOST_SUBJECTS = 40
const MOST_FILES = 8
const UPDATE = 'Update the plugin. Your edits stay, and what you allowed needs no new review.'

const NOT_RUNNING = 'Its hooks are not running in Hermes'
const ALLOW_HOOKS =
  'Allow them in Review, or with "satchel plugin-hooks". Until then they guard nothing.'

const is = (isOne: boolean): string => (isOne ? 'is' : 'are')
const them = (isOne: boolean): string => (isOne ? 'it' : 'them')
const needing = (subjects: string): string =>
  subjects ? `It refers to ${subjects} from the plugin` : 'It needs the plugin'

/** In the order in which they are shown. */
const WORDS = {
  empty: () => [
    'nothing-installed',
    'Hermes has no skill, command or agent from it.',
    'If it has some, choose them with Change items.',
  ],
  waiting: ({ who, isOneItem }) => [
    'waiting',
    `${who} ${is(isOneItem)} waiting for your review.`,
    `Allow ${them(isOneItem)} in Review.`,
  ],
  unloadable: ({ detail }) => [
    'unloadable',
    `Hermes cannot load it. ${detail}`,
    'The doctor says how to mend that.',
  ],
  failed: ({ detail }) => [
    'unloadable',
    `It cannot be imported. ${detail}`,
    'Leave it out, or tell its author.',
  ],
  absent: ({ isOneItem }) => [
    'missing-item',
    `${isOneItem ? 'A folder is' : 'Folders are'} gone from the skills folder.`,
    `Update the plugin to get ${them(isOneItem)} back.`,
  ],
  'hooks-none': () => [
    'hooks',
    'It counts on hooks, and brings none that Hermes can run, so they block, check and start nothing.',
    'Do not rely on them as a guard. Hermes has its own approvals for dangerous commands.',
  ],
  'hooks-unread': () => [
    'hooks',
    `${NOT_RUNNING}.`,
    'Update the plugin, which offers them for review.',
  ],
  'hooks-coming': () => ['hooks', 'Its hooks run only once you have allowed them.', ALLOW_HOOKS],
  'hooks-waiting': () => ['hooks', `${NOT_RUNNING}: they wait for your review.`, ALLOW_HOOKS],
  'hooks-refused': () => ['hooks', `${NOT_RUNNING}: you turned them down.`, ALLOW_HOOKS],
  'hooks-off': () => [
    'hooks',
    `${NOT_RUNNING}: they are switched off.`,
    `Turn them on, on the plugin's page or with "satchel plugin-hooks on".`,
  ],
  'hooks-unbridged': () => [
    'hooks',
    `${NOT_RUNNING}: Satchel's plugin for that is not installed or not enabled.`,
    `Repair them on the plugin's page, or run "satchel hook install bridge".`,
  ],
  'listed-plugin': ({ subjects, detail }) => [
    'missing-plugin',
    `${needing(subjects)} ${detail}, which is not installed.`,
    `Import ${detail} from the same marketplace.`,
  ],
  plugin: ({ subjects, detail }) => [
    'missing-plugin',
    `${needing(subjects)} ${detail}, which is not installed.`,
    `Import ${detail}. Its source is not named.`,
  ],
  option: ({ subjects, isOne }) => [
    'missing-option',
    `Its ${isOne ? 'option' : 'options'} ${subjects} ${is(isOne)} not set.`,
    `Set ${them(isOne)} in the plugin's options.`,
  ],
  'offered-server': ({ subjects, isOne }) => [
    'missing-server',
    `Its MCP ${isOne ? 'server' : 'servers'} ${subjects} ${is(isOne)} not on in Hermes.`,
    `Allow ${them(isOne)} in Review, or see "satchel mcp offers".`,
  ],
  'unusable-server': ({ subjects, isOne, detail }) => [
    'missing-server',
    `Its MCP ${isOne ? 'server' : 'servers'} ${subjects} ${is(isOne)} left out. ${detail}`,
    `If you have such a server, add it to Hermes under ${isOne ? 'that name' : 'one of those names'}.`,
  ],
  server: ({ subjects, isOne }) => [
    'missing-server',
    `It uses the MCP ${isOne ? 'server' : 'servers'} ${subjects}, which ${is(isOne)} not on in Hermes.`,
    `Add ${them(isOne)} to Hermes' MCP servers, under ${isOne ? 'that name' : 'those names'}.`,
  ],
  program: ({ subjects, isOne }) => [
    'missing-program',
    `It runs ${subjects}, which ${is(isOne)} not on ${homeComputer()}'s PATH.`,
    `Install ${them(isOne)}.`,
  ],
  variable: ({ subjects, isOne }) => [
    'missing-variable',
    `It needs ${subjects}, which Hermes does not have.`,
    `Set ${them(isOne)} in Hermes' .env.`,
  ],
  'waiting-target': ({ subjects, isOne }) => [
    'waiting',
    `It relies on ${subjects}, which ${is(isOne)} waiting for your review.`,
    `Allow ${them(isOne)} in Review.`,
  ],
  unimported: ({ subjects, isOne }) => [
    'missing-item',
    `It relies on ${subjects}, which ${is(isOne)} not installed.`,
    `Tick ${them(isOne)} with Change items, or allow ${them(isOne)} if you turned ${them(isOne)} down.`,
  ],
  'disabled-target': ({ subjects, isOne }) => [
    'disabled',
    `It relies on ${subjects}, which ${is(isOne)} disabled.`,
    `Enable ${them(isOne)} in the Library.`,
  ],
  'unloadable-target': ({ subjects }) => [
    'unloadable',
    `It relies on ${subjects}, which Hermes cannot load.`,
    'The doctor says how to mend that.',
  ],
  disabled: ({ who, isOneItem }) => [
    'disabled',
    `${who} ${is(isOneItem)} disabled.`,
    `Enable ${them(isOneItem)} in the Library.`,
  ],
  'archived-target': ({ subjects, isOne }) => [
    'disabled',
    `It relies on ${subjects}, which Hermes has archived.`,
    `Restore ${them(isOne)} from the archive in the Library.`,
  ],
  archived: ({ who, isOneItem }) => [
    'disabled',
    `${who} ${is(isOneItem)} in Hermes' archive.`,
    `Restore ${them(isOneItem)} from the archive in the Library.`,
  ],
  shared: ({ subjects, detail }) => [
    'missing-file',
    `It uses ${subjects} of its plugin, which the installed version of ${detail} does not hold.`,
    'Update the plugin, and allow that item if it waits.',
  ],
  conflict: () => [
    'outdated',
    'Its new translation waits, because it conflicts with your edits.',
    'Resolve the conflict in Changes.',
  ],
  stale: ({ subjects, isOne }) => [
    'outdated',
    `It does not yet give Hermes' ${isOne ? 'name' : 'names'} for ${subjects}.`,
    UPDATE,
  ],
  moved: ({ subjects, detail }) => [
    'outdated',
    `The path of another home, ${detail}, stands in ${subjects}.`,
    UPDATE,
  ],
  outdated: () => [
    'outdated',
    'It was imported by an earlier Satchel, so the names, tools and paths in its text may lead nowhere.',
    UPDATE,
  ],
  untranslated: () => [
    'outdated',
    'It is as hermetic installed it, so the names, tools and paths in its text may lead nowhere.',
    'Translate it again, on its page or with "satchel sync --retranslate".',
  ],
  dead: ({ subjects, isOne }) => [
    'dead-reference',
    `It mentions ${subjects}, and nothing installed goes by ${isOne ? 'that name' : 'those names'}.`,
    "If it is another plugin's, import that; if not, tell the author. If it is only an example, no harm is done.",
  ],
  file: ({ subjects, detail }) => [
    'missing-file',
    `Missing: ${subjects}. ${sentence(detail)}`,
    'Steps that use it will fail. If the fault is in the plugin, tell its author.',
  ],
  tool: ({ subjects, isOne }) => [
    'no-counterpart',
    `It calls the ${isOne ? 'tool' : 'tools'} ${subjects}, and Hermes has nothing like ${them(isOne)}.`,
    'The model has to do those steps in another way, or you do them in Claude Code.',
  ],
  'hook-limit': ({ subjects, detail }) => {
    const { message = '', remedy = '' } = HOOK_LIMITS.get(detail) ?? {}
    return ['hook-limit', `${subjects}: ${message}`, remedy]
  },
  part: ({ subjects, detail }) => [
    'no-counterpart',
    `No counterpart in Hermes: ${subjects}. ${detail}`,
    'Use Claude Code for what needs that part.',
  ],
} as const satisfies Record<string, Words>

const ORDER = Object.keys(WORDS)

/** `item` names the item that has the lack. With `isOfItem`, they all speak of one. */
export function reasonsFor(
  lacks: readonly (Lack & { readonly item?: string })[],
  isOfItem = false,
): Reason[] {
  const groups = Map.groupBy(lacks, ({ kind, detail }) => `${kind} ${detail}`)
  return [...groups.values()]
    .flatMap((group) => (group[0] ? [{ ...group[0], group }] : []))
    .toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind))
    .map(({ kind, detail = '', group }) => {
      const subjects = [...new Set(group.flatMap(({ subject }) => subject ?? []))]
      const items = [...new Set(group.flatMap(({ item }) => item ?? []))]
      const words: Words = WORDS[kind]
      const [code, message, remedy] = words({
        subjects: someOf(subjects, kind === 'file' ? MOST_FILES : MOST_SUBJECTS),
        isOne: subjects.length === 1,
        detail,
        who: isOfItem ? 'It' : count(items.length, 'item'),
        isOneItem: items.length === 1,
      })
      const supply =
        kind === 'listed-plugin' ? detail : kind === 'offered-server' ? subjects[0] : undefined
      return { code, message, remedy, ...(supply && { supply }), items }
    })
}

function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, '')}.`
}
