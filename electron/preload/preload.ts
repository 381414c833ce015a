import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { AppEvent, Bridge } from '../../shared/ipc.ts'
import { CALL_CHANNEL, EVENT_CHANNEL } from '../../shared/wire.ts'

const bridge: Bridge = {
  call: (channel, input, task) => ipcRenderer.invoke(CALL_CHANNEL, { channel, input, task }),
  subscribe(listener) {
    const forward = (_: unknown, event: AppEvent): void => listener(event)
    ipcRenderer.on(EVENT_CHANNEL, forward)
    return () => void ipcRenderer.off(EVENT_CHANNEL, forward)
  },
  pathOf: (file) => webUtils.getPathForFile(file),
  platform: process.platform,
}

contextBridge.exposeInMainWorld('satchel', bridge)
