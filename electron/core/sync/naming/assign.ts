import { ITEM_KINDS } from '../../../../shared/sources.ts'
import { compareText } from '../../../../shared/words.ts'
import { joinPath, nameOf, parentOf } from '../../base/paths.ts'
import type { Namespace, Exempt } from '../../hermes/namespace.ts'
import { isLoadableName, slashCommand } from '../../hermes/rules.ts'
import type { SourceItem } from '../../sources/items.ts'
import type { Chosen, ItemRecord } from '../../store/records.ts'
import type { Recognised } from '../adoption/recognise.ts'
import type { FrozenItem } from '../frozen.ts'
import { isOwnCommand } from '../references/directory.ts'
import type { Destinations } from '../shifts/relocation.ts'
import { keyCandidates, nameCandidates, naturalKey, naturalName } from './candidates.ts'
import { waitingIn } from './claims.ts'

/** An item of a source that an entry takes, beside its record if it is installed. */
export interface SelectedItem {
  readonly entry: string
  readonly item: SourceItem
  readonly record?: ItemRecord
  /** The skills folder of another harness, where it keeps its own name. */
  readonly target?: string
  /** The same skill, as Hermes has it without Satchel. */
  readonly copy?: Recognised
  /** The place that a lock gives it, which it gets if that is free. */
  readonly frozen?: FrozenItem
  /** As in {@link Placement}. */
  readonly moved?: readonly string[]
  /** What its entry sets of the plugin's options. */
  readonly values?: Readonly<Record<string, string>>
  /** Tells the skills that this plan removes, whose names are free again. */
  readonly isLeaving: Exempt
}

export interface Placement {
  readonly name: string
  readonly key: string
  /** Tells the owners in {@link Namespace} that stand for this item or are leaving. */
  readonly exempt: Exempt
  /** Its own owner in {@link Namespace}. */
  readonly owner: string
  readonly chosen?: Chosen
  /** Files that go under `references/` even if nothing here clashes with them. */
  readonly moved?: readonly string[]
}

export interface Surroundings {
  /** Built on first use: a sync that brings nothing new needs no look at the rest of the home. */
  readonly claims: () => Namespace
  /** The name that Hermes lists for a folder, or undefined if nothing is there. */
  readonly listedName: (key: string) => string | undefined
  /** On many disks, two keys that differ only in case are one folder. */
  readonly isSameFolder: (key: string, other: string) => boolean
  /** It lies within a skill, or is a folder of other things. */
  readonly isNested: (key: string) => boolean
  readonly isManaged: (key: string) => boolean
  /** Hermes' own slash commands. */
  readonly commands: ReadonlySet<string>
  readonly destinations?: Destinations
}

interface PlacementDraft {
  readonly selected: SelectedItem
  /** The folder that it has on disk now. */
  current?: string
  name?: string
  key?: string
  chosen?: Chosen
}

/**
 * Gives every item a name and a folder that Hermes can tell from all others. What was given
 * before stays. Among newcomers, skills go before commands and agents, then by source path.
 */
export function assignPlaces(
  selection: readonly SelectedItem[],
  surroundings: Surroundings,
): Map<SelectedItem, Placement> {
  const drafts = selection.toSorted(byPriority).map((one) => startDraft(one, surroundings))
  // An item that was turned down may have lost its name to one that is installed.
  const isOnlyNamed = ({ selected }: PlacementDraft): number => Number(!selected.frozen?.digest)
  for (const draft of drafts.toSorted((a, b) => isOnlyNamed(a) - isOnlyNamed(b)))
    takeFrozenPlace(draft, surroundings)
  findFormerFolders(drafts, surroundings)
  for (const draft of drafts) draft.name ??= formerName(draft, surroundings)

  // Everyone's first choice comes before anyone's second, and names come before folders.
  for (const tries of [1, Infinity]) {
    for (const draft of drafts) draft.name ??= takeName(draft, surroundings, tries)
  }
  for (const tries of [1, Infinity]) {
    for (const draft of drafts) draft.key ??= takeKey(draft, surroundings, tries)
  }

  return new Map(
    drafts.flatMap((draft) => {
      const { selected, name, key } = draft
      if (!name || !key) return []
      const chosen = chosenFor(draft, name, surroundings)
      const [owner, exempt] = [ownerOf(draft), exemptFor(draft)]
      const placement = {
        name,
        key,
        chosen,
        owner,
        exempt,
        moved: (selected.frozen ?? selected).moved,
      }
      return [[selected, placement] as const]
    }),
  )
}

/** Says how a placement differs from what the item asked for. */
export function describePlacement(
  { entry, item, frozen }: SelectedItem,
  { name, key, chosen }: Placement,
  commands: ReadonlySet<string>,
): string[] {
  const [wantedName, wantedKey] = [naturalName(entry, item), naturalKey(entry, item)]
  const notes: string[] = []
  if (name !== wantedName && !chosen?.name && name !== frozen?.name) {
    const why = !isLoadableName(wantedName)
      ? 'is too long or cannot be loaded by Hermes'
      : slashCommand(wantedName)
        ? 'is taken'
        : 'gets no slash command in Hermes'
    notes.push(`Renamed, because the name "${wantedName}" ${why}.`)
  }
  if (
    nameOf(key) !== nameOf(wantedKey) &&
    nameOf(key) !== name &&
    !chosen?.name &&
    key !== frozen?.key
  ) {
    notes.push(`Its folder is "${nameOf(key)}", because "${item.stem}" is taken or cannot be used.`)
  }
  if (commands.has(slashCommand(name))) {
    notes.push(`/${slashCommand(name)} is Hermes' own command, so ask for this skill by name.`)
  } else if (item.kind !== 'agent' && slashCommand(name) !== name.toLowerCase()) {
    notes.push(
      slashCommand(name)
        ? `Its slash command is /${slashCommand(name)}.`
        : 'Its name gets no slash command in Hermes, so ask for this skill by name.',
    )
  }
  return notes
}

