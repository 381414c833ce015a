import { create } from 'zustand'
import type { Input, Output } from '../../../shared/ipc.ts'
import type { Result } from '../../../shared/problem.ts'
import { count } from '../../../shared/words.ts'
import { call, Latest, pick, type CallOptions } from '../../api.ts'
import { runChange } from '../../app/run-change.ts'
import { remoteHome, shortPath } from '../../app/store.ts'
import { announce } from '../../history/announce.ts'
import { download, outboxFor, pickForHome } from '../../remote/files.ts'
import { REVEAL_LABEL } from '../../ui/text.ts'
import { showToast } from '../../ui/toasts.ts'

type Planned = Output<'export.plan'>

type Make = (options: CallOptions) => Promise<Result<Planned>>

const DOWNLOAD_NAME = 'hermes-skills'

interface ExportState {
  /** Set while the dialog is open. Without a `result`, work is under way. */
  readonly verb?: 'Export' | 'Send'
  readonly make?: Make
  readonly result?: Result<Planned>
  readonly isApplying?: boolean
  /** Of an export, which can be planned again for other readers. */
  readonly request?: Input<'export.plan'>
  /** For a home on a server: the new folder on this computer that the export is brought to. */
  readonly target?: string
  /** `result` is of the request before. */
  readonly isOutdated?: boolean
}

export const useExport = create<ExportState>(() => ({}))
const work = new Latest()

async function plan(verb: ExportState['verb'], make: Make): Promise<void> {
  const signal = work.start()
  useExport.setState({ verb, make, isOutdated: true })
  const result = await make({ signal })
  if (!signal.aborted) useExport.setState({ result, isOutdated: false })
}

export function planAgain(): void {
  const { verb, make } = useExport.getState()
  if (!make) return
  useExport.setState({ result: undefined })
  void plan(verb, make)
}

export function renewExport(): void {
  if (useExport.getState().result?.ok) planAgain()
}

/** Without `skills`, all of them. */
export async function startExport(skills: readonly string[], plugin?: string): Promise<void> {
  const picked = await pick('export')
  if (!picked) return
  if (!remoteHome()) return planExport({ skills, folder: picked, plugin })
  const folder = await outboxFor(DOWNLOAD_NAME)
  if (!folder) return
  useExport.setState({ target: `${picked}${picked.includes('/') ? '/' : '\\'}${DOWNLOAD_NAME}` })
  await planExport({ skills, folder, plugin })
}

export async function planExport(request: Input<'export.plan'>): Promise<void> {
  useExport.setState({ request })
  await plan('Export', (options) => call('export.plan', request, options))
}

export async function startSending(
  skills: readonly string[],
  target: Input<'export.send'>['target'],
): Promise<void> {
  const project = target === 'project' ? await pickForHome('project') : undefined
  if (target !== 'project' || project)
    await plan('Send', (options) => call('export.send', { skills, target, project }, options))
}

export async function applyExport({ id, skills, folder }: Planned): Promise<void> {
  const { request, target } = useExport.getState()
  const title = `Wrote ${count(skills.length, 'skill')}`
  await runChange(
    'proposal.apply',
    { id },
    {
      onProgress: () => useExport.setState({ result: undefined, isApplying: true }),
      onProblem: (problem) =>
        useExport.setState({ result: { ok: false, problem }, isApplying: false }),
      onDone(outcome) {
        closeExport()
        if (target && request) void bringOver(request.folder, target, title)
        else announce(outcome, title, shortPath(folder))
      },
    },
  )
}

/** No Undo is offered, since History does not reach this computer. */
async function bringOver(from: string, to: string, title: string): Promise<void> {
  const path = await download({ from, to, kind: 'folder' })
  if (!path) return
  showToast({
    title,
    detail: `${path}, on this computer`,
    action: { label: REVEAL_LABEL, run: () => void call('app.reveal', { path }) },
  })
}

export function closeExport(): void {
  work.cancel()
  useExport.setState({}, true)
}
