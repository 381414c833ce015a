import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { AppEvent, Bridge } from '../../shared/ipc.ts'
import { CALL_CHANNEL, EVENT_CHANNEL } from '../../shared/wire.ts'

const bridge: Bridge = {
  async call(channel, input, task) {
    const json: string | null = await ipcRenderer.invoke(CALL_CHANNEL, { channel, input, task })
    // Its home has been left. Any answer, even "cancelled", would be shown as the new home's.
    return json ?? new Promise<never>(() => undefined)
  },
  subscribe(listener) {
    const forward = (_: unknown, event: AppEvent): void => listener(event)
    ipcRenderer.on(EVENT_CHANNEL, forward)
    return () => void ipcRenderer.off(EVENT_CHANNEL, forward)
  },
  pathOf: (file) => webUtils.getPathForFile(file),
  platform: process.platform,
}

contextBridge.exposeInMainWorld('satchel', bridge)
