import type { Finding, ScanReport } from '../../../shared/scan.ts'
import { hasContent, type ContentLookup, type Tree } from '../base/tree.ts'
import { scanFiles, type ScanOptions } from './scan.ts'

export function scanTree(tree: Tree, content: ContentLookup, options?: ScanOptions): ScanReport {
  const files = tree.filter(hasContent).map(({ path, hash, mode }) => ({
    path,
    data: mode === 'link' ? 'it is a link' : (content(hash) ?? 'its stored content is missing'),
    isExecutable: mode !== 'link' && (mode & 0o100) !== 0,
  }))
  return scanFiles(files, options)
}

/** As much of the findings as is recorded with what waits. */
export function findingsIn(
  tree: Tree,
  content: ContentLookup,
  options?: ScanOptions,
): Pick<Finding, 'id' | 'severity'>[] {
  const { findings } = scanTree(tree, content, { ...options, skipCapabilities: true })
  return findings.map(({ id, severity }) => ({ id, severity }))
}
