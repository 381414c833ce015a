import { Library } from '../../core/library/library.ts'
import { scanFolder } from '../../core/scan/folder.ts'
import { EXIT, type Context, type ExitCode, type ReportFlags } from '../context.ts'
import { describeCapabilities, describeFinding } from '../scan-report.ts'

export function scan(
  { home, terminal }: Context,
  folders: string[],
  { json }: ReportFlags,
): ExitCode {
  const paths =
    folders.length > 0 ? folders : new Library(home).list().map(({ directory }) => directory)
  const reports = paths.map((path) => ({ path, ...scanFolder(path) }))
  if (json) terminal.json(reports)
  else {
    const lines = reports.flatMap(({ path, verdict, capabilities, findings }) => [
      `${path}: ${verdict}`,
      ...describeCapabilities(capabilities),
      ...findings.flatMap(describeFinding),
    ])
    terminal.print(lines.length > 0 ? lines : 'There are no skills.')
  }
  return EXIT.done
}
