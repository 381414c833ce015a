import type { Problem, ProblemCode } from '../../../shared/problem.ts'

/** A failure that users can expect to meet. Anything else that is thrown is a bug. */
export class SatchelError extends Error implements Problem {
  readonly code: ProblemCode
  readonly hint: string

  constructor(code: ProblemCode, message: string, hint: string) {
    super(message)
    this.name = 'SatchelError'
    this.code = code
    this.hint = hint
  }
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** Runs a file system call, and gives undefined if its path does not exist. */
export function ifExists<T>(call: () => T): T | undefined {
  try {
    return call()
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')) return undefined
    throw error
  }
}

/** For a step that nothing depends on, or that is tried again later. Undefined if it fails. */
export function attempt<T>(call: () => T): T | undefined {
  try {
    return call()
  } catch {
    return undefined
  }
}

const CHECK_PERMISSIONS = 'Check its owner and permissions, or choose another Hermes home.'
const CLOSE_IT = 'Close any program that has it open, and check its owner and permissions.'
const MOVE_IT = 'Move it away and try again.'

const DISK_ERRORS: Record<string, [cause: string, hint: string]> = {
  EACCES: ['permission denied', CHECK_PERMISSIONS],
  EPERM: ['permission denied', CLOSE_IT],
  EROFS: ['the file system is read-only', 'Make it writable, or choose another Hermes home.'],
  ENOSPC: ['the disk is full', 'Free some space and try again.'],
  EDQUOT: ['the disk quota is used up', 'Free some space and try again.'],
  EBUSY: ['another program is using it', 'Close that program and try again.'],
  EEXIST: ['something else is in its place', MOVE_IT],
  ENOTEMPTY: ['something else is in its place', MOVE_IT],
  EIO: ['the disk reported an error', 'Check the disk and try again.'],
  EXDEV: ['it lies on another file system', 'Mount a folder above it instead.'],
  EMFILE: ['too many files are open', 'Close some programs and try again.'],
  ELOOP: ['its links lead in a circle', 'Correct the link and try again.'],
  ENOTDIR: ['a file lies where a folder is needed', MOVE_IT],
  EISDIR: ['it is a folder, not a file', 'Name a file instead.'],
  ENAMETOOLONG: ['the path is too long', 'Use a shorter name.'],
  SQLITE_FULL: ['the disk is full', 'Free some space and try again.'],
  SQLITE_READONLY: ['it is read-only', CHECK_PERMISSIONS],
  SQLITE_CANTOPEN: ['it cannot be opened for writing', CHECK_PERMISSIONS],
}

/** For an input that is no longer as a plan saw it. */
export function changedMeanwhile(what: string): SatchelError {
  return new SatchelError(
    'stale',
    `${what} changed after the plan was made.`,
    'It was left as it is. Make the plan again.',
  )
}

const bugListeners = new Set<(error: unknown) => void>()

/** A bug's stack ends where it is made a `Problem`, so that is where to hear of it. */
export function onBug(listener: (error: unknown) => void): Disposable {
  bugListeners.add(listener)
  return { [Symbol.dispose]: () => void bugListeners.delete(listener) }
}

/** `place` is named as the file at fault, where the system names only a temporary one. */
export function toProblem(error: unknown, place?: string): Problem {
  if (error instanceof SatchelError) {
    return { code: error.code, message: error.message, hint: error.hint }
  }
  if (error instanceof Error && error.name === 'AbortError') {
    return { code: 'cancelled', message: 'Cancelled.', hint: 'Nothing was changed.' }
  }
  const disk = DISK_ERRORS[errorCode(error) ?? '']
  if (disk && error instanceof Error) {
    const where = place ?? ('path' in error ? String(error.path) : 'the Hermes home')
    return { code: 'disk', message: `Cannot use ${where}: ${disk[0]}.`, hint: disk[1] }
  }
  for (const listener of bugListeners) listener(error)
  return {
    code: 'unexpected',
    message: `Unexpected error: ${errorMessage(error)}`,
    hint: 'Try again, and report it if it happens again.',
  }
}
