// Finds the skills and plugins that a text names in its source.
import { locationOf, type DiscoveredItem, type Discovery } from '../../../../shared/sources.ts'
import { someOf } from '../../../../shared/words.ts'
import { SatchelError } from '../../base/errors.ts'
import { isWithin, joinPath, nameOf } from '../../base/paths.ts'
import type { Task } from '../../base/task.ts'
import { discover } from '../../sources/discover.ts'
import type { Fetcher } from '../../sources/fetcher.ts'
import { EVERY_SKILL } from '../../sources/pasted/installers.ts'
import { hideCredentials } from '../../sources/reference.ts'
import type { Wanted } from './by-source.ts'

export async function discoverWanted(
  fetcher: Fetcher,
  { source, skills, plugins, refs, notes }: Wanted,
  task: Task,
): Promise<Discovery> {
  const discovery = { ...(await discover(fetcher, source, task)), notes }
  if (skills.length + plugins.length === 0) return discovery
  for (const plugin of plugins) requirePlugin(discovery, plugin)
  const paths = skills
    .flatMap((skill) => skillsCalled(discovery, skill, refs))
    .map(({ path }) => path)
  return { ...discovery, asked: { paths: [...new Set(paths)], plugins } }
}

function requirePlugin({ plugins, remote, leftOut }: Discovery, name: string): void {
  const available = [...plugins, ...remote].map((plugin) => plugin.name)
  if (available.includes(name)) return
  const refused = leftOut.find(({ what }) => what === `The plugin ${name}`)
  throw new SatchelError(
    'not-found',
    refused
      ? `The plugin "${name}" cannot be imported. ${refused.why}`
      : `There is no plugin "${name}".`,
    available.length > 0 ? `Choose from ${someOf(available, 20)}.` : 'Check the source.',
  )
}

function skillsCalled(
  { source, items }: Discovery,
  name: string,
  refs?: readonly string[],
): DiscoveredItem[] {
  const skills = items.filter(({ kind }) => kind === 'skill')
  const isMany = nameOf(name) === EVERY_SKILL
  const place = joinPath(source.subdir ?? '', isMany ? name.slice(0, -2) : name)
  const ways: ((skill: DiscoveredItem) => boolean)[] = isMany
    ? [({ path }) => isWithin(path, place)]
    : [
        ({ path }) => path === place && name.includes('/'),
        ({ path, selected }) => selected && (path === place || path === `skills/${name}`),
        (skill) => simplified(skill.name) === simplified(name),
        ({ path }) =>
          `/${path.replace(/\.md$/, '')}`.toLowerCase().endsWith(`/${name.toLowerCase()}`),
      ]
  const found = preferDeclared(ways.map((way) => skills.filter(way)).find((some) => some[0]) ?? [])
  if (found.length === 1 || (isMany && found.length > 0)) return found

  const label = hideCredentials(locationOf(source)?.address ?? '')
  if (found.length > 1)
    throw new SatchelError(
      'not-found',
      `${label} has more than one skill "${name}".`,
      `Name one by its path: ${someOf(
        found.map(({ path }) => path),
        8,
      )}.`,
    )
  const names = [...new Set(preferDeclared(skills).map((skill) => skill.name))]
  const hints = [
    refs && `It has ${someOf(refs)}. Name one in the address, as in owner/repo@name.`,
    names.length > 0 && `Its skills: ${someOf(names, 20)}.`,
  ]
  throw new SatchelError(
    'not-found',
    isMany
      ? `${label} has no skill${place && ` in ${place}`}.`
      : `${label} has no ${refs ? 'branch, tag or ' : ''}skill "${name}".`,
    hints.filter(Boolean).join(' ') || 'Check the source.',
  )
}

function preferDeclared(items: readonly DiscoveredItem[]): DiscoveredItem[] {
  const isAnyDeclared = items.some(({ selected }) => selected)
  return items.filter(({ selected }) => selected || !isAnyDeclared)
}

/** skills.sh writes "Convex Best Practices" as convex-best-practices. */
function simplified(name: string): string {
  return name.toLowerCase().replace(/[\s_]+/g, '-')
}
