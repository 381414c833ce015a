import { stripVTControlCharacters } from 'node:util'
import { HOSTED_COMMANDS, type HostedId } from '../../../../shared/agents.ts'
import { SatchelError } from '../../base/errors.ts'
import type { Task } from '../../base/task.ts'
import { redactAndTruncate } from '../../base/text/quoting.ts'
import { replaceSecretsInText } from '../../base/text/secrets.ts'
import { runAdk } from '../../sources/adk.ts'
import { requireWebUrl } from '../agents/card.ts'

const SHOWN_OUTPUT = 20_000

/** `restraint` keeps adk from doing more than was announced, in the versions that would. */
const COMMANDS: Record<HostedId, { args: string[]; urlFlag: string; restraint?: string }> = {
  login: { args: ['login'], urlFlag: '--portal-url', restraint: '--no-sync' },
  'mesh-join': { args: ['mesh', 'join'], urlFlag: '--conductor', restraint: '--no-install-client' },
  'relay-join': { args: ['relay', 'join'], urlFlag: '--url' },
}

const MESH_ADVICE: Readonly<Record<number, string>> = {
  3: 'Install Tailscale, and try again.',
  4: 'Leave the other tailnet first, with: tailscale logout',
  5: 'Sign in first.',
  6: 'Check that Tailscale is running.',
}

/** Gives what adk printed, which also comes as the `detail` of each progress. `url` names another service. */
export async function runHosted(
  id: HostedId,
  url: string | undefined,
  { signal, onProgress }: Task = {},
): Promise<string> {
  const { args, urlFlag, restraint } = COMMANDS[id]
  const { command } = HOSTED_COMMANDS[id]
  const service = url ? [`${urlFlag}=${requireWebUrl(url)}`] : []
  const help = restraint && (await runAdk([...args, '--help'], { seconds: 30, signal })).stdout
  const flags = restraint && help?.includes(restraint) ? [restraint] : []
  if (id === 'login' && flags.length === 0)
    throw new SatchelError(
      'refused',
      'This adk cannot sign in without copying secrets.',
      "Update it, and check that it is Aitherium's.",
    )

  let output = ''
  const { code } = await runAdk([...args, ...flags, ...service], {
    seconds: Infinity,
    signal,
    onOutput(text) {
      output = replaceSecretsInText(
        stripVTControlCharacters(text.slice(-SHOWN_OUTPUT)),
        () => '•••',
      )
      onProgress?.({ message: `Running ${command}`, detail: output })
    },
  })
  if (code === 0) return output
  const lines = output.trim().split('\n')
  throw new SatchelError(
    'program-failed',
    `${command} failed: ${redactAndTruncate(lines.findLast((line) => !/^\s*Retry:/.test(line)) || `exit code ${code}`)}.`,
    (id === 'mesh-join' && MESH_ADVICE[code ?? 0]) ||
      'Check your sign-in and your network, and try again.',
  )
}
