// One file from the web.
import http, { type IncomingMessage } from 'node:http'
import https from 'node:https'
import { byteSize } from '../../../../shared/words.ts'
import { errorMessage, SatchelError } from '../../base/errors.ts'
import type { Task } from '../../base/task.ts'
import { hideCredentials } from '../reference.ts'

const MAX_REDIRECTS = 5
const SILENCE_MS = 30_000
const PROGRESS_STEP = 256 * 1024

export interface DownloadOptions extends Task {
  readonly mostBytes: number
  /** Otherwise a redirect to another host is refused, so that the address says where the bytes are from. */
  readonly mayChangeHost?: boolean
}

export interface Downloaded {
  readonly data: Buffer
  /** After any redirects. */
  readonly url: URL
}

/** What was asked for is not at that address, which may yet be another kind of source. */
export class NotThere extends SatchelError {
  constructor(address: string, cause: string, hint = 'Check the address.') {
    super('bad-source', `${hideCredentials(address)} ${cause}.`, hint)
  }
}

export async function download(address: string, options: DownloadOptions): Promise<Downloaded> {
  try {
    return await follow(new URL(address), options, 0)
  } catch (error) {
    options.signal?.throwIfAborted()
    if (error instanceof SatchelError) throw error
    throw new SatchelError(
      'network',
      `Cannot reach ${hideCredentials(address)}: ${errorMessage(error)}.`,
      'Check the address and your network, and try again.',
    )
  }
}

export function badDownload(
  address: string,
  cause: string,
  hint = 'Check the address.',
): SatchelError {
  return new SatchelError('bad-source', `${hideCredentials(address)} ${cause}.`, hint)
}

export function tooLarge(address: string, mostBytes: number): SatchelError {
  return badDownload(address, `is larger than the limit of ${byteSize(mostBytes)}`)
}

export function isWebPage(data: Buffer): boolean {
  return /^\s*<(?:!doctype|html)/i.test(data.toString('utf8', 0, 200))
}

export function isWebAddress(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text)
}

/** Whether nobody on the way could change what it serves. */
export function isSecure(url: URL): boolean {
  return url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url))
}

/** A site on the web must not send Satchel to the services of this machine. */
export function mayLead(from: URL, to: URL): boolean {
  return isSecure(to) && (isLoopback(from) || !isLoopback(to))
}

function isLoopback({ hostname }: URL): boolean {
  return ['127.0.0.1', 'localhost', '[::1]'].includes(hostname)
}

async function follow(url: URL, options: DownloadOptions, redirects: number): Promise<Downloaded> {
  const fail = (cause: string, hint?: string): SatchelError => new NotThere(url.href, cause, hint)
  if (!isSecure(url))
    throw fail('is not encrypted, so anyone on the way could change it', 'Give an https address.')
  const response = await request(url, options)
  try {
    const { statusCode = 0, headers } = response
    if (statusCode === 200) return { data: await readBody(response, url, options), url }
    if (statusCode < 300 || statusCode >= 400 || !headers.location)
      throw fail(
        `answered with the status ${statusCode}`,
        [401, 403].includes(statusCode)
          ? 'If it needs a login, download it in your browser and give the file.'
          : undefined,
      )
    const next = new URL(headers.location, url)
    if (redirects >= MAX_REDIRECTS) throw fail('redirects without end')
    if (next.origin !== url.origin && !(options.mayChangeHost && mayLead(url, next)))
      throw fail(
        `redirects to ${hideCredentials(next.href)}`,
        'If that is what you want, give that address.',
      )
    return await follow(next, options, redirects + 1)
  } finally {
    response.destroy()
  }
}

async function readBody(
  response: IncomingMessage,
  url: URL,
  { mostBytes, onProgress }: DownloadOptions,
): Promise<Buffer> {
  const announced = Number(response.headers['content-length'])
  if (announced > mostBytes) throw tooLarge(url.href, mostBytes)
  const chunks: Buffer[] = []
  let [size, reported] = [0, 0]
  for await (const chunk of response) {
    chunks.push(chunk)
    size += chunk.length
    if (size > mostBytes) throw tooLarge(url.href, mostBytes)
    if (size - reported < PROGRESS_STEP) continue
    reported = size
    onProgress?.({
      message: `Downloading from ${url.host}`,
      fraction: announced ? size / announced : undefined,
    })
  }
  return Buffer.concat(chunks)
}

async function request(url: URL, { signal, proxyFor }: Task): Promise<IncomingMessage> {
  const proxyEnv = isLoopback(url)
    ? {}
    : { HTTPS_PROXY: await proxyFor?.(url.href), ...process.env }
  const client = url.protocol === 'https:' ? https : http
  const agent = new client.Agent({ proxyEnv })
  // Many sites turn away a request that names no program.
  const headers = { 'user-agent': 'Satchel' }
  return new Promise((resolve, reject) => {
    const outgoing = client.get(url, { signal, agent, headers, timeout: SILENCE_MS }, resolve)
    outgoing
      .on('error', reject)
      .on('timeout', () => outgoing.destroy(new Error('it does not answer')))
  })
}
