import { clipboard, ipcMain, shell, type IpcMainInvokeEvent } from 'electron'
import { z } from 'zod'
import { ENGINE_CALLS, SHELL_CALLS, type Handlers, type ShellChannel } from '../../shared/ipc.ts'
import { CALL_CHANNEL } from '../../shared/wire.ts'
import { onBug, SatchelError, toProblem } from '../core/base/errors.ts'
import { homeAt } from '../core/hermes/home.ts'
import { dispatch } from '../engine/dispatch.ts'
import { openInEditor } from './editor.ts'
import { keepLastLibrary, readLastLibrary } from './last-library.ts'
import { pickPath } from './pickers.ts'
import { updatePreferences } from './preferences.ts'
import { PAGE_URL } from './protocol.ts'
import type { Workspace } from './workspace.ts'

const envelope = z.object({ channel: z.string(), input: z.unknown(), task: z.string().max(100) })

const handlers: Handlers<ShellChannel, Workspace> = {
  'app.session': (_, workspace) => workspace.session(),
  'app.lastLibrary': (_, { home }) => readLastLibrary(home),
  'app.openHome': ({ path }, workspace) => workspace.openHome(path),
  'app.openDemo': (_, workspace) => workspace.openDemo(),
  'app.setTheme': ({ theme }, workspace) => workspace.setTheme(theme),
  'app.setChecksForUpdates': ({ isOn }, workspace) => {
    updatePreferences({ checksForUpdates: isOn })
    return workspace.session()
  },
  'app.pick': ({ what }) => pickPath(what),
  'app.reveal': ({ path }) => shell.showItemInFolder(path),
  'app.edit': ({ path }) => openInEditor(path),
  'app.setEditor': async ({ isChosen }, workspace) => {
    // The page never names the program: it comes from the native dialog alone.
    const editor = isChosen ? await pickPath('editor') : undefined
    if (editor !== null) updatePreferences({ editor })
    return workspace.session()
  },
  'app.copy': ({ text }) => clipboard.writeText(text),
  'app.openLink': ({ url }) => shell.openExternal(url),
  'app.cancel': ({ task }, workspace) => workspace.engine.cancel(task),
}

export function serveIpc(workspace: Workspace): void {
  onBug((error) => {
    void import('../core/app/error-log.ts').then(({ logBug }) =>
      logBug(homeAt(workspace.home), 'main', error),
    )
  })
  ipcMain.handle(CALL_CHANNEL, (event, payload: unknown): Promise<string | null> =>
    route(workspace, event, payload).catch((error: unknown) =>
      JSON.stringify({ ok: false, problem: toProblem(error) }),
    ),
  )
}

async function route(
  workspace: Workspace,
  { sender, senderFrame }: IpcMainInvokeEvent,
  payload: unknown,
): Promise<string | null> {
  const call = envelope.safeParse(payload).data
  if (call && senderFrame === sender.mainFrame && senderFrame.url === PAGE_URL) {
    const { channel, input, task } = call
    if (isKeyOf(ENGINE_CALLS, channel)) {
      const { home, engine } = workspace
      const json = await engine.call(task, channel, input)
      if (json && channel === 'library.list') keepLastLibrary(home, json)
      return json
    }
    if (isKeyOf(SHELL_CALLS, channel))
      return JSON.stringify({
        ok: true,
        value: await dispatch(handlers, channel, input, workspace),
      })
  }
  throw new SatchelError('bad-input', 'The request was refused.', 'Restart Satchel.')
}

function isKeyOf<T extends object>(object: T, key: PropertyKey): key is keyof T {
  return Object.hasOwn(object, key)
}
