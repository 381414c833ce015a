// The skills folders of other harnesses.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import type { Target } from '../../../shared/taps.ts'
import { SatchelError } from '../base/errors.ts'
import { expandTilde, toSlashes } from '../base/paths.ts'

/** An entry's `target` is `claude`, `adk`, or the folder of a project. */
export function targetFolder(target: string): string {
  const claude = process.env.CLAUDE_CONFIG_DIR || path.join(homedir(), '.claude')
  const root =
    target === 'claude'
      ? claude
      : target === 'adk'
        ? path.join(homedir(), '.aither')
        : path.join(expandTilde(target), '.claude')
  return toSlashes(path.resolve(root, 'skills'))
}

export function targetKind(target: string | undefined): Target {
  return target === undefined
    ? 'hermes'
    : target === 'claude' || target === 'adk'
      ? target
      : 'project'
}

/** A project that has been deleted or moved is not made again. */
export function requireTarget(target: string | undefined): void {
  if (targetKind(target) !== 'project' || existsSync(expandTilde(target ?? ''))) return
  throw new SatchelError(
    'not-found',
    `The project ${target} is gone.`,
    'Uninstall its skills, or correct "target" in the list of sources.',
  )
}

/** What an entry says for a target. */
export function targetValue(kind: Target, project = process.cwd()): string | undefined {
  return kind === 'hermes' ? undefined : kind === 'project' ? path.resolve(project) : kind
}
