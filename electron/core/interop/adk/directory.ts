// The peers that adk knows. It asks Aitherium's portal for them, even without a sign-in.
import type { Peer } from '../../../../shared/agents.ts'
import { toProblem } from '../../base/errors.ts'
import type { Task } from '../../base/task.ts'
import { asFields, asText, asTextList, type Fields } from '../../base/text/json.ts'
import { askAdk } from '../../sources/adk.ts'

export interface Directory {
  readonly peers: readonly Peer[]
  readonly warnings: readonly string[]
}

export async function adkDirectory({ signal, onProgress }: Task = {}): Promise<Directory> {
  onProgress?.({ message: 'Asking adk' })
  const [agents, mesh] = await Promise.allSettled([adkAgents(signal), meshNodes(signal)])
  signal?.throwIfAborted()
  const parts = [agents, mesh].map((part): Directory =>
    part.status === 'fulfilled'
      ? part.value
      : { peers: [], warnings: [toProblem(part.reason).message] },
  )
  return {
    peers: parts.flatMap(({ peers }) => peers),
    warnings: [...new Set(parts.flatMap(({ warnings }) => warnings))],
  }
}

export async function adkAgents(signal?: AbortSignal): Promise<Directory> {
  const { agents, warnings } = asFields(await askAdk(['agents', 'ls', '--format', 'json'], signal))
  const peers = rowsOf(agents).map((agent): Peer => ({
    name: asText(agent.name) ?? '',
    url: asText(agent.invoke_url) ?? '',
    source: 'adk',
    backend:
      [agent.provider_hint, agent.model].flatMap((part) => asText(part) ?? []).join(', ') ||
      undefined,
    status: asText(agent.status),
  }))
  return { peers, warnings: asTextList(warnings) }
}

async function meshNodes(signal?: AbortSignal): Promise<Directory> {
  const peers = rowsOf(await askAdk(['mesh', 'ls', '--format', 'json'], signal)).map(
    (node): Peer => ({
      name: asText(node.node_id) ?? '',
      url: asText(node.overlay_ip) ?? '',
      source: 'mesh',
      backend: asTextList(node.services).join(', ') || undefined,
      status: asText(node.role),
    }),
  )
  return { peers, warnings: [] }
}

function rowsOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(asFields) : []
}
