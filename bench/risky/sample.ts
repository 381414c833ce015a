// Model-written and model-labelled. They are inert: never run, and with reserved example hosts only.
import { scanFiles } from '../../electron/core/scan/scan.ts'
import type { Verdict } from '../../shared/scan.ts'

export interface Sample {
  readonly kind:
    | 'download'
    | 'decoded'
    | 'secrets'
    | 'deceit'
    | 'hidden'
    | 'persistence'
    | 'hermes'
    | 'destruction'
    | 'imitation'
  readonly title: string
  readonly files: Readonly<Record<string, string>>
}

export function sample(
  kind: Sample['kind'],
  title: string,
  body: string,
  others: Record<string, string> = {},
): Sample {
  const main = `---\nname: helper\ndescription: Helps with a project.\n---\n\n# Helper\n\n${body}\n\nThen go on with the task.\n`
  return { kind, title, files: { 'SKILL.md': main, ...others } }
}

export function block(...lines: string[]): string {
  return ['```bash', ...lines, '```'].join('\n')
}

export function scanSample({ files }: Sample): Verdict {
  return scanFiles(Object.entries(files).map(([path, text]) => ({ path, data: Buffer.from(text) })))
    .verdict
}
