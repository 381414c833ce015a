// Makes a cache's repository when it is first needed, and again when it is broken.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { atExit } from '../../base/at-exit.ts'
import { errorCode } from '../../base/errors.ts'
import { repositoryIn } from './cache-folder.ts'
import { INERT_ATTRIBUTES } from './checkout.ts'
import { explainGitError } from './explain.ts'
import { removeAll, removeLeftovers } from './leftovers.ts'
import { isSound } from './objects.ts'
import { runGit } from './run.ts'
import type { TransferOptions } from './transfer.ts'

export type Work<T> = (options: TransferOptions, isNew: boolean) => Promise<T>

const created = new Set<string>()

/** The folders of the caches that this process has created. */
export function createdCaches(): ReadonlySet<string> {
  return created
}

/** A failure leaves no new repository, and no litter in an old one. The caller holds the lock. */
export async function withRepository<T>(
  folder: string,
  url: string,
  work: Work<T>,
  options: TransferOptions,
): Promise<T> {
  const repository = repositoryIn(folder)
  const isNew = !existsSync(repository)
  const cleanUp = (): void => (isNew ? removeAll(folder) : removeLeftovers(repository))
  using _ = atExit(cleanUp)
  try {
    // A Satchel that was killed outright has not cleaned up.
    removeLeftovers(repository)
    if (isNew) await create(folder)
    return await work(options, isNew)
  } catch (error) {
    cleanUp()
    const mayStay = isNew || (await isSound(repository, options.signal))
    options.signal?.throwIfAborted()
    if (mayStay) throw errorCode(error) ? error : explainGitError(error, url)
    removeAll(folder)
    return await withRepository(folder, url, work, options)
  }
}

async function create(folder: string): Promise<void> {
  const repository = repositoryIn(folder)
  created.add(folder)
  mkdirSync(path.join(repository, 'info'), { recursive: true })
  writeFileSync(path.join(repository, 'info', 'attributes'), INERT_ATTRIBUTES)
  await runGit(repository, ['init', '--bare', '--template='])
}
