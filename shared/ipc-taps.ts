import { z } from 'zod'
import type { FileSide } from './changes.ts'
import { takes } from './ipc-call.ts'
import { filePath, nothing, text } from './ipc-inputs.ts'
import type { Committed } from './plan.ts'
import type { ScanReport } from './scan.ts'
import type { TapEntry, TapProblem, TapSummary } from './taps.ts'

export const TAP_CALLS = {
  'taps.list': takes(nothing).gives<{
    readonly taps: readonly TapSummary[]
    readonly problems: readonly TapProblem[]
  }>(),
  /** `total` counts those past the limit too. */
  'taps.search': takes(
    z.object({
      query: z.string(),
      kind: z.enum(['plugin', 'skill']).optional(),
      limit: z.int().positive(),
    }),
  ).gives<{ readonly entries: readonly TapEntry[]; readonly total: number }>(),
  'taps.add': takes(z.object({ repo: text })).gives<Committed>(),
  'taps.remove': takes(z.object({ repo: text })).gives<Committed>(),
  'taps.refresh': takes(nothing).gives<readonly TapProblem[]>(),
  'taps.read': takes(z.object({ source: text, path: filePath, commit: z.string() })).gives<{
    readonly files: readonly { readonly path: string; readonly content: FileSide }[]
    readonly report: ScanReport
  }>(),
  /** Fetches a remote plugin, so that searches give its contents. */
  'taps.lookInside': takes(z.object({ source: text, name: text })).gives<void>(),
}
