// What works, and what does not, where Hermes has this home mounted into a container.
import { existsSync, statSync } from 'node:fs'
import path from 'node:path'
import type { HookId } from '../../../shared/hooks.ts'
import { someOf } from '../../../shared/words.ts'
import { attempt } from '../base/errors.ts'
import { toSlashes } from '../base/paths.ts'
import { asText } from '../base/text/json.ts'
import type { Home } from '../hermes/home.ts'
import { isServerEnabled } from '../hermes/config.ts'
import { DEFINITIONS } from '../hooks/definitions.ts'
import { carriedEngineFolder, readMount, type Mount } from '../hooks/mount.ts'
import { readDefinitions } from '../interop/mcp/servers.ts'
import { readState } from '../store/state.ts'
import type { PlacedFault } from './fault.ts'

type Finding = Pick<PlacedFault, 'severity' | 'path' | 'name' | 'message' | 'advice'>

export function mountFaults(home: Home): PlacedFault[] {
  const mount = readMount(home)
  if (!mount) return []
  return [overview, composer, rtk, bridge, servers, absolutePaths, owners]
    .flatMap((examine) => examine(home, mount) ?? [])
    .map((finding) => ({ ...finding, code: 'container', fix: null }))
}

function overview(_: Home, { seenAs, sign }: Mount): Finding {
  return {
    severity: 'info',
    path: sign,
    name: 'Hermes in a container',
    message: `Hermes has run on this home from elsewhere, where it is ${seenAs}. Skills and their modes hold there. The programs and variables that they need were looked for here, not there.`,
    advice:
      'To look from inside, open the home as docker://USER@CONTAINER. File locks may not cross the mount, so change it from one side at a time.',
  }
}

function composer(home: Home, { problems }: Mount): Finding | undefined {
  const hasEngine = existsSync(carriedEngineFolder(home))
  const advice = hasEngine
    ? "Its engine now lies in the home, and needs Node 22.18 or later in the container. Hermes' own image has that."
    : 'Any Satchel command but a dry run copies its engine into the home. Or install Satchel in the container.'
  return ofPlugin(home, 'composer', {
    severity: problems.composer ? 'warning' : 'info',
    message: problems.composer
      ? `At its last try there, ${problems.composer} Meanwhile Hermes gets no hints, and skills on demand stay in its index.`
      : 'Hints and skills on demand need an engine that runs in the container.',
    advice,
  })
}

function rtk(home: Home, { problems }: Mount): Finding | undefined {
  return ofPlugin(home, 'rtk', {
    severity: problems.rtk ? 'warning' : 'info',
    message: problems.rtk ?? 'Output is shortened only if the container has an rtk of its own.',
    advice: `Put an rtk for Linux on its PATH. For Hermes' own image, that can be in ${path.join(home.root, '.local', 'bin')}.`,
  })
}

function bridge(home: Home): Finding | undefined {
  return ofPlugin(home, 'bridge', {
    severity: 'info',
    message: "Plugins' hooks run in the container, so it needs the programs that they call.",
    advice: 'To see whether one fails there: satchel plugin-hooks runs ENTRY',
  })
}

function ofPlugin(
  home: Home,
  hook: HookId,
  finding: Omit<Finding, 'path' | 'name'>,
): Finding | undefined {
  const name = DEFINITIONS[hook].plugin
  const folder = path.join(home.plugins, name)
  return existsSync(folder) ? { ...finding, path: folder, name } : undefined
}

function servers(home: Home, mount: Mount): Finding | undefined {
  const started = [...(attempt(() => readDefinitions(home)) ?? [])].filter(
    ([, definition]) => asText(definition.command) && isServerEnabled(definition),
  )
  if (started.length === 0) return undefined
  const spellings = [home.root, toSlashes(home.root)].map((root) =>
    JSON.stringify(root).slice(1, -1),
  )
  const tied = started.filter(([, definition]) =>
    spellings.some(
      (root) => mount.seenAs !== home.root && JSON.stringify(definition).includes(root),
    ),
  )
  const names = someOf((tied.length > 0 ? tied : started).map(([name]) => name))
  const place = { path: path.join(home.root, 'config.yaml'), name: 'MCP servers' }
  return tied.length > 0
    ? {
        ...place,
        severity: 'warning',
        message: `The settings of ${names} name ${home.root}, which is ${mount.seenAs} in the container.`,
        advice: mountTwice(home),
      }
    : {
        ...place,
        severity: 'info',
        message: `Hermes starts ${names} in the container, so their programs must be there.`,
      }
}

function absolutePaths(home: Home, { seenAs }: Mount): Finding | undefined {
  const keys = [...readState(home).items]
    .filter(([, { findings }]) =>
      findings?.needs?.some((need) => need.type === 'home' && need.root !== seenAs),
    )
    .map(([key]) => key)
  if (keys.length === 0) return undefined
  return {
    severity: 'warning',
    path: home.skills,
    name: 'Paths in skills',
    message: `Programs or data of ${someOf(keys)} hold the home's path on this computer, and it is ${seenAs} in the container.`,
    advice: mountTwice(home),
  }
}

/** Hermes makes its sessions folder, so that is its user's. */
function owners(home: Home): Finding | undefined {
  const [hermes, satchel] = [path.join(home.root, 'sessions'), home.satchel].map((folder) =>
    attempt(() => statSync(folder).uid),
  )
  if (!hermes || satchel === undefined || hermes === satchel) return undefined
  return {
    severity: 'warning',
    path: home.satchel,
    name: 'Owners',
    message: `Hermes runs as user ${hermes}, and Satchel's files belong to user ${satchel}, so each may be shut out of the other's.`,
    advice: `Run the container as the same user. For Hermes' own image, set HERMES_UID=${satchel} and HERMES_GID.`,
  }
}

function mountTwice({ root }: Home): string {
  return `Mount the home a second time, at ${root} itself. Or manage it from inside, as docker://USER@CONTAINER.`
}
