// The skills folders of other harnesses.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import type { Target } from '../../../shared/taps.ts'
import { SatchelError } from '../base/errors.ts'
import { expandTilde, toSlashes } from '../base/paths.ts'
import { agentsFolder, claudeFolder } from '../sources/other-tools.ts'

const HARNESS_FOLDERS = {
  claude: claudeFolder,
  adk: () => path.join(homedir(), '.aither', 'skills'),
  agents: agentsFolder,
}

function isHarness(target: string): target is keyof typeof HARNESS_FOLDERS {
  return Object.hasOwn(HARNESS_FOLDERS, target)
}

/** `<project>/.hermes`, whose skills a later Hermes reads while it works in that project. */
function isHermesProject(target: string): boolean {
  return path.basename(target) === '.hermes'
}

/** An entry's `target` is `claude`, `adk`, `agents`, the folder of a project, or its `.hermes`. */
export function targetFolder(target: string): string {
  const folder = isHarness(target)
    ? HARNESS_FOLDERS[target]()
    : path.join(expandTilde(target), isHermesProject(target) ? '' : '.claude', 'skills')
  return toSlashes(path.resolve(folder))
}

export function targetKind(target: string | undefined): Target {
  return target === undefined ? 'hermes' : isHarness(target) ? target : 'project'
}

/** A project that has been deleted or moved is not made again. */
export function requireTarget(target: string | undefined): void {
  if (!target || isHarness(target)) return
  if (existsSync(expandTilde(isHermesProject(target) ? path.dirname(target) : target))) return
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
