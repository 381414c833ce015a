// The user's decisions in review. Each is a transaction, and so an entry of History.
import type { Missed } from '../../../shared/plan.ts'
import type { Approval } from '../../../shared/review.ts'
import { someOf } from '../../../shared/words.ts'
import { SatchelError } from '../base/errors.ts'
import { hasContent } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import type { Namespace } from '../hermes/namespace.ts'
import { lastSetAside } from '../history/carried-files.ts'
import { touchesOf } from '../history/operations.ts'
import { findingsIn } from '../scan/tree.ts'
import { readDatabase } from '../store/database.ts'
import { offerAt, titleOf } from '../store/extensions.ts'
import { withContentBases } from '../store/format-1.ts'
import {
  digestOf,
  dismissalId,
  heldAt,
  heldId,
  heldItems,
  ruling,
  harnessOf,
  type Held,
} from '../store/marks.ts'
import { isOutsideHome } from '../store/place.ts'
import { NO_CHANGES, type State } from '../store/records.ts'
import { settingsChange } from '../store/settings.ts'
import { readState } from '../store/state.ts'
import type { Transaction } from '../store/transaction.ts'
import { findBase } from '../sync/base/known.ts'
import { decideArrival } from '../sync/decide.ts'
import { decisionsIn, heldVerdict, mayEnter } from '../sync/gate/gate.ts'
import { readTrusted, trustedEntryFor } from '../sync/gate/policy.ts'
import { readClaims, waitingIn } from '../sync/naming/claims.ts'
import { ContentCache } from '../sync/content-cache.ts'
import { withUsersNoted } from '../sync/shifts/users.ts'
import { withBrought } from './brought.ts'
import { requireHeld } from './review.ts'

/** Allows exactly the bytes that were shown, and installs them. A dangerous item has to come alone. */
export function planAllow(
  home: Home,
  approvals: readonly Approval[],
  { confirmsDangerous = false } = {},
): Transaction {
  const state = readState(home)
  const items = approvals.map((approval) => requireShown(state, approval))
  const dangerous = items.find((held) => heldVerdict(state, held) === 'dangerous')
  if (dangerous && (items.length > 1 || !confirmsDangerous))
    throw new SatchelError(
      'refused',
      `${dangerous.offer.name} is dangerous.`,
      'Read its findings, and allow it on its own.',
    )
  const { offered = [], brought = [] } = Object.groupBy(items, (held) =>
    held.brought ? 'brought' : 'offered',
  )
  return withBrought(home, state, install(home, state, `Allow ${namesOf(items)}`, offered), brought)
}

export function planReject(home: Home, approvals: readonly Approval[]): Transaction {
  const state = readState(home)
  const items = approvals.map((approval) => requireShown(state, approval))
  const marks = items.flatMap((held) => [
    { before: held, after: { ...held, state: 'rejected' as const } },
    ruling(state, held, false),
  ])
  return { ...emptyTransaction(state, `Reject ${namesOf(items)}`), marks }
}

/** Takes an installed skill away from Hermes, with any edits, which History keeps. */
export function planRevoke(home: Home, key: string): Transaction {
  const state = readState(home)
  const cache = new ContentCache(home)
  const record = state.items.get(key)
  const live = record ? cache.readLive(key, record) : null
  const base = record && (findBase(cache, record, live ?? []) ?? live?.filter(hasContent))
  if (!record || !base)
    throw new SatchelError(
      'not-found',
      `Satchel did not install ${key}.`,
      'There is no approval to revoke.',
    )

  const { pending: _, orphaned: __, ...installed } = record
  const offer = { ...installed, base }
  const formerKeys = readDatabase(home, (database) => touchesOf(database.touches(), key)).map(
    ({ before }) => before,
  )
  const held: Held = {
    type: 'held',
    id: heldId(key),
    key,
    state: 'revoked',
    offer,
    digest: digestOf(base),
    origin: { address: record.address ?? record.sourcePath, commit: record.commit },
    findings: findingsIn(base, cache.content),
    notes: [],
    locked: [...new Set([key, ...formerKeys])],
  }
  const hasEdits = live && cache.edits(base, live).length > 0
  cache.retain({ held })
  return withUsersNoted(home, state, {
    ...emptyTransaction(state, `Revoke ${record.name}`),
    isRevocation: true,
    contents: cache.needed,
    skills: [{ before: { key, tree: live, record }, after: { key, tree: null, record: null } }],
    marks: [{ before: heldAt(state, key) ?? null, after: held }, ruling(state, held, false)],
    notes: hasEdits ? ['Your edits to it are in History.'] : [],
  })
}

export function planDismissal(
  home: Home,
  key: string,
  finding: string,
  isDismissed: boolean,
): Transaction {
  const state = readState(home)
  const extension = offerAt(state, key)
  const { findings } = extension?.version ?? requireHeld(state, key)
  const name = extension ? titleOf(extension) : requireHeld(state, key).offer.name
  const severity = findings.find(({ id }) => id === finding)?.severity
  if (severity !== 'review') {
    throw new SatchelError(
      'bad-input',
      severity ? 'A dangerous finding cannot be dismissed.' : `${name} has no finding ${finding}.`,
      'Allow or reject the version as a whole.',
    )
  }
  const id = dismissalId(key, finding)
  const marks = [
    {
      before: state.marks.get(id) ?? null,
      after: isDismissed ? { type: 'dismissal' as const, id, name } : null,
    },
  ]
  return {
    ...emptyTransaction(state, `${isDismissed ? 'Dismiss' : 'Bring back'} a finding in ${name}`),
    marks,
  }
}

