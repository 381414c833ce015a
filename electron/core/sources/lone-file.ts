// A SKILL.md that is served by itself, outside any repository.
import { readFileSync, statSync } from 'node:fs'
import http, { type IncomingMessage } from 'node:http'
import https from 'node:https'
import { byteSize } from '../../../shared/words.ts'
import { errorMessage, ifExists, SatchelError } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import type { Task } from '../base/task.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import type { Snapshot } from './fetcher.ts'
import { hideCredentials } from './reference.ts'
import { SourceFileSystem } from './file-system.ts'

const MAX_REDIRECTS = 5
const SILENCE_MS = 30_000
const TOO_LARGE = `is larger than the limit of ${byteSize(LIMITS.documentBytes)}`

export async function openLoneFile(address: string, task: Task): Promise<Snapshot> {
  const label = hideCredentials(address)
  task.onProgress?.({ message: `Fetching ${label}` })
  const data = await download(address, task).catch((error: unknown) => {
    task.signal?.throwIfAborted()
    if (error instanceof SatchelError) throw error
    throw new SatchelError(
      'network',
      `Cannot reach ${label}: ${errorMessage(error)}.`,
      'Check the address and your network, and try again.',
    )
  })
  const files = new Map([
    [
      SKILL_FILE,
      { type: 'file' as const, size: data.length, executable: false, read: async () => data },
    ],
  ])
  return {
    fileSystem: new SourceFileSystem((folder) => (folder === '' ? files : new Map())),
    label,
    name: new URL(address).pathname.split('/').at(-2) || 'skill',
    isLocal: false,
    isLoneFile: true,
    url: label,
    branch: null,
    commit: null,
    folder: label,
    versions: () => [],
    isPublished: async () => false,
  }
}

async function download(address: string, task: Task, redirects = 0): Promise<Buffer> {
  const url = new URL(address)
  const fail = (cause: string, hint = 'Check the address.'): SatchelError =>
    new SatchelError('bad-source', `${hideCredentials(address)} ${cause}.`, hint)
  if (url.protocol === 'file:') {
    if (!ifExists(() => statSync(url).isFile())) throw fail('is no file')
    if (statSync(url).size > LIMITS.documentBytes) throw fail(TOO_LARGE)
    return readFileSync(url)
  }
  const isLoopback = ['127.0.0.1', 'localhost', '[::1]'].includes(url.hostname)
  if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isLoopback))
    throw fail('is not encrypted, so anyone on the way could change it', 'Give an https address.')

  const response = await request(url, isLoopback, task)
  try {
    const { statusCode = 0, headers } = response
    if (statusCode >= 300 && statusCode < 400 && headers.location) {
      const next = new URL(headers.location, url)
      if (redirects >= MAX_REDIRECTS) throw fail('redirects without end')
      // The review names this host as where the skill is from, so it has to be true.
      if (next.origin !== url.origin)
        throw fail(
          `redirects to ${hideCredentials(next.href)}`,
          'If that is what you want, give that address.',
        )
      return await download(next.href, task, redirects + 1)
    }
    if (statusCode !== 200) throw fail(`answered with the status ${statusCode}`)
    const chunks: Buffer[] = []
    let size = 0
    for await (const chunk of response) {
      chunks.push(chunk)
      size += chunk.length
      if (size > LIMITS.documentBytes) throw fail(TOO_LARGE)
    }
    const data = Buffer.concat(chunks)
    if (/^\s*<(?:!doctype|html)/i.test(data.toString('utf8', 0, 200)))
      throw fail('is a web page, not a SKILL.md', 'Give the address of the raw file.')
    return data
  } finally {
    response.destroy()
  }
}

async function request(
  url: URL,
  isLoopback: boolean,
  { signal, proxyFor }: Task,
): Promise<IncomingMessage> {
  const proxyEnv = isLoopback ? {} : { HTTPS_PROXY: await proxyFor?.(url.href), ...process.env }
  const client = url.protocol === 'https:' ? https : http
  return new Promise((resolve, reject) => {
    const outgoing = client.get(
      url,
      { signal, agent: new client.Agent({ proxyEnv }), timeout: SILENCE_MS },
      resolve,
    )
    outgoing
      .on('error', reject)
      .on('timeout', () => outgoing.destroy(new Error('it does not answer')))
  })
}
