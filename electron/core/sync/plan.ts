import type { Plan } from '../../../shared/plan.ts'
import { locationOf, type Entry } from '../../../shared/sources.ts'
import { someOf } from '../../../shared/words.ts'
import { SatchelError } from '../base/errors.ts'
import { editConfig } from '../config/edit.ts'
import type { ConfigFile } from '../config/file.ts'
import type { Home } from '../hermes/home.ts'
import type { State } from '../store/records.ts'
import type { Transaction } from '../store/transaction.ts'
import type { KnownTranslations } from './known-translations.ts'
import type { EntryWork } from './entry-work.ts'
import type { ArrivalMode } from './shifts/in-modes.ts'

/** A plan to show, together with what `applyPlan` needs to carry it out. */
export interface PreparedPlan {
  readonly plan: Plan
  readonly home: Home
  readonly state: State
  readonly revision: number
  readonly isDryRun: boolean
  readonly work: readonly EntryWork[]
  readonly contents: ReadonlyMap<string, Buffer>
  readonly repairs: ReadonlyMap<string, Buffer>
  readonly translations: KnownTranslations
  readonly config?: ConfigFile
  readonly configEdit: ConfigEdit
  readonly secrets?: Transaction['secrets']
  readonly modes?: readonly ArrivalMode[]
  /** Adds the plan's `settings`, which are made even if no entry goes ahead. */
  readonly withSettings?: (transaction: Transaction) => Transaction
}

export interface ConfigEdit {
  readonly put?: readonly Entry[]
  readonly remove?: readonly string[]
}

export interface PlanDraft {
  /** The parts of the request that had no effect. */
  readonly warnings?: readonly string[]
  readonly title: string
  readonly work: EntryWork[]
  readonly isFrozen?: boolean
  readonly configEdit: ConfigEdit
  readonly secrets?: Transaction['secrets']
}

/** The config's new text, or undefined if the edit changes nothing. */
export function editedConfig(
  config: ConfigFile,
  { put = [], remove = [] }: ConfigEdit,
): string | undefined {
  const isListed = (name: string): boolean => config.entries.some((entry) => entry.name === name)
  if (put.length === 0 && !remove.some(isListed)) return undefined
  const text = editConfig(config.text, config.path, { put, remove })
  return text === config.text ? undefined : text
}

/** The config's entries, and those that are installed without being in it. */
export function knownEntries(configured: readonly Entry[], state: State): Entry[] {
  const names = new Set(configured.map(({ name }) => name))
  const others = [...state.entries.values()].filter(({ name }) => !names.has(name))
  return [...configured, ...others.map(({ entry }) => entry)]
}

export function entryNamed(entries: readonly Entry[], name: string): Entry {
  const entry = entries.find((candidate) => candidate.name === name)
  if (entry && locationOf(entry)) return entry
  throw new SatchelError(
    'not-found',
    entry ? `The source of "${name}" was never recorded.` : `There is no entry "${name}".`,
    entry
      ? 'Add an entry of that name to the config file.'
      : `Known entries: ${someOf(entries.map((known) => known.name)) || 'none'}.`,
  )
}
