import type { AppEvent, EngineChannel } from '../../shared/ipc.ts'

export type ToEngine =
  | {
      readonly type: 'call'
      readonly task: string
      readonly channel: EngineChannel
      readonly input: unknown
    }
  | { readonly type: 'cancel'; readonly task: string }
  /** Finish the change that the last engine was making when it died. */
  | { readonly type: 'recover' }
  /** Cancel what can be cancelled, clean up, and exit. */
  | { readonly type: 'stop' }
  | { readonly type: 'proxy'; readonly url: string; readonly proxy?: string }
  | { readonly type: 'environment'; readonly variables: Readonly<Record<string, string>> }

/** What an engine says wherever it runs. */
export type Report =
  | { readonly type: 'result'; readonly task: string; readonly json: string }
  | { readonly type: 'event'; readonly event: AppEvent }

export type FromEngine =
  | Report
  /** Only the main process can ask the system. */
  | { readonly type: 'find-proxy'; readonly url: string }

/** Between machines, each end says this when it starts and every few seconds. */
export const BEAT = { type: 'beat' } as const
