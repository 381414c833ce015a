import type { REMOTE_CALLS } from '../../shared/ipc-remote.ts'
import type { Handlers } from '../../shared/ipc.ts'
import { SatchelError } from '../core/base/errors.ts'
import type { Task } from '../core/base/task.ts'
import { parseAddress } from '../core/remote/address.ts'
import { provideEngine } from '../core/remote/far-engine.ts'
import { download, outbox, upload } from '../core/remote/transfers.ts'
import { lookFromHere } from './far-look.ts'
import type { Workspace } from './workspace.ts'

const downloaded = new Set<string>()

/** While a remote home is open, these are the only paths that are known to be of this computer. */
export function wasDownloaded(path: string): boolean {
  return downloaded.has(path)
}

export function remoteHandlers(workspace: Workspace): Handlers<keyof typeof REMOTE_CALLS, Task> {
  return {
    'remote.look': async ({ address }, task) =>
      (await lookFromHere(parseAddress(address), task)).look,
    async 'remote.open'({ address, mayCopy }, task) {
      const sighting = await lookFromHere(parseAddress(address), task)
      if (sighting.look.copy && !mayCopy)
        throw new SatchelError(
          'stale',
          `Satchel is not on ${sighting.look.home.machine}.`,
          'Add the home again, to see what would be copied there.',
        )
      return workspace.openProvided(await provideEngine(sighting, task))
    },
    'remote.reconnect': () => workspace.remote.connect(),
    'remote.forget': ({ address }) => workspace.forget(address),
    'remote.upload': ({ path }, task) => upload(workspace.remote.requireConnected(), path, task),
    'remote.outbox': ({ name }) => outbox(workspace.remote.requireConnected(), name),
    async 'remote.download'(wanted, task) {
      const path = await download(workspace.remote.requireConnected(), wanted, task)
      downloaded.add(path)
      return path
    },
  }
}
