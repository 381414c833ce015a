// `/plugin install x@y` knows its marketplace only by the name that this gives itself.
import { wholeSourceOf, type Source } from '../../../../shared/sources.ts'
import { SatchelError } from '../../base/errors.ts'
import { joinPath } from '../../base/paths.ts'
import type { Task } from '../../base/task.ts'
import { asFields, asText, type Fields } from '../../base/text/json.ts'
import type { Home } from '../../hermes/home.ts'
import { claudeCodeMarketplace, RESERVED_MARKETPLACES } from '../../sources/claude-code.ts'
import type { Fetcher } from '../../sources/fetcher.ts'
import { MARKETPLACE_MANIFEST, readPluginJson } from '../../sources/manifests.ts'
import type { Ask } from '../../sources/pasted/installers.ts'
import { readState } from '../../store/state.ts'
import { readTaps } from '../../taps/file.ts'

/** `given` are the marketplaces that the same text adds. */
export async function findMarketplace(
  home: Home,
  fetcher: Fetcher,
  { marketplace: name, plugins = [] }: Ask,
  given: readonly Source[],
  task: Task,
): Promise<{ source: Source; notes?: string[] }> {
  const nameOf = async (source: Source): Promise<string | undefined> =>
    asText((await manifestOf(fetcher, source, task))?.name)
  for (const source of given) if (!name || (await nameOf(source)) === name) return { source }

  const address = name && knownAddress(name)
  if (address) return { source: await fetcher.sourceFor(address, task) }
  const [source] = given
  if (source) {
    const note = `@${name} was not used: the marketplace that was added with it has another name.`
    return { source, notes: [note] }
  }
  for (const used of name
    ? [...marketplacesInUse(home), ...readTaps(home).map((tap) => tap.source)]
    : []) {
    // One that is out of reach does not keep the others from being asked.
    const own = await nameOf(used).catch(() => task.signal?.throwIfAborted())
    if (own === name) return { source: used }
  }
  throw new SatchelError(
    'not-found',
    name
      ? `Satchel does not know where the marketplace "${name}" is.`
      : `The command does not say which marketplace has "${plugins[0]}".`,
    'Paste its "/plugin marketplace add …" line together with this one.',
  )
}

/** For `marketplace/plugin`. Undefined unless that marketplace lists it, since it may be `owner/repo`. */
export async function findListed(
  fetcher: Fetcher,
  identifier: string,
  given: readonly Source[],
  task: Task,
): Promise<{ source: Source; plugins: string[] } | undefined> {
  const [, name, plugin] = /^(\w[^/]*)\/([^/]+)$/.exec(identifier) ?? []
  if (!name || !plugin) return undefined
  const known = knownAddress(name)
  for (const place of known ? [...given, known] : given) {
    const source = typeof place === 'string' ? await fetcher.sourceFor(place, task) : place
    const { name: own, plugins } = (await manifestOf(fetcher, source, task)) ?? {}
    const isListed = Array.isArray(plugins) && plugins.some((one) => asFields(one).name === plugin)
    if (isListed && (own === name || place === known)) return { source, plugins: [plugin] }
  }
  return undefined
}

function knownAddress(name: string): string | undefined {
  return RESERVED_MARKETPLACES.get(name) ?? claudeCodeMarketplace(name)
}

async function manifestOf(
  fetcher: Fetcher,
  source: Source,
  task: Task,
): Promise<Fields | undefined> {
  const file = joinPath(source.subdir ?? '', MARKETPLACE_MANIFEST)
  return readPluginJson(await fetcher.open(source, task), file)
}

function marketplacesInUse(home: Home): Source[] {
  return [...readState(home).entries.values()]
    .filter(({ entry }) => entry.plugin)
    .map(({ entry }) => wholeSourceOf(entry))
}
