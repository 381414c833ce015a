import path from 'node:path'
import type { CompatibilityReport } from '../../shared/compatibility.ts'
import type { SourceRef } from '../../shared/ipc.ts'
import type { Discovery, Entry, ItemPreview, Source } from '../../shared/sources.ts'
import { SatchelError } from '../core/base/errors.ts'
import type { Task } from '../core/base/task.ts'
import { configPathOf, readConfig } from '../core/config/file.ts'
import type { Home } from '../core/hermes/home.ts'
import { withReplaced } from '../core/requests/archive-updates.ts'
import { itemsOf } from '../core/requests/imports.ts'
import { forecast, previewItem } from '../core/requests/preview.ts'
import type { Wanted } from '../core/requests/wanted/by-source.ts'
import { discoverWanted } from '../core/requests/wanted/discover.ts'
import { readAllWanted } from '../core/requests/wanted/wanted.ts'
import type { LastKnown } from '../core/sources/catalog.ts'
import { discover } from '../core/sources/discover.ts'
import { Fetcher } from '../core/sources/fetcher.ts'
import { pathOf } from '../core/sources/items.ts'
import { readState } from '../core/store/state.ts'
import { entryNamed, knownEntries } from '../core/sync/plan.ts'
import { selectItems } from '../core/sync/selection.ts'
import { lastKnownIn } from '../core/sync/entry-comparison.ts'

const openFetchers = new Set<Fetcher>()

/** Before the engine exits: lets checkouts finish, and ends the git processes of open sources. */
export async function closeSources(): Promise<void> {
  await Promise.all(openFetchers.values().map(close))
}

async function close(fetcher: Fetcher): Promise<void> {
  await fetcher[Symbol.asyncDispose]()
  openFetchers.delete(fetcher)
}

/** Holds the source that the user is looking at still, so that what they tick is what they get. */
export class SourceBrowser {
  readonly #home: Home
  #fetcher?: Fetcher

  constructor(home: Home) {
    this.#home = home
  }

  get fetcher(): Fetcher {
    this.#fetcher ??= new Fetcher(this.#home, {
      baseFolder: path.dirname(configPathOf(this.#home)),
    })
    openFetchers.add(this.#fetcher)
    return this.#fetcher
  }

  /** A `source` is a remote plugin of the marketplace already open; anything else starts afresh. */
  async discover(ref: SourceRef, task: Task): Promise<Discovery> {
    if (ref.type === 'source') await this.fetcher.forgetFailures()
    else {
      if (this.#fetcher) void close(this.#fetcher)
      this.#fetcher = undefined
    }
    if (ref.type === 'text') {
      const [wanted, ...others] = await this.#wantedFrom(ref, task)
      const following = others.map(({ label }) => label)
      const discovery = { ...(await discoverWanted(this.fetcher, wanted, task)), following }
      if (!discovery.source.archive) return discovery
      const state = readState(this.#home)
      const known = knownEntries(readConfig(configPathOf(this.#home)).entries, state)
      return withReplaced(discovery, known, { fetcher: this.fetcher, state, task })
    }
    const { source, known } = await this.#resolve(ref, task)
    const discovery = await discover(this.fetcher, source, { ...task, ...known })
    if (ref.type !== 'entry') return discovery
    const entry: Entry = { ...source, name: ref.name }
    const items = await itemsOf(entry, {
      fetcher: this.fetcher,
      state: readState(this.#home),
      task,
    })
    // An entry's address may hold a password, and the page refers to an entry by its name anyway.
    return {
      ...discovery,
      included: selectItems(items, entry).items.map(pathOf),
      source: {},
      remote: [],
      plugins: discovery.plugins.map((plugin) => ({ ...plugin, source: {} })),
    }
  }

  async preview(ref: SourceRef, itemPath: string, task: Task): Promise<ItemPreview> {
    const { source, known } = await this.#resolve(ref, task)
    return previewItem(this.#home, this.fetcher, source, itemPath, known)
  }

  async forecast(ref: SourceRef, task: Task): Promise<CompatibilityReport> {
    const { source, known } = await this.#resolve(ref, task)
    return forecast(this.#home, this.fetcher, source, { ...task, ...known })
  }

  async #wantedFrom(
    { text, part = 0 }: SourceRef & { type: 'text' },
    task: Task,
  ): Promise<[Wanted, ...Wanted[]]> {
    const [wanted, ...others] = (await readAllWanted(this.#home, this.fetcher, text, task)).slice(
      part,
    )
    if (wanted) return [wanted, ...others]
    throw new SatchelError('not-found', 'That names no further source.', 'Give it again.')
  }

  async #resolve(ref: SourceRef, task: Task): Promise<{ source: Source; known?: LastKnown }> {
    if (ref.type === 'source') return ref
    if (ref.type === 'text') return (await this.#wantedFrom(ref, task))[0]
    const state = readState(this.#home)
    const entry = entryNamed(
      knownEntries(readConfig(configPathOf(this.#home)).entries, state),
      ref.name,
    )
    return { source: entry, known: lastKnownIn(state, entry) }
  }
}
