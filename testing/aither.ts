// The real adk and awnode, kept away from Aitherium's hosted service.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { AITHER_VENV, venvProgram } from '../scripts/setup/paths.ts'
import { writeFiles } from './files.ts'
import type { Sandbox } from './sandbox.ts'
import { serve, type LoopbackServer } from './server.ts'

const PYTHON = venvProgram(AITHER_VENV, 'python')
const PEER = path.join(import.meta.dirname, 'aither_peer.py')
const SERVICES = ['PORTAL', 'IDP', 'GENESIS', 'CLOUD', 'MESH', 'CONDUCTOR', 'HEADSCALE']

export interface StandIn extends LoopbackServer {
  readonly requests: string[]
}

/** Installs both programs, and answers for every service that they know. `answers` go by path. */
export async function aitherStandIn(
  box: Sandbox,
  answers: Record<string, object> = {},
): Promise<StandIn> {
  const requests: string[] = []
  const server = await serve(({ method, url = '', headers }, response) => {
    const { pathname } = new URL(url, 'http://stand-in')
    requests.push(`${method} ${pathname} ${headers.authorization ?? ''}`.trim())
    response.writeHead(pathname in answers ? 200 : 404, { 'content-type': 'application/json' })
    response.end(JSON.stringify(answers[pathname] ?? {}))
  })
  for (const program of ['adk', 'awnode']) box.putOnPath(venvProgram(AITHER_VENV, program))
  writeFiles(box.user, { '.aither/.last_update_check': String(Math.floor(Date.now() / 1000)) })
  Object.assign(
    process.env,
    Object.fromEntries(SERVICES.map((name) => [`AITHER_${name}_URL`, server.url])),
    {
      AITHER_OFFLINE: '1',
      BROWSER: 'true',
      // Any address that adk has built in ends here too.
      http_proxy: server.url,
      https_proxy: server.url,
      no_proxy: '127.0.0.1',
    },
  )
  return { ...server, requests }
}

/** adk's own A2A server, with the tools of `aither_peer.py`. */
export async function aitherPeer(box: Sandbox, trustedKeys: string[]): Promise<LoopbackServer> {
  const child = spawn(PYTHON, [PEER], {
    cwd: box.folder,
    env: { ...process.env, AITHER_A2A_TRUSTED_KEYS: trustedKeys.join(',') },
  })
  const errors = text(child.stderr)
  const [line] = await Promise.race([
    once(child.stdout, 'data'),
    errors.then((said) => Promise.reject(new Error(said))),
  ])
  return {
    url: String(line).trim(),
    async [Symbol.asyncDispose]() {
      child.kill('SIGKILL')
      await errors
    },
  }
}

/** What the specification's reference validator finds wrong with the skills in a folder. */
export async function validateSkills(
  box: Sandbox,
  folder: string,
): Promise<Record<string, string[]>> {
  const script =
    'import json, pathlib, sys, skills_ref\n' +
    'print(json.dumps({p.name: skills_ref.validate(p) for p in pathlib.Path(sys.argv[1]).iterdir()}))'
  const { stdout, stderr } = await box.run(PYTHON, ['-c', script, folder])
  if (!stdout) throw new Error(stderr)
  return JSON.parse(stdout)
}
