import {
  isProgramOfConsequence,
  type Capability,
  type Finding,
  type ScanReport,
} from '../../../shared/scan.ts'

export interface ComparedScan {
  readonly capabilities: (Capability & { readonly isNew: boolean })[]
  readonly findings: (Finding & { readonly isNew: boolean })[]
}

export type News = Pick<ScanReport, 'capabilities' | 'findings'>

/** What is new and matters. A variable that holds a secret is listed as a credential. */
export function newsIn({ capabilities, findings }: ComparedScan): News {
  const matters = ({ kind, value }: Capability): boolean =>
    kind === 'program' ? isProgramOfConsequence(value) : kind !== 'variable'
  return {
    capabilities: capabilities.filter((one) => one.isNew && matters(one)),
    findings: findings.filter(({ isNew }) => isNew),
  }
}

/** Marks what the scan of an earlier version does not have. */
export function compareScans(earlier: ScanReport, latest: ScanReport): ComparedScan {
  const identity = ({ kind, value }: Capability): string => `${kind} ${value}`
  const known = new Set([
    ...earlier.capabilities.map(identity),
    ...earlier.capabilities.flatMap(({ kind, value }) => (kind === 'host' ? `link ${value}` : [])),
    ...earlier.findings.map(({ id }) => id),
  ])
  return {
    capabilities: latest.capabilities.map((one) => ({ ...one, isNew: !known.has(identity(one)) })),
    findings: latest.findings.map((one) => ({ ...one, isNew: !known.has(one.id) })),
  }
}