/** Adds a source to the trusted list, and installs what waited only because it was not on it. */
export function planTrust(home: Home, source: string): Transaction {
  const [state, entry] = [readState(home), trustedEntryFor(source)]
  const trusted = readTrusted(home).filter((other) => other.toLowerCase() !== entry.toLowerCase())
  const decisions = decisionsIn(state.marks, [entry])
  const items = heldItems(state).filter((held) => {
    const { key, offer, digest, origin } = held
    const answer = mayEnter(
      { digest, verdict: () => heldVerdict(state, held) },
      {
        type: 'source',
        address: origin.address,
        // Whether a pinned commit is on a branch takes a fetch, which the next sync makes.
        isPublished: origin.commit !== null && !origin.isPinned,
      },
      { target: harnessOf(key), keys: [key] },
      decisions,
    )
    return answer === 'vouched' && !held.isMixed && state.entries.has(offer.entry)
  })
  const installing = install(home, state, `Trust ${entry}`, items)
  const { files, contents } = settingsChange(home, { trusted: [...trusted, entry] })
  return {
    ...installing,
    files: [...installing.files, ...files],
    contents: new Map([...installing.contents, ...contents]),
  }
}

export function planDistrust(home: Home, source: string): Transaction {
  const [trusted, entry] = [readTrusted(home), trustedEntryFor(source)]
  const rest = trusted.filter((other) => other.toLowerCase() !== entry.toLowerCase())
  if (rest.length === trusted.length)
    throw new SatchelError(
      'not-found',
      `${entry} is not on the trusted list.`,
      `It has: ${trusted.join(', ') || 'nothing'}.`,
    )
  return {
    ...emptyTransaction(readState(home), `Stop trusting ${entry}`),
    ...settingsChange(home, { trusted: rest }),
  }
}

function requireShown(state: State, { key, digest }: Approval): Held {
  const held = requireHeld(state, key)
  if (held.digest === digest) return held
  throw new SatchelError(
    'stale',
    `That is not the digest of the version of ${held.offer.name} that waits.`,
    'It may have changed since you looked. Review it again.',
  )
}

function install(home: Home, state: State, title: string, items: readonly Held[]): Transaction {
  const cache = new ContentCache(home)
  const [notes, missed]: [string[], Missed[]] = [[], []]
  let claims: Namespace | undefined
  /** They go on waiting, and the next sync offers them under another name. */
  const nameless = new Set<string>()
  const skills = items.flatMap(({ key, offer: shown, locked }) => {
    const [record, offer] = [state.items.get(key), withContentBases(shown)]
    if (!state.entries.has(offer.entry))
      throw new SatchelError(
        'not-found',
        `The plugin ${offer.entry} has been removed.`,
        `Import it again to get ${offer.name}.`,
      )
    const decision = decideArrival(cache, { record: offer, untranslated: [], notes: [] }, record)
    cache.retain(decision)
    const isNamed = record?.name === offer.name || isOutsideHome(offer.key)
    const isFree =
      isNamed ||
      (claims ??= readClaims(home, state)).isNameFree(offer.name, (owner) =>
        [key, offer.key, decision.plan.adopts, waitingIn(offer.entry)].includes(owner),
      )
    if (decision.plan.action === 'replace' || !isFree) {
      const message = `Another skill has taken the ${isFree ? 'folder' : 'name'} of ${offer.name}, so it is not installed yet.`
      if (!isFree) nameless.add(key)
      missed.push({
        key,
        problem: { code: 'in-the-way', message, hint: 'Update its plugin, which offers it again.' },
      })
      return []
    }
    if (offer !== shown)
      notes.push(`${offer.name} is installed without its packages, .env files and litter.`)
    if (!isNamed) claims?.addName(offer.name, offer.key)
    if (decision.plan.action === 'archived')
      notes.push(`${offer.name} is in Hermes' archive. Restore it, and update its plugin.`)
    if (decision.plan.action === 'conflict')
      notes.push(`Your edits to ${offer.name} conflict with the update, which waits in Changes.`)
    // A skill that is allowed again after a revocation gets back what it carried.
    const reclaims = locked && !decision.change?.before.tree ? lastSetAside(home, key) : undefined
    return decision.change ? { ...decision.change, ...(reclaims && { reclaims }) } : []
  })
  const marks = items
    .filter(({ key }) => !nameless.has(key))
    .flatMap((held) => [{ before: held, after: null }, ruling(state, held, true)])
  const changes = { skills, marks, contents: cache.needed }
  return withUsersNoted(home, state, {
    ...emptyTransaction(state, title),
    ...changes,
    notes,
    missed,
    isDivisible: true,
  })
}

export function emptyTransaction(
  { revision }: Pick<State, 'revision'>,
  title: string,
): Transaction {
  return { ...NO_CHANGES, title, revision, contents: new Map(), notes: [] }
}

function namesOf(items: readonly Held[]): string {
  return someOf(
    items.map(({ offer }) => offer.name),
    3,
  )
}
