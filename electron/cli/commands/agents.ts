import type { Peer } from '../../../shared/agents.ts'
import { plain, type PlanTransaction } from '../../core/actions/prepared.ts'
import { adkDirectory } from '../../core/interop/adk/directory.ts'
import { signerFor } from '../../core/interop/agents/keys.ts'
import { listPeers, planAddPeer, planRemovePeer } from '../../core/interop/agents/peers.ts'
import { findAdk } from '../../core/sources/adk.ts'
import type { Transaction } from '../../core/store/transaction.ts'
import { runChange } from '../change.ts'
import {
  DRY_RUN_NOTE,
  EXIT,
  type Context,
  type ExitCode,
  type ReportFlags,
  type WriteFlags,
} from '../context.ts'
import { printTable } from '../terminal.ts'

interface KeyFlags extends ReportFlags {
  readonly asAgent?: string
}

interface InvokeFlags extends KeyFlags {
  readonly message?: string
  readonly arg?: string[]
  readonly timeout?: number
}

/** The URL and the name may come in either order. */
export async function add(
  context: Context,
  first: string,
  second: string | undefined,
  flags: WriteFlags & { name?: string; token?: string },
): Promise<ExitCode> {
  const [url, name = flags.name] = second?.includes('://') ? [second, first] : [first, second]
  const { peer } = await save(context, flags, () =>
    planAddPeer(context.home, { url, name, token: flags.token }, context.task),
  )
  if (!flags.json)
    printTable(
      context.terminal,
      (peer.skills ?? []).map(({ id, description }) => [
        `  ${id}`,
        description.replace(/\s+/g, ' ').slice(0, 90),
      ]),
    )
  return EXIT.done
}

export async function remove(context: Context, name: string, flags: WriteFlags): Promise<ExitCode> {
  await save(context, flags, () => planRemovePeer(context.home, name))
  return EXIT.done
}

export async function list(
  { home, terminal, task }: Context,
  { json, adk }: ReportFlags & { adk: boolean },
): Promise<ExitCode> {
  const known = adk && findAdk() ? await adkDirectory(task) : { peers: [], warnings: [] }
  const peers = [...listPeers(home), ...known.peers]
  if (json) terminal.json(peers)
  else if (peers.length === 0)
    terminal.print('There are no peers. Add one with: satchel agents add URL')
  else
    printTable(terminal, [
      ['NAME', 'FROM', 'ADDRESS', 'BACKEND', 'SKILLS'],
      ...peers.map(({ name, source, url, backend = '-', skills }) => [
        name,
        source,
        url,
        backend,
        skills?.map(({ id }) => id).join(', ') ?? '-',
      ]),
    ])
  for (const warning of known.warnings) terminal.log('WARNING', warning)
  return EXIT.done
}

export async function invoke(
  { home, terminal, task }: Context,
  peer: string,
  skill: string,
  { json, message, arg = [], asAgent, timeout }: InvokeFlags,
): Promise<ExitCode> {
  const { invokePeer } = await import('../../core/interop/agents/invoke.ts')
  const answer = await invokePeer(
    home,
    { peer, skill, message, args: arg, asAgent },
    { ...task, seconds: timeout },
  )
  if (!json && typeof answer.output === 'string') terminal.print(answer.output.split('\n'))
  else terminal.json(json ? answer : answer.output)
  return EXIT.done
}

export function key({ terminal }: Context, { json, asAgent }: KeyFlags): ExitCode {
  const { publicKey } = signerFor(asAgent)
  if (json) terminal.json({ publicKey })
  else terminal.print(publicKey)
  return EXIT.done
}

async function save<T extends Transaction & { peer?: Peer }>(
  context: Context,
  flags: WriteFlags,
  plan: PlanTransaction<T>,
): Promise<T> {
  const [{ home, terminal }, { json, dryRun = false }] = [context, flags]
  const { view, outcome } = await runChange(context, flags, plain(plan))
  if (json) terminal.json({ home: home.root, ...view.peer, dryRun, outcome })
  else terminal.print([view.title, ...(view.notes ?? [])])
  if (dryRun) terminal.log('INFO', DRY_RUN_NOTE)
  return view
}
