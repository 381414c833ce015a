import { spawn, type ChildProcessByStdio } from 'node:child_process'
import type { Readable, Writable } from 'node:stream'
import { SatchelError } from '../../base/errors.ts'
import { gitEnvironment } from './run.ts'

interface Request {
  readonly resolve: (data: Buffer) => void
  readonly reject: (error: Error) => void
}

/**
 * Reads file contents through one long-lived `git cat-file --batch`. simple-git runs a process
 * for each command, which would mean thousands of processes for a large marketplace.
 */
export class BlobReader implements AsyncDisposable {
  readonly #repository: string
  #git?: ChildProcessByStdio<Writable, Readable, null>
  #requests: Request[] = []
  #chunks: Buffer[] = []
  #buffered = 0
  /** The size of the blob whose header has been read and whose content is still arriving. */
  #size?: number
  #isDisposed = false

  constructor(repository: string) {
    this.#repository = repository
  }

  read(objectId: string): Promise<Buffer> {
    // Work that was given up may still be running, and nobody would end a git started for it.
    if (this.#isDisposed) return Promise.reject(AbortSignal.abort().reason)
    const { stdin } = (this.#git ??= this.#start())
    if (!stdin.writableCorked) {
      stdin.cork()
      setImmediate(() => stdin.uncork())
    }
    stdin.write(`${objectId}\n`)
    return new Promise((resolve, reject) => this.#requests.push({ resolve, reject }))
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isDisposed = true
    const git = this.#git
    if (git) await new Promise((resolve) => git.once('close', resolve).stdin.end())
  }

  #start(): ChildProcessByStdio<Writable, Readable, null> {
    const git = spawn('git', ['cat-file', '--batch'], {
      env: gitEnvironment(this.#repository),
      stdio: ['pipe', 'pipe', 'ignore'],
      windowsHide: true,
    })
    const giveUp = (): void => {
      if (this.#git !== git) return
      this.#git = this.#size = undefined
      this.#take(this.#buffered)
      for (const request of this.#requests.splice(0)) request.reject(this.#damaged())
    }
    git.on('error', giveUp).on('close', giveUp).stdin.on('error', giveUp)
    git.stdout.on('data', (chunk: Buffer) => {
      this.#chunks.push(chunk)
      this.#buffered += chunk.length
      while (this.#advance());
    })
    return git
  }

  /** Consumes one header or one blob. False when more output is needed. */
  #advance(): boolean {
    if (this.#size === undefined) {
      const end = this.#joined().indexOf('\n')
      if (end < 0) return false
      const size = / blob (\d+)$/.exec(
        this.#take(end + 1)
          .toString()
          .trimEnd(),
      )?.[1]
      if (size === undefined) this.#requests.shift()?.reject(this.#damaged())
      else this.#size = Number(size)
      return true
    }
    if (this.#buffered <= this.#size) return false
    this.#requests.shift()?.resolve(this.#take(this.#size + 1).subarray(0, -1))
    this.#size = undefined
    return true
  }

  #joined(): Buffer {
    const [only] = this.#chunks
    const joined = only && this.#chunks.length === 1 ? only : Buffer.concat(this.#chunks)
    this.#chunks = [joined]
    return joined
  }

  #take(length: number): Buffer {
    const joined = this.#joined()
    this.#chunks = length < joined.length ? [joined.subarray(length)] : []
    this.#buffered -= length
    return joined.subarray(0, length)
  }

  #damaged(): SatchelError {
    return new SatchelError(
      'damaged',
      `A file could not be read from the git cache ${this.#repository}.`,
      'Delete that folder and try again: it is fetched anew.',
    )
  }
}
