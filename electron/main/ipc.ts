import { app, clipboard, ipcMain, shell, type IpcMainInvokeEvent } from 'electron'
import { z } from 'zod'
import { ENGINE_CALLS, SHELL_CALLS, type Handlers, type ShellChannel } from '../../shared/ipc.ts'
import { isRemoteAddress } from '../../shared/remote.ts'
import { CALL_CHANNEL } from '../../shared/wire.ts'
import { onBug, SatchelError, toProblem } from '../core/base/errors.ts'
import type { Task } from '../core/base/task.ts'
import { homeAt } from '../core/hermes/home.ts'
import { dispatch } from '../engine/dispatch.ts'
import { openInEditor } from './editor.ts'
import { keepLastLibrary, readLastLibrary } from './last-library.ts'
import { pickPath } from './pickers.ts'
import { updatePreferences } from './preferences.ts'
import { PAGE_URL } from './protocol.ts'
import { remoteHandlers, wasDownloaded } from './remote-handlers.ts'
import { sendToPage } from './window.ts'
import type { Workspace } from './workspace.ts'

const envelope = z.object({ channel: z.string(), input: z.unknown(), task: z.string().max(100) })

/** The calls that this process is answering. */
const running = new Map<string, AbortController>()

function shellHandlers(workspace: Workspace): Handlers<ShellChannel, Task> {
  const local = (path: string): string => {
    if (!isRemoteAddress(workspace.home)) return path
    throw new SatchelError('refused', `${path} is on another machine.`, 'Open it there.')
  }
  return {
    ...remoteHandlers(workspace),
    'app.session': () => workspace.session(),
    'app.lastLibrary': () => readLastLibrary(workspace.home),
    'app.openHome': ({ path }) => workspace.openHome(path),
    'app.openDemo': () => workspace.openDemo(),
    'app.setTheme': ({ theme }) => workspace.setTheme(theme),
    'app.setChecksForUpdates': ({ isOn }) => {
      updatePreferences({ checksForUpdates: isOn })
      return workspace.session()
    },
    'app.pick': ({ what }) => pickPath(what),
    'app.reveal': ({ path }) => shell.showItemInFolder(wasDownloaded(path) ? path : local(path)),
    'app.edit': ({ path }) => openInEditor(local(path)),
    'app.setEditor': async ({ isChosen }) => {
      // The page never names the program: it comes from the native dialog alone.
      const editor = isChosen ? await pickPath('editor') : undefined
      if (editor !== null) updatePreferences({ editor })
      return workspace.session()
    },
    'app.copy': ({ text }) => clipboard.writeText(text),
    'app.openLink': ({ url }) => shell.openExternal(url),
    'app.cancel'({ task }) {
      running.get(task)?.abort()
      workspace.cancel(task)
    },
  }
}

export function serveIpc(workspace: Workspace): void {
  const handlers = shellHandlers(workspace)
  onBug((error) => {
    const folder = workspace.localHome ?? app.getPath('userData')
    void import('../core/app/error-log.ts').then(({ logBug }) =>
      logBug(homeAt(folder), 'main', error),
    )
  })
  ipcMain.handle(CALL_CHANNEL, (event, payload: unknown): Promise<string | null> =>
    route(workspace, handlers, event, payload).catch((error: unknown) =>
      JSON.stringify({ ok: false, problem: toProblem(error) }),
    ),
  )
}

async function route(
  workspace: Workspace,
  handlers: Handlers<ShellChannel, Task>,
  { sender, senderFrame }: IpcMainInvokeEvent,
  payload: unknown,
): Promise<string | null> {
  const call = envelope.safeParse(payload).data
  if (call && senderFrame === sender.mainFrame && senderFrame.url === PAGE_URL) {
    const { channel, input, task } = call
    if (isKeyOf(ENGINE_CALLS, channel)) {
      const { home, engine } = workspace
      const json = await engine.call(task, channel, input)
      if (json?.startsWith('{"ok":true') && channel === 'library.list') keepLastLibrary(home, json)
      return json
    }
    if (isKeyOf(SHELL_CALLS, channel)) {
      const value = await asTask(task, (context) => dispatch(handlers, channel, input, context))
      return JSON.stringify({ ok: true, value })
    }
  }
  throw new SatchelError('bad-input', 'The request was refused.', 'Restart Satchel.')
}

function asTask<T>(task: string, work: (context: Task) => Promise<T>): Promise<T> {
  const controller = new AbortController()
  running.set(task, controller)
  return work({
    signal: controller.signal,
    onProgress: (progress) => sendToPage({ type: 'progress', task, progress }),
  }).finally(() => running.delete(task))
}

function isKeyOf<T extends object>(object: T, key: PropertyKey): key is keyof T {
  return Object.hasOwn(object, key)
}
