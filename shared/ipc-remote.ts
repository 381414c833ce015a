import { z } from 'zod'
import { takes } from './ipc-call.ts'
import { nothing, text } from './ipc-inputs.ts'
import type { Session } from './ipc.ts'
import type { RemoteLook } from './remote.ts'

/** Answered by the main process. The slow ones report progress, and can be cancelled. */
export const REMOTE_CALLS = {
  /** Changes nothing, here or there. */
  'remote.look': takes(z.object({ address: text })).gives<RemoteLook>(),
  /** Opens the home and remembers it, or fails and leaves the open one as it is. */
  'remote.open': takes(z.object({ address: text, mayCopy: z.boolean() })).gives<Session>(),
  'remote.reconnect': takes(nothing).gives<void>(),
  /** Takes it off the list, and closes it if it is open. Nothing changes there. */
  'remote.forget': takes(z.object({ address: text })).gives<Session>(),
  /** Gives the path there of a file or folder of this computer. */
  'remote.upload': takes(z.object({ path: text })).gives<string>(),
  /** A path there that ends in `name`, at which to write what is to be downloaded. */
  'remote.outbox': takes(z.object({ name: text })).gives<string>(),
  /**
   * Fetches what was written to a `remote.outbox`, and gives its path here. A file replaces `to`.
   * A folder is always a new one, which gets a number if `to` is taken.
   */
  'remote.download': takes(
    z.object({ from: text, to: text, kind: z.enum(['file', 'folder']) }),
  ).gives<string>(),
}
