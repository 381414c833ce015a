// A home as a backup. It only reads.
import path from 'node:path'
import { someOf } from '../../../shared/words.ts'
import { toProblem } from '../base/errors.ts'
import { isPortableName } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import { isAbsent } from '../base/tree.ts'
import { checksPathOf, readChecks } from '../config/checks-file.ts'
import { editConfig } from '../config/edit.ts'
import { configPathOf } from '../config/file.ts'
import { readBundles } from '../hermes/bundles.ts'
import { requireExisting, type Home } from '../hermes/home.ts'
import { readSkillSettings } from '../hermes/settings.ts'
import { readDefinitions } from '../interop/mcp/servers.ts'
import { hasLock } from '../lock/file.ts'
import { lockText } from '../lock/format.ts'
import { lockOf, type Lock, type LockedItem } from '../lock/lock.ts'
import { grantsIn, phraseFor } from '../store/extensions.ts'
import { broughtItems, heldItems } from '../store/marks.ts'
import { requireStoredModes } from '../store/modes.ts'
import { Objects } from '../store/objects.ts'
import { observe, type Observation } from '../store/observe.ts'
import type { State } from '../store/records.ts'
import { readSets, serializeSets } from '../store/sets.ts'
import { collectSkills } from './collect-skills.ts'
import { collectSources } from './collect-sources.ts'
import { DOCUMENTS, VERSION, type Backup, type Manifest } from './format.ts'
import { Packer } from './packer.ts'
import { HomeSecrets, secretsOfServer } from './secrets.ts'

export async function collectBackup(
  home: Home,
  task: Task = {},
): Promise<{ backup: Backup; warnings: string[] }> {
  requireExisting(home)
  task.onProgress?.({ message: `Reading ${home.root}` })
  const seen = await observe(home, { ...task, dryRun: true })
  const [{ state }, packer] = [seen, new Packer(new HomeSecrets(home))]
  const { entries, copies, secrets } = await collectSources(home, state, packer, task)
  const records = new Map(
    entries.flatMap((entry) => {
      const record = state.entries.get(entry.name)
      return record ? [[entry.name, { ...record, entry }]] : []
    }),
  )
  const skills = collectSkills(home, seen, new Set(records.keys()), packer)
  const servers = serversOf(home, state, packer)
  const objects = new Objects(home)
  const lock = lockOf({ ...state, entries: records }, (hash) => objects.get(hash))
  const document = (name: string, read: () => Buffer | null | undefined): Buffer | undefined => {
    try {
      const data = read()
      return data ? packer.data(name, data) : undefined
    } catch (error) {
      packer.leaveOut(name, toProblem(error).message)
      return undefined
    }
  }
  const documents = {
    sources: Buffer.from(
      entries.length > 0 ? editConfig('', DOCUMENTS.sources, { put: entries }) : '',
    ),
    lock: Buffer.from(lockText(withoutAbsent(lock, seen, packer))),
    modes: document(DOCUMENTS.modes, () => requireStoredModes(home).data),
    sets: document(DOCUMENTS.sets, () => serializeSets(readSets(home))),
    checks: document(DOCUMENTS.checks, () => readChecks(checksPathOf(home)).data),
  }
  packer.inspect(DOCUMENTS.sources, documents.sources)
  const bundles = bundlesOf(home, packer)
  noteDecisions(state, packer)
  const backup: Backup = {
    version: VERSION,
    createdAt: new Date().toISOString(),
    home: home.root,
    isLocked: hasLock(configPathOf(home)),
    copies,
    ...skills,
    off: [...readSkillSettings(home).disabled],
    bundles,
    servers,
    secrets: [
      ...secrets,
      ...servers.flatMap(({ name, definition }) => secretsOfServer(name, definition)),
    ],
    leftOut: packer.leftOut,
    documents,
    contents: packer.contents,
  }
  return { backup, warnings: [...packer.warnings] }
}

/** An import that was deleted, archived or moved by hand keeps its name, and is not installed there. */
function withoutAbsent(lock: Lock, { skills }: Observation, packer: Packer): Lock {
  const present = new Set(
    skills.filter(({ tree }) => tree === undefined || !isAbsent(tree)).map(({ key }) => key),
  )
  const asItIs = (item: LockedItem): LockedItem => {
    if (!item.digest || present.has(item.key)) return item
    packer.leaveOut(item.key, 'Its folder is gone. An update of its plugin brings it back.')
    return { ...item, digest: undefined, at: undefined }
  }
  return new Map([...lock].map(([name, one]) => [name, { ...one, items: one.items.map(asItIs) }]))
}

/** A plugin's servers come with their plugin, and have to be allowed again. */
function serversOf(home: Home, state: State, packer: Packer): Manifest['servers'] {
  const ofPlugins = new Set(grantsIn(state).map(({ placed }) => placed?.name))
  return [...readDefinitions(home)]
    .filter(([name]) => !ofPlugins.has(name))
    .map(([name, given]) => ({ name, definition: packer.secrets.withoutSecrets(name, given) }))
}

function bundlesOf(home: Home, packer: Packer): Manifest['bundles'] {
  return readBundles(home).flatMap(
    ({ file: place, fault, name, description, instruction, skills }) => {
      const file = path.basename(place)
      if (fault ?? !isPortableName(file)) {
        packer.leaveOut(`The saved bundle ${file}`, fault ?? 'Its name is not portable.')
        return []
      }
      return {
        file,
        name,
        description: packer.text(file, description),
        instruction: packer.text(file, instruction),
        skills: [...skills],
      }
    },
  )
}

function noteDecisions(state: State, packer: Packer): void {
  const held = [...heldItems(state), ...broughtItems(state)].map(({ offer }) => offer.name)
  if (held.length > 0)
    packer.leaveOut(`What is in Review: ${someOf(held)}`, 'A backup has only what Hermes has.')
  for (const grant of grantsIn(state))
    packer.leaveOut(`Your approval of ${phraseFor(grant)}`, 'It has to be given again.')
}
