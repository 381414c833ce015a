// Holds each need against what is installed.
import { isWithin, joinPath } from '../../base/paths.ts'
import { secretVariable } from '../../sources/options.ts'
import type { ItemNeed, Need } from '../../store/needs.ts'
import type { EntryRecord, ItemRecord } from '../../store/records.ts'
import { hermesName, pluginOf } from '../references/directory.ts'
import { PLUGIN_FILES } from '../translate/linker.ts'
import type { Installation, Standing } from './installation.ts'
import type { Lack } from './reasons.ts'

const FOR_TARGET = {
  waiting: 'waiting-target',
  absent: 'unimported',
  archived: 'archived-target',
  disabled: 'disabled-target',
  unloadable: 'unloadable-target',
} as const

export function lacksOfItem(
  item: ItemRecord,
  entry: EntryRecord,
  installation: Installation,
): Lack[] {
  const standing = installation.standingOf(item.key)
  if (standing.type === 'unloadable')
    return [{ kind: 'unloadable', detail: standing.why, isVital: true }]
  if (standing.type !== 'loads') return [{ kind: standing.type, isVital: true }]
  if (!item.findings && item.pending) return [{ kind: 'conflict' }]
  if (!item.findings) return [{ kind: item.fromHermetic ? 'untranslated' : 'outdated' }]
  return (item.findings.needs ?? []).flatMap(
    (need) =>
      (need.type === 'item'
        ? mentionLack(need, item, installation)
        : lackOf(need, entry, installation)) ?? [],
  )
}

export function lackOf(
  need: Need,
  entry: EntryRecord,
  installation: Installation,
): Lack | undefined {
  switch (need.type) {
    case 'item':
      return undefined
    case 'hooks': {
      const standing = installation.hooksOf(entry)
      if (standing === 'running') return undefined
      return { kind: `hooks-${standing}`, isVital: need.isVital && standing !== 'coming' }
    }
    case 'hook-limit':
      return { kind: 'hook-limit', subject: need.event, detail: need.limit }
    case 'unusable-server':
      return installation.hasServer(need.name)
        ? undefined
        : { kind: 'unusable-server', subject: need.name, detail: need.why }
    case 'tool':
      return { kind: 'tool', subject: need.name }
    case 'file':
    case 'part':
      return { kind: need.type, subject: need.what, detail: need.why }
    case 'home':
      return need.root === installation.home.root
        ? undefined
        : { kind: 'moved', subject: need.file, detail: need.root }
    case 'folder':
      return (
        targetLack(need.key, installation.standingOf(need.key)) ??
        sharedLack(need.key, need.paths, installation)
      )
    case 'server':
      return installation.hasServer(need.name) || installation.hasOwnServer(entry.name, need.name)
        ? undefined
        : serverLack(need.name, entry, need.isVital)
    case 'program':
      return installation.hasProgram(need.name)
        ? undefined
        : { kind: 'program', subject: need.name }
    case 'variable':
      return installation.hasVariable(need.name)
        ? undefined
        : { kind: 'variable', subject: need.name }
    case 'option':
      return isOptionSet(entry, need.name, (name) => installation.hasVariable(name))
        ? undefined
        : { kind: 'option', subject: need.name }
    case 'plugin': {
      const items = installation.plugin(need.name)
      if (!items) return { kind: need.isListed ? 'listed-plugin' : 'plugin', detail: need.name }
      const isWaiting =
        items.length > 0 &&
        items.every(({ key }) => installation.standingOf(key).type === 'waiting')
      return isWaiting ? { kind: 'waiting-target', subject: need.name } : undefined
    }
  }
}

export function isOptionSet(
  { name, entry, findings }: EntryRecord,
  key: string,
  hasVariable: (name: string) => boolean,
): boolean {
  const option = findings?.options.find((one) => one.key === key)
  if (option?.isSecret) return hasVariable(secretVariable(name, key))
  return (entry.options?.[key] ?? option?.default) !== undefined
}

function serverLack(name: string, { findings }: EntryRecord, isVital?: true): Lack {
  const isOffered = findings?.needs.some((need) => need.type === 'server' && need.name === name)
  return { kind: isOffered ? 'offered-server' : 'server', subject: name, isVital }
}

function sharedLack(
  key: string,
  paths: readonly string[] = [],
  installation: Installation,
): Lack | undefined {
  const files = installation.itemAt(key)?.base ?? []
  const subject = paths.find(
    (path) => !files.some((file) => isWithin(file.path, joinPath(PLUGIN_FILES, path))),
  )
  return subject ? { kind: 'shared', subject, detail: key } : undefined
}

function targetLack(subject: string, { type }: Standing): Lack | undefined {
  return type === 'loads' ? undefined : { kind: FOR_TARGET[type], subject }
}

function mentionLack(
  need: ItemNeed,
  item: ItemRecord,
  installation: Installation,
): Lack | undefined {
  const { text, leadsTo, isGuess, isListed } = need
  if (isGuess) return undefined
  const target = installation.directory.find(need, item)
  if (target?.key) {
    const lack = targetLack(text, installation.standingOf(target.key))
    if (lack) return lack
    if (hermesName(target) !== leadsTo) return { kind: 'stale', subject: text }
    return installation.answersTo(target.key, leadsTo ?? '')
      ? undefined
      : { kind: 'dead', subject: text }
  }

  const plugin = need.plugin ?? /^\/?([^:]+):/.exec(text)?.[1]
  if (plugin === undefined)
    return installation.hasSkill(text.replace(/^\//, ''))
      ? undefined
      : { kind: 'dead', subject: text }
  if ((need.plugin ?? isListed) && plugin !== pluginOf(item) && !installation.plugin(plugin))
    return { kind: isListed ? 'listed-plugin' : 'plugin', subject: text, detail: plugin }
  return { kind: need.plugin ? 'unimported' : 'dead', subject: text }
}
