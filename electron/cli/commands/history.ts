import { basename, isAbsolute } from 'node:path'
import type { FileVersions, OperationSummary } from '../../../shared/history.ts'
import { shortCommit, someOf } from '../../../shared/words.ts'
import { joinPath, nameOf } from '../../core/base/paths.ts'
import { diffFiles } from '../../core/changes/patch.ts'
import { readStatus } from '../../core/changes/status.ts'
import { quotedPath } from '../../core/changes/unified-diff.ts'
import { pickSkill } from '../../core/hermes/skill-lookup.ts'
import { formerKeys, listHistory, readOperation } from '../../core/history/operations.ts'
import { Objects } from '../../core/store/objects.ts'
import { EXIT, type Context, type ExitCode, type ReportFlags, type WriteFlags } from '../context.ts'
import { linesOf, printTable } from '../terminal.ts'

export async function history(
  context: Context,
  text: string | undefined,
  { json, show }: ReportFlags & { show?: number },
): Promise<ExitCode> {
  const { home, terminal, task } = context
  if (text === undefined) await readStatus(home, task)
  const key = text && (await keyInHistory(context, text))

  if (show === undefined) {
    const entries = listHistory(home, key)
    if (json) terminal.json(entries)
    else if (entries.length === 0) terminal.print('Nothing has happened yet.')
    else printTable(terminal, [['ID', 'WHEN (UTC)', 'WHAT', 'COMMIT'], ...entries.map(cellsOf)])
    return EXIT.done
  }

  const entry = readOperation(home, show, key)
  const objects = new Objects(home)
  const diff = [
    ...entry.skills.map((skill) => diffVersions(skill.key, skill.files, objects)),
    diffVersions(
      '',
      entry.files.map((file) => ({ ...file, path: file.path.replace(/^.*[/\\]/, '') })),
      objects,
    ),
  ].join('')
  if (json) terminal.json({ ...entry, diff })
  else
    terminal.printQuoted([
      cellsOf(entry).join('  '),
      ...[...entry.decisions, ...entry.notes].map((line) => `  ${line}`),
      ...entry.skills.map(({ summary, name }) => `  ${summary}: ${name}`),
      ...linesOf(diff),
    ])
  return EXIT.done
}

/** Finds a skill by its name or folder, even one that is gone. */
export async function keyInHistory(
  { home, task }: Context,
  text: string,
  { dryRun }: WriteFlags = {},
): Promise<string> {
  const live = await readStatus(home, { ...task, dryRun })
  try {
    return pickSkill(home, live, text).key
  } catch {
    const present = new Set(live.map(({ key }) => key))
    const gone = formerKeys(home).filter((key) => !present.has(key))
    return pickSkill(home, [...live, ...gone.map((key) => ({ key, name: nameOf(key) }))], text).key
  }
}

export function diffVersions(
  folder: string,
  files: readonly FileVersions[],
  objects: Pick<Objects, 'get'>,
): string {
  // A diff's paths are relative, so a skill outside the home goes by its folder's name.
  const shown = isAbsolute(folder) ? basename(folder) : folder
  const side = (hash: string | null): { hash: string; mode: number } | undefined =>
    hash ? { hash, mode: 0 } : undefined
  return files
    .map(({ path, change, before, after }) =>
      change === 'mode'
        ? `The mode of ${quotedPath(joinPath(folder, path))} changed.\n`
        : diffFiles(
            isAbsolute(path) ? basename(path) : joinPath(shown, path),
            side(before),
            side(after),
            (hash) => objects.get(hash),
          ),
    )
    .join('')
}

function cellsOf({ id, at, title, commits }: OperationSummary): string[] {
  const reached = new Set(commits.flatMap(({ to }) => (to ? [shortCommit(to)] : [])))
  return [String(id), at.slice(0, 16).replace('T', ' '), title, someOf([...reached], 3)]
}
