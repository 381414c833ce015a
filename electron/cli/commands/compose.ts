import { setFlagsFromString } from 'node:v8'
import { CANDIDATES, describePause, MODEL_FAILED, type IndexInfo } from '../../../shared/compose.ts'
import { byteSize, count } from '../../../shared/words.ts'
import { linesFrom } from '../../core/base/text/json-lines.ts'
import { parseFields } from '../../core/base/text/json.ts'
import { Candidates } from '../../core/compose/candidates.ts'
import { compose as composeOnce } from '../../core/compose/composer.ts'
import { Feedback } from '../../core/compose/feedback.ts'
import { serveComposer } from '../../core/compose/service.ts'
import { readComposerSettings } from '../../core/compose/settings.ts'
import { deleteIndexFile } from '../../core/index/index-file.ts'
import { SkillIndex } from '../../core/index/skill-index.ts'
import { importTree, readTreeSource } from '../../core/index/tree-import.ts'
import {
  DRY_RUN_NOTE,
  EXIT,
  type Context,
  type ExitCode,
  type ReportFlags,
  type WriteFlags,
} from '../context.ts'
import { linesOf } from '../terminal.ts'

export async function compose(
  { home, terminal, task }: Context,
  words: string[],
  {
    json,
    offline,
    subagent,
    phases,
  }: ReportFlags & { offline?: boolean; subagent?: boolean; phases?: string },
): Promise<ExitCode> {
  const composition = await composeOnce(home, words.join(' '), {
    signal: task.signal,
    offline,
    folder: process.cwd(),
    mode: subagent ? 'subagent' : 'turn',
    phases: phases?.split(','),
  })
  const { hint, note, failure, ranking, uncovered = [] } = composition
  if (json) terminal.json(composition)
  else terminal.print(hint ? linesOf(hint) : failure ? MODEL_FAILED : 'No skill fits.')
  if (ranking.searchTerms) terminal.log('INFO', `Searched in English for: ${ranking.searchTerms}`)
  if (note) terminal.log(failure ? 'WARNING' : 'INFO', note)
  if (uncovered.length > 0) terminal.log('INFO', `No skill covers: ${uncovered.join(', ')}`)
  return EXIT.done
}

/** A line that cannot be read gets an error in its place, and the others their answers. */
export async function rank(
  { home, terminal }: Context,
  { top = CANDIDATES }: { top?: number },
): Promise<ExitCode> {
  const [index, feedback] = [new SkillIndex(home), new Feedback(home)]
  let [exit, number]: [ExitCode, number] = [EXIT.done, 0]
  for await (const line of linesFrom(process.stdin)) {
    number += 1
    if (line.trim() === '') continue
    const { id = null, query } = parseFields(line.trim())
    const start = performance.now()
    if (typeof query === 'string') {
      const skills = new Candidates(index, feedback, query, {}).names(top)
      terminal.printExact(
        `${JSON.stringify({ id, skills, ms: Number((performance.now() - start).toFixed(3)) })}\n`,
      )
      continue
    }
    const error = `Line ${number} is not JSON with a text under "query".`
    terminal.printExact(`${JSON.stringify({ id, skills: [], ms: 0, error })}\n`)
    terminal.log('ERROR', error)
    exit = EXIT.failed
  }
  return exit
}

export function rebuild(
  context: Context,
  { tree, dryRun, json }: WriteFlags & { tree?: string },
): ExitCode {
  const { home, terminal } = context
  terminal.log('INFO', `Hermes home: ${home.root}`)
  if (tree !== undefined && dryRun)
    terminal.log('INFO', `The tree has ${count(readTreeSource(tree).length, 'skill')}.`)
  else if (tree !== undefined) importTree(home, tree)
  if (dryRun) terminal.log('INFO', DRY_RUN_NOTE)
  else deleteIndexFile(home)
  return report(context, new SkillIndex(home, { isKept: !dryRun }).info(), json)
}

export function info(context: Context, { json }: ReportFlags): ExitCode {
  return report(context, new SkillIndex(context.home).info(), json)
}

function report({ home, terminal }: Context, index: IndexInfo, json?: boolean): ExitCode {
  const { effective: model, pausedUntil } = readComposerSettings(home)
  const { skills, leftOut, file, bytes, tree } = index
  const lines = [
    `${count(skills, 'skill')} in ${file} (${byteSize(bytes)})`,
    `Model: ${model}`,
    ...(pausedUntil ? [describePause(pausedUntil)] : []),
    ...(tree ? [`Capability tree: ${count(tree.skills, 'skill')} from ${tree.source}`] : []),
    ...leftOut.map(({ name, why }) => `Left out: ${name}. ${why}`),
  ]
  if (json) terminal.json({ ...index, model, pausedUntil })
  else terminal.print(lines)
  return EXIT.done
}

export async function serve({ home }: Context): Promise<ExitCode> {
  // This process stays for as long as Hermes does, so memory matters more than the last bit of speed.
  setFlagsFromString('--semi-space-growth-factor=1')
  await serveComposer(home, process.stdin, process.stdout, async (reference) => {
    // Loaded only now, since it brings in git and the translator.
    const { requestInstall } = await import('../../core/actions/sync.ts')
    return requestInstall(home, reference)
  })
  return EXIT.done
}
