import { setImmediate as yieldToEvents } from 'node:timers/promises'
import { SatchelError } from '../../base/errors.ts'
import type { Task } from '../../base/task.ts'
import { BlobReader } from './blob-reader.ts'
import type { Sizes, WantedFiles } from './downloads.ts'

type Download = (wanted: WantedFiles, room: number, task: Task) => Promise<Sizes>

interface Batch {
  readonly wanted: Map<string, string>
  /** The most that any of those who asked will wait for. */
  room: number
  readonly done: Promise<void>
}

/** The contents of a cache's files. Those that it lacks are fetched, as many at once as are asked for. */
export class Blobs implements AsyncDisposable {
  readonly #reader: BlobReader
  readonly #currentTask: () => Task
  readonly #download: Download
  readonly #sizes = new Map<string, number>()
  #next?: Batch
  #last: Promise<unknown> = Promise.resolve()
  #failure?: { readonly task: Task; readonly error: unknown }

  constructor(repository: string, currentTask: () => Task, download: Download) {
    this.#reader = new BlobReader(repository)
    this.#currentTask = currentTask
    this.#download = download
  }

  /** Of one that has been fetched here. */
  sizeOf(id: string): number | undefined {
    return this.#sizes.get(id)
  }

  /** `commit` has the blob, and is fetched whole from a server that hands out no single file. */
  async fetch(id: string, commit: string, room = Infinity): Promise<void> {
    if (this.#sizes.has(id)) return
    const batch = (this.#next ??= this.#gather())
    batch.wanted.set(id, commit)
    batch.room = Math.max(batch.room, room)
    await batch.done
  }

  async read(id: string, commit: string): Promise<Buffer> {
    try {
      return await this.#reader.read(id)
    } catch (error) {
      if (!(error instanceof SatchelError)) throw error
      // It was never fetched, or another Satchel has pruned it since.
      this.#sizes.delete(id)
      await this.fetch(id, commit)
      return this.#reader.read(id)
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#reader[Symbol.asyncDispose]()
  }

  /** Takes requests until the download before it is over. */
  #gather(): Batch {
    const done: Promise<void> = this.#last
      .then(() => yieldToEvents())
      .then(() => this.#start(batch))
    const batch: Batch = { wanted: new Map(), room: 0, done }
    this.#last = done.catch(() => undefined)
    return batch
  }

  async #start({ wanted: asked, room }: Batch): Promise<void> {
    this.#next = undefined
    const wanted = new Map(asked.entries().filter(([id]) => !this.#sizes.has(id)))
    if (wanted.size === 0) return
    const task = this.#currentTask()
    // Otherwise each item would wait for the same dead server in its turn.
    if (this.#failure?.task === task) throw this.#failure.error
    try {
      for (const [id, size] of await this.#download(wanted, room, task)) this.#sizes.set(id, size)
    } catch (error) {
      this.#failure = { task, error }
      throw error
    }
  }
}
