import SAMPLES from '../electron/core/hooks/rtk/samples.json' with { type: 'json' }
import { RTK_VENV, venvProgram } from '../scripts/setup/paths.ts'
import type { RtkSample } from '../shared/rtk.ts'

export const RTK = venvProgram(RTK_VENV, 'rtk')
export const RTK_SAMPLES: readonly RtkSample[] = SAMPLES

/** The first that was recorded with this command line, and passed. */
export function rtkSample(command: string): RtkSample {
  const sample = RTK_SAMPLES.find((one) => one.command === command && !one.failure)
  if (!sample) throw new Error(`No sample of ${command}`)
  return sample
}

/** As Hermes calls the hook. */
export function terminalOutput({ command, output, code }: RtkSample, more = {}): [string, object] {
  return [
    'transform_terminal_output',
    { command, output, returncode: code, task_id: 't', env_type: 'local', ...more },
  ]
}
