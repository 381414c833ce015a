// A backup's modes, sets, checks, bundles and servers. What this home has of the same name stays.
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { count, someOf } from '../../../shared/words.ts'
import { sha256 } from '../base/hash.ts'
import { statsAt } from '../base/paths.ts'
import { decodeText } from '../base/text/encoding.ts'
import type { Fields } from '../base/text/json.ts'
import { blockLines } from '../base/text/yaml-writing.ts'
import { FILE_MODE } from '../base/tree.ts'
import { checksWrite } from '../config/checks-edit.ts'
import { checksPathOf, parseChecks, readChecks } from '../config/checks-file.ts'
import { withSkillsSwitched } from '../config/disabled.ts'
import { editHermesConfig, withSetting } from '../config/hermes-config.ts'
import { bundlesFolder, readBundles } from '../hermes/bundles.ts'
import { draftOf, targetOf } from '../hermes/mcp-definition.ts'
import { SKILL_FILE, slashCommand } from '../hermes/rules.ts'
import { readSkillSettings } from '../hermes/settings.ts'
import { HermesView } from '../hermes/view.ts'
import { nameInTools, requireFreeName } from '../interop/mcp/changes.ts'
import { withSecretsNamed } from '../interop/mcp/secrets.ts'
import { readDefinitions } from '../interop/mcp/servers.ts'
import type { FileWrite } from '../store/file-changes.ts'
import { modeRulesWrite, parseModes, requireStoredModes } from '../store/modes.ts'
import { parseSets, readSets, tidySet } from '../store/sets.ts'
import { DOCUMENTS } from './format.ts'
import { guarded } from './open-skills.ts'
import type { Opening } from './opening.ts'
import { HomeSecrets } from './secrets.ts'

const OTHER_CONTENT = 'The backup has another of that name.'

/** `entries` are the plugins that arrive. A file that cannot be read or changed costs no other. */
export function openSettings(opening: Opening, entries: readonly string[]): FileWrite[] {
  const parts = [
    ['mode', 'Load modes', () => openModes(opening, entries)],
    ['set', 'Sets', () => openSets(opening)],
    ['check', 'Checks', () => openChecks(opening)],
    ['bundle', 'Saved bundles', () => openBundles(opening)],
    ['server', 'MCP servers, and what is off', () => openConfig(opening)],
  ] as const
  const writes: FileWrite[] = []
  for (const [kind, name, open] of parts) {
    const [reported, marked] = [opening.brought.length, opening.marks.length]
    guarded(opening, { kind, name }, () => {
      try {
        writes.push(...open())
      } catch (error) {
        opening.brought.length = reported
        opening.marks.length = marked
        throw error
      }
    })
  }
  return writes
}

/** The user's own file also decides for skills that are here, where this home has made no choice. */
function openModes(opening: Opening, entries: readonly string[]): FileWrite[] {
  const { home, backup, arriving, isMine } = opening
  if (!backup.documents.modes) return []
  const theirs = parseModes(backup.documents.modes, DOCUMENTS.modes).rules
  const stored = requireStoredModes(home)
  const { rules: own } = stored
  const rules = {
    default: isMine && !stored.data ? theirs.default : own.default,
    plugins: new Map(own.plugins),
    skills: new Map(own.skills),
  }
  const [added, differing]: [string[], string[]] = [[], []]
  for (const kind of ['plugins', 'skills'] as const) {
    const coming = kind === 'plugins' ? entries : [...arriving]
    const unruled =
      theirs.default === rules.default ? [] : kind === 'plugins' ? entries : ownNames()
    for (const name of new Set([...theirs[kind].keys(), ...unruled])) {
      const [mode, here] = [theirs[kind].get(name) ?? theirs.default, own[kind].get(name)]
      if (here === mode || !(isMine || coming.includes(name))) continue
      if (here) differing.push(name)
      else added.push(name)
      rules[kind].set(name, here ?? mode)
    }
  }
  function ownNames(): string[] {
    return opening.brought.flatMap(({ kind, name }) =>
      kind === 'skill' && arriving.has(name) ? name : [],
    )
  }
  const subject = (name: string) => ({ kind: 'mode', name }) as const
  if (rules.default !== own.default)
    opening.report(
      subject('On demand by default'),
      'add',
      'It holds for every skill without a mode of its own.',
    )
  if (added.length > 0) opening.report(subject(`Modes of ${someOf(added)}`), 'add')
  if (differing.length > 0) opening.report(subject(`Modes of ${someOf(differing)}`), 'keep')
  return [modeRulesWrite(home, rules, stored)]
}

function openSets(opening: Opening): FileWrite[] {
  const theirs = parseSets(opening.backup.documents.sets ?? null, DOCUMENTS.sets)
  if (theirs.sets.length === 0) return []
  const { sets, last, write } = readSets(opening.home)
  const added = theirs.sets.filter((set) => {
    const subject = { kind: 'set', name: set.name } as const
    const rival = sets.find(({ name }) => name.toLowerCase() === set.name.toLowerCase())
    if (!rival) opening.report(subject, 'add')
    else if (isDeepStrictEqual(tidySet(rival), tidySet(set))) opening.report(subject, 'same')
    else opening.report(subject, 'keep', OTHER_CONTENT)
    return !rival
  })
  const inForce = last ?? (opening.isMine ? theirs.last : undefined)
  return added.length > 0 ? [write({ sets: [...sets, ...added], last: inForce })] : []
}

