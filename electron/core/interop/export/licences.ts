import { readdirSync } from 'node:fs'
import path from 'node:path'
import { ifExists } from '../../base/errors.ts'
import { LICENCE_NAME, ancestorsOf } from '../../base/paths.ts'
import { readPlainFile } from '../../base/read-file.ts'
import type { Home } from '../../hermes/home.ts'
import type { ItemRecord } from '../../store/records.ts'
import { readState } from '../../store/state.ts'
import type { PackedSkill } from './packing.ts'

/** The licences that lie above the skills in their sources, by their paths in the exported tree. */
export function sourceLicences(
  home: Home,
  skills: readonly PackedSkill[],
): { files: Map<string, Buffer>; unlicensed: string[] } {
  const { items } = readState(home)
  const files = new Map<string, Buffer>()
  const unlicensed = new Set<string>()
  const listed = new Map<string, string[]>()
  const licencesIn = (folder: string): string[] => {
    const names =
      listed.get(folder) ??
      (ifExists(() => readdirSync(folder, { withFileTypes: true })) ?? [])
        .filter((entry) => entry.isFile() && LICENCE_NAME.test(entry.name))
        .map(({ name }) => name)
    listed.set(folder, names)
    return names
  }

  for (const { skill, fields, files: own } of skills) {
    const record = items.get(skill.key ?? '')
    if (!record) continue
    const above = foldersAbove(record).flatMap(([relative, folder]) =>
      licencesIn(folder).map(
        (name) =>
          [
            path.posix.join('licenses', record.entry, relative, name),
            path.join(folder, name),
          ] as const,
      ),
    )
    for (const [target, file] of above)
      if (!files.has(target)) files.set(target, readPlainFile(file))
    if (above.length === 0 && !fields.license && !own.some((file) => LICENCE_NAME.test(file.path)))
      unlicensed.add(record.entry)
  }
  return { files, unlicensed: [...unlicensed] }
}

/** Each as its path in the source, and as a folder on this machine. */
function foldersAbove({ sourcePath, upstream }: ItemRecord): [string, string][] {
  if (!path.isAbsolute(sourcePath)) return []
  return ancestorsOf(upstream.path).map((relative, steps) => [
    relative,
    path.join(sourcePath, '../'.repeat(steps + 1)),
  ])
}
