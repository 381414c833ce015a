import type { SkillStatus } from '../../../shared/changes.ts'
import { count } from '../../../shared/words.ts'
import { describeChanges, openSearching } from '../../core/changes/edited-skill.ts'
import { diffFiles, patchForUpstream } from '../../core/changes/patch.ts'
import { pickSkill } from '../../core/hermes/skill-lookup.ts'
import { EXIT, type Context, type ExitCode, type ReportFlags } from '../context.ts'
import { pasteable } from '../pasteable.ts'
import { readStatuses } from '../read-statuses.ts'
import { linesOf } from '../terminal.ts'

export async function diff(
  context: Context,
  text: string,
  { json, patch }: ReportFlags & { patch?: boolean },
): Promise<ExitCode> {
  const { home, terminal, task } = context
  const skill = await openSearching(home, pickSkill(home, await readStatuses(context), text), task)
  const { status, update, commit, files } = describeChanges(skill)
  const merges = new Map(skill.files.map((file) => [file.path, file]))
  const diffs = files.map((file) => {
    const { base, mine, theirs } = merges.get(file.path) ?? {}
    const between = (from: typeof base, to: typeof base): string =>
      diffFiles(file.path, from, to, skill.cache.content)
    return {
      ...file,
      myDiff: between(skill.base ? base : theirs, mine),
      theirDiff: skill.base ? between(base, theirs) : '',
    }
  })

  if (json)
    terminal.json({ ...status, commit, update, files: diffs, patch: patchForUpstream(skill) })
  else if (patch) terminal.printExact(patchForUpstream(skill))
  else {
    const section = (title: string, side: 'myDiff' | 'theirDiff'): string[] => {
      const body = diffs.map((file) => file[side]).join('')
      return body ? [`# ${title}`, ...linesOf(body)] : []
    }
    const mine = skill.base
      ? 'Your edits'
      : "From upstream's version to yours (what was installed is not known)"
    terminal.printQuoted([
      ...section(mine, 'myDiff'),
      ...section("Upstream's changes", 'theirDiff'),
    ])
    for (const { path, conflicts } of files.filter((file) => file.conflicts.length > 0))
      terminal.log('INFO', `${path} has ${count(conflicts.length, 'conflict')}.`)
    const advice = adviceFor(status, update !== undefined)
    if (advice) terminal.log('INFO', advice)
  }
  if (patch && !status.hasBase)
    terminal.log('WARNING', 'The patch is empty: without a base, your edits cannot be told apart.')
  return EXIT.done
}

function adviceFor(status: SkillStatus, isWaiting: boolean): string | undefined {
  const { name, key, state, hasBase, isBundled, files } = status
  const resolve = pasteable`satchel resolve ${key} --mine`
  if (isBundled && state === 'no-upstream')
    return `Hermes no longer comes with it. Keep it with: ${resolve} (--theirs removes it)`
  if (isBundled && isWaiting && state !== 'conflict')
    return `Hermes has a newer version. To apply it: ${pasteable`satchel sync --bundled ${key}`}`
  if (isWaiting) return `Resolve in the app, or with: ${resolve} (or --theirs)`
  if (!hasBase && isBundled)
    return "It has been edited, but neither the version that it was copied from nor Hermes' own is at hand."
  if (!hasBase) return 'What was installed is not known yet. A sync looks for it.'
  return files.length === 0 ? `${name} is as it was installed.` : undefined
}
