// Satchel on another machine: looking whether it can run there, putting it there, and starting it.
import path from 'node:path/posix'
import { z } from 'zod'
import type { RemoteLook } from '../../../shared/remote.ts'
import { FAR_VARIABLE } from '../base/computer.ts'
import { SatchelError } from '../base/errors.ts'
import type { Task } from '../base/task.ts'
import { describeAddress, type Address } from './address.ts'
import {
  commandStarter,
  describeCopy,
  ENGINE_STARTER,
  readEngineFiles,
  type EngineFiles,
} from './engine-files.ts'
import { unsupported } from './explain.ts'
import { install, survey, uninstall, type Survey } from './far-side.ts'
import { WIDEN_PATH } from './needs.ts'
import { runThere } from './run-there.ts'
import { quote, startThere, type FarProcess } from './transport.ts'

const farPath = z
  .string()
  .max(4096)
  .regex(/^\P{Cc}+$/u)
const SURVEY = z.object({
  platform: z.string().max(40),
  node: z.object({ path: farPath, version: z.string().max(40) }),
  userFolder: farPath,
  root: farPath,
  hasHome: z.boolean(),
  profiles: z.array(z.object({ path: farPath, profile: z.string().max(64) })),
  folder: farPath,
  current: z.string().nullable(),
  isIntact: z.boolean(),
})

export interface Sighting {
  readonly address: Address
  readonly look: RemoteLook
  /** Whether the engine there is this very one. */
  readonly isCurrent: boolean
  readonly there: Survey
  readonly engine: EngineFiles
}

/** Changes nothing there. Throws unless the engine can run. `appRoot` holds `dist/`. */
export async function lookAt(
  address: Address,
  appRoot: string,
  task: Task = {},
): Promise<Sighting> {
  const home = describeAddress(address)
  task.onProgress?.({ message: `Connecting to ${home.machine}` })
  const argument = address.path ?? null
  const there = await runThere(address, { work: survey, argument, answer: SURVEY }, task)
  const engine = await readEngineFiles(appRoot, there.platform)
  if (!engine) throw unsupported(address, `runs ${there.platform}`)
  if (!there.hasHome)
    throw new SatchelError(
      'not-found',
      `There is no Hermes home at ${there.root} on ${home.machine}.`,
      'Check the user and the path in the address. A path in the home folder of that user starts with /~/.',
    )
  // A copy that is there is what the user agreed to, from whichever computer.
  const copy = there.current === null ? describeCopy(engine, there.folder) : undefined
  return {
    address,
    look: { home, root: there.root, node: there.node, copy },
    isCurrent: there.current === engine.name && there.isIntact,
    there,
    engine,
  }
}

/** Brings the engine there to this version. Ask first, if the look has a `copy`. */
export async function provideEngine(sighting: Sighting, task: Task = {}): Promise<Sighting> {
  const { address, look, isCurrent, there, engine } = sighting
  if (isCurrent) return sighting
  const message = `${look.copy ? 'Copying Satchel to' : 'Updating Satchel on'} ${look.home.machine}`
  const onSent = (fraction: number): void => task.onProgress?.({ message, fraction })
  onSent(0)
  const argument = {
    folder: there.folder,
    name: engine.name,
    files: Object.fromEntries(
      engine.files.entries().map(([file, data]) => [file, data.toString('latin1')]),
    ),
    starter: commandStarter(engine),
  }
  await runThere(address, { work: install, argument, answer: z.null(), onSent }, task)
  return { ...sighting, look: { ...look, copy: undefined }, isCurrent: true }
}

/** Takes away all that was copied there. No home is touched. */
export async function removeEngine({ address, there }: Sighting, task: Task = {}): Promise<void> {
  await runThere(address, { work: uninstall, argument: there.folder, answer: z.null() }, task)
}

/** The engine, with its messages on its standard streams. */
export function startEngine({ address, there, engine }: Sighting): FarProcess {
  const script = path.join(there.folder, 'engines', engine.name, ENGINE_STARTER)
  return startThere(address, inNode(there, [script, there.root, commandFile(there)]))
}

/** `satchel` with these arguments. */
export function startCommand({ address, there }: Sighting, args: readonly string[]): FarProcess {
  return startThere(address, inNode(there, [commandFile(there), ...args]))
}

function commandFile({ folder }: Survey): string {
  return path.join(folder, 'satchel.cjs')
}

/** npm lies beside Node, and the servers that it installs look for Node on PATH. */
function inNode({ node }: Survey, args: readonly string[]): string {
  return `${WIDEN_PATH}
export ${FAR_VARIABLE}=1 PATH="$PATH":${quote(path.dirname(node.path))}
exec ${[node.path, ...args].map(quote).join(' ')}`
}
