// git's own HTTP backend on the loopback, which counts what it is asked and what it sends.
import { spawn } from 'node:child_process'
import { buffer } from 'node:stream/consumers'
import { serve, type LoopbackServer } from './server.ts'

export interface GitServer extends LoopbackServer {
  requests: number
  bytes: number
  /** With 0, only what is advertised can be asked for. */
  protocol: 0 | 2
  /** Answers nothing but errors. */
  isDown: boolean
}

/** Serves each repository in `folder` under its name. */
export async function serveGit(folder: string): Promise<GitServer> {
  const state = { requests: 0, bytes: 0, protocol: 2 as GitServer['protocol'], isDown: false }
  const server = await serve((request, response) => {
    state.requests += 1
    if (state.isDown) return void response.writeHead(503).end()
    const { pathname, search } = new URL(request.url ?? '', 'http://localhost')
    const backend = spawn('git', ['http-backend'], {
      stdio: ['pipe', 'pipe', 'ignore'],
      env: {
        ...process.env,
        GIT_PROJECT_ROOT: folder,
        GIT_HTTP_EXPORT_ALL: '1',
        GIT_PROTOCOL: state.protocol === 2 ? String(request.headers['git-protocol'] ?? '') : '',
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers['content-type'],
        HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      },
    })
    void buffer(request).then((input) => backend.stdin.on('error', () => undefined).end(input))
    response.on('close', () => backend.stdout.destroy())
    let head = Buffer.alloc(0)
    const readHead = (chunk: Buffer): void => {
      head = Buffer.concat([head, chunk])
      const end = head.indexOf('\r\n\r\n')
      if (end < 0) return
      for (const [, name = '', value = ''] of head
        .toString('latin1', 0, end)
        .matchAll(/^(.+?): (.*)$/gm))
        if (name === 'Status') response.statusCode = Number.parseInt(value, 10)
        else response.setHeader(name, value)
      response.write(head.subarray(end + 4))
      backend.stdout.off('data', readHead).pipe(response)
    }
    backend.stdout.on('data', readHead).on('data', ({ length }: Buffer) => (state.bytes += length))
  })
  return Object.assign(state, server)
}
