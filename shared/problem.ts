export type ProblemCode =
  | 'bad-config'
  | 'bad-input'
  | 'bad-item'
  | 'bad-manifest'
  | 'bad-source'
  | 'busy'
  | 'cancelled'
  | 'damaged'
  | 'disconnected'
  | 'disk'
  | 'git-failed'
  | 'git-missing'
  | 'in-the-way'
  | 'limit'
  | 'network'
  | 'no-access'
  | 'not-found'
  | 'program-failed'
  | 'refused'
  | 'stale'
  | 'unexpected'

/** An everyday failure, as data: what went wrong, and what to do about it. */
export interface Problem {
  readonly code: ProblemCode
  readonly message: string
  readonly hint: string
}

export type Result<T> =
  { readonly ok: true; readonly value: T } | { readonly ok: false; readonly problem: Problem }