function openChecks(opening: Opening): FileWrite[] {
  const data = opening.backup.documents.checks
  const theirs = data ? parseChecks(decodeText(data), DOCUMENTS.checks).checks : []
  if (!data || theirs.length === 0) return []
  const file = readChecks(checksPathOf(opening.home))
  const own = new Map(file.checks.map((check) => [check.request, check]))
  const groups = Map.groupBy(theirs, (check) => {
    const rival = own.get(check.request)
    return rival ? (isDeepStrictEqual(rival, check) ? 'same' : 'keep') : 'add'
  })
  for (const [action, checks] of groups) {
    const notes = action === 'keep' ? ['They expect something else of the same requests.'] : []
    opening.report({ kind: 'check', name: count(checks.length, 'check') }, action, ...notes)
  }
  const added = groups.get('add') ?? []
  if (added.length === 0) return []
  // The whole file, so that its comments come along.
  if (!file.data) return [{ path: file.path, original: null, data }]
  return [checksWrite(file, [...file.checks, ...added])]
}

/** An instruction goes to the model with each use, and Review has no place for one. */
function openBundles(opening: Opening): FileWrite[] {
  const { home, backup, cache, isMine } = opening
  const own = readBundles(home)
  return backup.bundles.flatMap(({ file, name, description, skills, instruction: given }) => {
    const [command, target] = [slashCommand(name), path.join(bundlesFolder(home), file)]
    const subject = { kind: 'bundle', name: `/${command}` } as const
    const hash = sha256(Buffer.from(given))
    cache.keep(hash, Buffer.from(given))
    const asSkill = [{ path: SKILL_FILE, hash, mode: FILE_MODE }]
    const instruction = isMine && opening.admits(file, asSkill) ? given : ''
    const rival = own.find((one) => one.command === command)
    if (rival ?? statsAt(target)) {
      const isSame =
        isDeepStrictEqual(rival?.skills, skills) &&
        [given, instruction].includes(rival?.instruction ?? '')
      opening.report(subject, isSame ? 'same' : 'keep', ...(isSame ? [] : [OTHER_CONTENT]))
      return []
    }
    // Hermes looks among the bundles first, so this one would take a skill's command.
    const isTaken = (): boolean =>
      opening.arriving.values().some((skill) => slashCommand(skill) === command) ||
      !new HermesView(home).namespace.isCommandFree(name, () => false)
    if (!isMine && isTaken()) {
      opening.report(subject, 'keep', 'Something else has that command.')
      return []
    }
    const dropped =
      instruction === given
        ? []
        : [`Its instruction is left out. If you want it, add it yourself: ${given}`]
    opening.report(subject, 'add', `It loads ${someOf(skills)}.`, ...dropped)
    const fields = {
      name,
      ...(description && { description }),
      skills,
      ...(instruction && { instruction }),
    }
    return [
      { path: target, original: null, data: Buffer.from(`${blockLines(fields).join('\n')}\n`) },
    ]
  })
}

/** Hermes' config is written once, for both. */
function openConfig(opening: Opening): FileWrite[] {
  const { home, backup, arriving, isMine, brought } = opening
  if (backup.off.length + backup.servers.length === 0) return []
  const { disabled } = readSkillSettings(home)
  const isOthers = (name: string): boolean =>
    brought.some((one) => one.kind === 'skill' && one.action === 'keep' && one.name === name)
  const off = backup.off.filter(
    (name) => !disabled.has(name) && (arriving.has(name) || (isMine && !isOthers(name))),
  )
  if (off.length > 0) opening.report({ kind: 'mode', name: `Off: ${someOf(off)}` }, 'add')
  const servers = openServers(opening)
  return editHermesConfig(home, (fields) =>
    servers.reduce(
      (edited, [name, definition]) => withSetting(edited, ['mcp_servers', name], definition),
      off.length > 0 ? withSkillsSwitched(fields, { on: [], off }) : fields,
    ),
  )
}

function openServers(opening: Opening): [string, Fields][] {
  const { home, backup, cache } = opening
  const [own, secrets] = [readDefinitions(home), new HomeSecrets(home)]
  const added: [string, Fields][] = []
  for (const { name, definition: given } of backup.servers) {
    const subject = { kind: 'server', name } as const
    guarded(opening, subject, () => {
      // History could not store a key that someone has written into the file.
      const definition = withSecretsNamed(name, given)
      const [, rival] =
        own.entries().find(([other]) => nameInTools(other) === nameInTools(name)) ?? []
      if (rival) {
        const isSame = [rival, secrets.withoutSecrets(name, rival)].some((one) =>
          isDeepStrictEqual(one, definition),
        )
        return opening.report(subject, isSame ? 'same' : 'keep', ...(isSame ? [] : [OTHER_CONTENT]))
      }
      requireFreeName(
        name,
        added.map(([other]) => other),
      )
      const { command = [], url, variables } = draftOf(name, definition)
      const texts = {
        '(its command)': [
          ...variables.map((one) => `${one.name}=${one.value}`),
          url ?? command.join(' '),
        ].join('\n'),
        '(its settings)': JSON.stringify({ [name]: definition }, null, 2),
      }
      const tree = Object.entries(texts).map(([file, text]) => {
        const data = Buffer.from(text)
        const hash = sha256(data)
        cache.keep(hash, data)
        return { path: file, hash, mode: FILE_MODE }
      })
      const [key, notes] = [`mcp:${name}`, [`${url ? 'At' : 'Runs'} ${targetOf(definition)}`]]
      if (!opening.admit({ ...subject, key, tree, notes, brought: { server: definition } })) return
      opening.settle(key)
      opening.report(subject, 'add', ...notes)
      added.push([name, definition])
    })
  }
  return added
}