function byPriority(a: SelectedItem, b: SelectedItem): number {
  return (
    ITEM_KINDS.indexOf(a.item.kind) - ITEM_KINDS.indexOf(b.item.kind) ||
    compareText(a.item.path, b.item.path) ||
    compareText(a.entry, b.entry)
  )
}

function startDraft(selected: SelectedItem, { destinations }: Surroundings): PlacementDraft {
  const { item, record, copy } = selected
  if (!record) return { selected, ...(copy && { current: copy.key, name: item.name }) }
  const { key, name, upstream, chosen } = record
  return {
    selected,
    current: key,
    name: chosen?.name || upstream.name === item.name ? name : undefined,
    key: chosen?.name || upstream.stem === item.stem ? key : undefined,
    chosen,
    ...destinations?.get(key),
  }
}

/** Each that is installed is claimed before any other is named, so the order of installing has no say. */
function takeFrozenPlace(draft: PlacementDraft, surroundings: Surroundings): void {
  const { claims, listedName, isManaged, isNested } = surroundings
  const { frozen, record, isLeaving } = draft.selected
  if (!frozen) return
  const { name, key, chosen } = frozen
  const isThere = listedName(key) !== undefined
  const current = draft.current ?? (isThere && !isManaged(key) ? key : undefined)
  const exempt = exemptFor({ ...draft, current })
  const isFree =
    (name === record?.name || claims().isNameFree(name, exempt)) &&
    (key === record?.key ||
      (claims().isFolderFree(key, exempt) && !isNested(key) && (!isThere || exempt(key))))
  if (isFree) {
    Object.assign(draft, { current, name, key, chosen })
    if (!frozen.digest) return
    claims().addName(name, ownerOf(draft))
    claims().addFolder(key, ownerOf(draft))
  } else if (record && isLeaving(record.key)) draft.name = draft.key = undefined
}

/** An item that is given one of Hermes' commands for a name says so then, and is not asked about later. */
function chosenFor(
  { selected, chosen }: PlacementDraft,
  name: string,
  { commands }: Surroundings,
): Chosen | undefined {
  if (name === (selected.frozen ?? selected.record)?.name) return chosen
  const { withoutCommand: _, ...rest } = chosen ?? {}
  if (commands.has(slashCommand(name))) return { ...rest, withoutCommand: true }
  return Object.keys(rest).length > 0 ? rest : undefined
}

/** A folder that is there without a record may be this item from before the records were lost. */
function findFormerFolders(
  drafts: readonly PlacementDraft[],
  { listedName, isManaged }: Surroundings,
): void {
  const taken = new Set<string>()
  const newcomers = drafts.filter(({ current }) => current === undefined)
  for (const tries of [1, Infinity]) {
    for (const draft of newcomers.filter(({ key }) => key === undefined)) {
      const { entry, item } = draft.selected
      draft.key = draft.current = keyCandidates(entry, item)
        .take(tries)
        .find((key) => !taken.has(key) && !isManaged(key) && listedName(key) !== undefined)
      if (draft.key) taken.add(draft.key)
    }
  }
}

/** Where no name was recorded, the one on disk stays if Satchel could have given it. */
function formerName(
  { selected, current }: PlacementDraft,
  { listedName }: Surroundings,
): string | undefined {
  if (!current || selected.record?.upstream.name !== undefined) return undefined
  const listed = listedName(current)
  return nameCandidates(selected.entry, selected.item).find((name) => name === listed)
}

function takeName(
  draft: PlacementDraft,
  { claims, commands }: Surroundings,
  tries: number,
): string | undefined {
  const { entry, item } = draft.selected
  const name = nameCandidates(entry, item)
    .take(tries)
    // A command is of no use without a slash command.
    .filter((candidate) => item.kind !== 'command' || isOwnCommand(candidate, commands))
    .find((candidate) => claims().isNameFree(candidate, exemptFor(draft)))
  if (name) claims().addName(name, ownerOf(draft))
  return name
}

function takeKey(
  draft: PlacementDraft,
  { claims, listedName, isSameFolder }: Surroundings,
  tries: number,
): string | undefined {
  const { entry, item } = draft.selected
  const exempt = exemptFor(draft)
  const isOwn = (folder: string): boolean =>
    draft.current !== undefined && isSameFolder(folder, draft.current)
  const category = draft.chosen?.category && parentOf(draft.current ?? '')
  const key = keyCandidates(entry, item, draft.name)
    .take(tries)
    .map((own) => (category === undefined ? own : joinPath(category, nameOf(own))))
    .find(
      (candidate) =>
        claims().isFolderFree(candidate, exempt) &&
        (exempt(candidate) || listedName(candidate) === undefined || isOwn(candidate)),
    )
  if (key) claims().addFolder(key, ownerOf(draft))
  return key
}

function ownerOf({ selected: { entry, item } }: PlacementDraft): string {
  return `(${entry}: ${item.file})`
}

function exemptFor(draft: PlacementDraft): Exempt {
  // All that waits in its entry is being placed again along with it.
  const own = [ownerOf(draft), waitingIn(draft.selected.entry)]
  return (owner) =>
    own.includes(owner) || owner === draft.current || draft.selected.isLeaving(owner)
}
