// The user's own skills, agents and commands, and the repositories that were cloned among them.
import path from 'node:path'
import { ITEM_KINDS, type DiscoveredItem } from '../../../shared/sources.ts'
import { count, someOf } from '../../../shared/words.ts'
import { attempt } from '../base/errors.ts'
import { expandTilde, isFolder, realLocation } from '../base/paths.ts'
import { readPlainFile } from '../base/read-file.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { HermesView } from '../hermes/view.ts'
import { claudeConfigFolder, isClaudeConfigFolder } from '../sources/claude-code.ts'
import { discover } from '../sources/discover.ts'
import { Fetcher } from '../sources/fetcher.ts'
import { isPersonalSource, PERSONAL_PLUGIN, PersonalFolder } from '../sources/personal.ts'
import { withoutInstallsForClaude } from '../sync/personal-entry.ts'
import { withTilde, type Finding, type Found, type Looking } from './finding.ts'

export async function findPersonal(looking: Looking): Promise<Finding[]> {
  const { home, state, known } = looking
  if (!isFolder(claudeConfigFolder())) return []
  const bare = {
    name: PERSONAL_PLUGIN,
    path: withTilde(claudeConfigFolder()),
    only: 'personal',
  } as const
  await using fetcher = new Fetcher(home, { temporary: true })
  const { items: all } = await discover(fetcher, bare)
  const placed = new Set(withoutInstallsForClaude(home, bare, state).exclude)
  const items = all.filter((item) => item.selected && !placed.has(`./${item.path}`))
  const isHere = known.some(
    (entry) =>
      !entry.target &&
      isPersonalSource(entry) &&
      isClaudeConfigFolder(expandTilde(entry.path ?? '')),
  )
  const hermesHas = isHere ? () => false : presenceInHermes(looking)
  const { usable = [], left = [] } = Object.groupBy(items, (item) =>
    item.problem || hermesHas(item) ? 'left' : 'usable',
  )

  // A broken one would fail every sync.
  const exclude = left.map((item) => `./${item.path}`)
  const own: Found = {
    belonging: {
      id: 'personal',
      kind: 'personal',
      name: describeItems(usable),
      detail: bare.path,
      note: `${someOf([...new Set(usable.map(({ name }) => name))])}. Your edits there arrive with each sync, without a review.`,
      state: isHere ? 'here' : 'suggested',
    },
    entry: { ...bare, exclude: exclude.length > 0 ? exclude : undefined },
  }
  const { clones, linksOut } = new PersonalFolder(home)
  return [
    ...(usable.length > 0 ? [own] : []),
    ...clones.map((folder) => findClone(folder, looking)),
    ...left.map(({ kind, name, path: place, problem }) => ({
      what: `Your ${kind}`,
      name,
      why:
        problem?.message.replace(kind === 'skill' ? `${place}/${SKILL_FILE}` : place, 'The file') ??
        'Already in Hermes, and not brought a second time.',
    })),
    ...linksOut.map((link) => ({
      what: withTilde(path.join(claudeConfigFolder(), link)),
      why: 'It is a link to what a plugin, an installer or Hermes keeps, so it is not taken as your own.',
    })),
  ]
}

/** By a link, an external folder, a copy, or an import of the folder that it lies in. */
function presenceInHermes({ home, known, state }: Looking): (item: DiscoveredItem) => boolean {
  const seen = Map.groupBy(new HermesView(home).skills.values(), ({ name }) => name)
  const imported = new Set(
    state.items.values().flatMap(({ entry, upstream }) => {
      const folder = known.find(({ name, target }) => name === entry && !target)?.path
      return folder ? [realLocation(path.resolve(expandTilde(folder), upstream.path))] : []
    }),
  )
  const textOf = (folder: string): string | undefined =>
    attempt(() => readPlainFile(path.join(folder, SKILL_FILE)).toString())
  return ({ name, path: relative }) => {
    const real = realLocation(path.join(claudeConfigFolder(), relative))
    const isSame = ({ directory }: { directory: string }): boolean =>
      textOf(directory) === textOf(real)
    return imported.has(real) || (seen.get(name)?.some(isSame) ?? false)
  }
}

function findClone(link: string, { known }: Looking): Found {
  const [name, folder] = [path.basename(link), withTilde(realLocation(link))]
  const isHere = known.some((entry) => entry.path && withTilde(entry.path) === folder)
  return {
    belonging: {
      id: `skill:${name}`,
      kind: 'skill',
      name,
      detail: folder,
      note: 'It is a repository or plugin of its own, so its changes are reviewed.',
      state: isHere ? 'here' : 'suggested',
    },
    entry: { name, path: folder, trust: 'review' },
  }
}

function describeItems(items: readonly DiscoveredItem[]): string {
  const byKind = Map.groupBy(items, ({ kind }) => kind)
  return ITEM_KINDS.filter((kind) => byKind.has(kind))
    .map((kind) => count(byKind.get(kind)?.length ?? 0, kind))
    .join(', ')
}
