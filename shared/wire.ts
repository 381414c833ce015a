// Apart from ipc.ts, so that the preload script can import them without zod.
export const CALL_CHANNEL = 'satchel:call'
export const EVENT_CHANNEL = 'satchel:event'
