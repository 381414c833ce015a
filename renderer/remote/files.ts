// The engine reads and writes where the home is, and the system's dialogs show this computer.
import { create } from 'zustand'
import type { Input, Output } from '../../shared/ipc.ts'
import type { Progress } from '../../shared/progress.ts'
import { call, Latest, pick } from '../api.ts'
import { remoteHome } from '../app/store.ts'
import { copyText } from '../ui/CopyButton.tsx'
import { REVEAL_LABEL } from '../ui/text.ts'
import { showProblem } from '../ui/toasts.ts'

type Pickable = Input<'app.pick'>['what']

/** What is used where it lies, so that a copy would not do. */
const STAYING: Partial<Record<Pickable, string>> = {
  config: 'List of sources',
  program: 'Program',
  project: 'Project folder',
}

const TRANSFER_WORDS = {
  'remote.upload': { verb: 'Upload', deed: 'uploaded' },
  'remote.download': { verb: 'Download', deed: 'downloaded' },
}

interface FilesState {
  readonly transfer?: { readonly title: string; readonly progress: Progress }
  readonly question?: { readonly label: string; readonly answer: (path?: string) => void }
}

export const useFiles = create<FilesState>(() => ({}))
const transferring = new Latest()

/** A path that the engine can open. Undefined if the user backs out, or the upload fails. */
export async function pickForHome(what: Pickable): Promise<string | undefined> {
  const label = remoteHome() && STAYING[what]
  if (label) return askForPath(label)
  const picked = await pick(what)
  return picked && bringToHome(picked)
}

/** The path under which the engine finds a file or folder of this computer. */
export async function bringToHome(path: string): Promise<string | undefined> {
  return remoteHome() ? transfer(nameOf(path), 'remote.upload', { path }) : path
}

/** Where the engine on a server is to write what `download` then brings here. */
export async function outboxFor(name: string): Promise<string | undefined> {
  const outbox = await call('remote.outbox', { name })
  if (outbox.ok) return outbox.value
  showProblem(outbox.problem)
  return undefined
}

/** Gives its path on this computer, once it is there. */
export function download(what: Input<'remote.download'>): Promise<string | undefined> {
  return transfer(nameOf(what.to), 'remote.download', what)
}

/** For a menu or a button. No file manager here can show what lies on a server. */
export function revealing(path: string): readonly [label: string, run: () => void] {
  return remoteHome()
    ? ['Copy the path', () => void copyText(path)]
    : [REVEAL_LABEL, () => void call('app.reveal', { path })]
}

export function closeFileDialogs(): void {
  transferring.cancel()
  useFiles.getState().question?.answer()
  useFiles.setState({}, true)
}

const nameOf = (path: string): string => path.split(/[/\\]/).findLast(Boolean) ?? ''

function askForPath(label: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    const answer = (path?: string): void => {
      useFiles.setState({ question: undefined })
      resolve(path)
    }
    useFiles.setState({ question: { label, answer } })
  })
}

/** Undefined if it was cancelled, or has failed and said so. */
async function transfer<C extends keyof typeof TRANSFER_WORDS>(
  name: string,
  channel: C,
  input: Input<C>,
): Promise<Output<C> | undefined> {
  const { verb, deed } = TRANSFER_WORDS[channel]
  const title = `${verb} ${name}`
  const signal = transferring.start()
  const onProgress = (progress: Progress): void =>
    useFiles.setState({ transfer: { title, progress } })
  onProgress({ message: 'Starting' })
  const result = await call(channel, input, { signal, onProgress })
  if (signal.aborted) return undefined
  useFiles.setState({ transfer: undefined })
  if (result.ok) return result.value
  const { code, message, hint } = result.problem
  showProblem({ code, message: `${name} was not ${deed}. ${message}`, hint })
  return undefined
}
