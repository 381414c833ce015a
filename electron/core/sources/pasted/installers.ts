// What the command lines of other installers ask for.
import { badCommand, readArguments, type Flag } from './words.ts'

export const EVERY_SKILL = '*'

/** What one command names. With neither skills nor plugins, all of its source. */
export interface Ask {
  /** Missing where the command counts on a marketplace or tap that was added before. */
  readonly address?: string
  /** Names or paths, or {@link EVERY_SKILL}. */
  readonly skills?: readonly string[]
  readonly plugins?: readonly string[]
  /** The name of the marketplace that the plugins are in. */
  readonly marketplace?: string
  /** Its address may also be read as `marketplace/plugin`. */
  readonly mayBeListed?: boolean
  /** It makes a marketplace or tap known, for other commands to choose from. */
  readonly isCollection?: boolean
  /** It asks to see what is there, and to install nothing. */
  readonly isListing?: boolean
}

export interface Reading {
  readonly asks: readonly Ask[]
  readonly notes: readonly string[]
}

const PLACE = 'skills go to Hermes, or to the target that you give Satchel'
const YES: Flag = { names: ['-y', '--yes'], unused: 'a pasted command cannot answer for you' }
const SKILL: Flag = { names: ['-s', '--skill', '--skills'], takes: 'many' }
const ALL: Flag = { names: ['--all'] }
const LIST: Flag = { names: ['-l', '--list'] }
const SKILLS_FLAGS: Flag[] = [
  SKILL,
  ALL,
  LIST,
  YES,
  { names: ['-a', '--agent', '--agents'], takes: 'many', unused: PLACE },
  { names: ['-g', '--global', '-p', '--project'], unused: PLACE },
  { names: ['--copy'], unused: 'Satchel always copies' },
  { names: ['--full-depth'], unused: 'Satchel always looks at every depth' },
]
const HERMES_FLAGS: Flag[] = [
  YES,
  { names: ['--force'], unused: 'a pasted command cannot skip the review' },
  { names: ['--now'], unused: 'run /reload-skills in Hermes' },
  { names: ['--category'], takes: 'one', unused: 'move the skill once it is installed' },
  { names: ['--name'], takes: 'one', unused: 'rename the skill once it is installed' },
]
const MARKETPLACE: Flag = { names: ['--marketplace'], takes: 'one' }
const FOLDER: Flag = { names: ['--path'], takes: 'one' }
const PLUGIN_FLAGS: Flag[] = [
  YES,
  { names: ['-s', '--scope'], takes: 'one', unused: 'plugins go to Hermes, for every project' },
  { names: ['--sparse'], takes: 'many', unused: 'Satchel reads the whole repository' },
  { names: ['--config'], takes: 'one', unused: "give a plugin's options to Satchel itself" },
]

const RUNNER =
  /^(?:(?:npx|bunx|pnpx|(?:pnpm|yarn) dlx|bun x|npm (?:exec|x)) (?:(?:-y|--yes|--bun|--|(?:-p|--package)[ =]skills(?:@\S+)?) )*)?/
const INSTALLERS: readonly [start: RegExp, read: (words: readonly string[]) => Reading][] = [
  [
    new RegExp(`${RUNNER.source}(?:skills(?:@\\S+)? (?:add|a|install|i)|add-skill(?:@\\S+)?) `),
    readSkillsAdd,
  ],
  [/^(?:hermes |\/)skills install /, readHermesInstall],
  [/^(?:hermes |\/)skills tap add /, (words) => readCollection(words, HERMES_FLAGS)],
  [/^(?:claude |\/)plugins? market(?:place)? add /, (words) => readCollection(words, PLUGIN_FLAGS)],
  [/^(?:claude |\/)plugins? (?:install|i|add) /, readPluginInstall],
]

/** Undefined for a command that installs nothing, or belongs to another program. */
export function readCommand(words: readonly string[]): Reading | undefined {
  const [program = '', flag = '', profile, ...rest] = words
  if (program === 'hermes' && ['-p', '--profile'].includes(flag)) {
    const reading = readCommand([program, ...rest])
    const note = `${flag} ${profile} was not used: skills go to the Hermes home that Satchel has open.`
    return reading && { ...reading, notes: [note, ...reading.notes] }
  }
  const line = `${words.map((word) => word.replaceAll(' ', '_')).join(' ')} `
  for (const [start, read] of INSTALLERS) {
    const head = start.exec(line)?.[0].trim()
    if (!head) continue
    const reading = read(words.slice(head.split(' ').length))
    if (reading.asks.length > 0) return reading
    throw badCommand(`"${head}" names nothing to install.`, 'Copy the whole command.')
  }
  return undefined
}

function readSkillsAdd(words: readonly string[]): Reading {
  const { operands, values, notes } = readArguments(words, SKILLS_FLAGS)
  const [given, ...others] = operands
  // Only here. Anywhere else that is an ssh host called github.
  const address = given?.replace(/^github:(?=[\w-]+\/)/, '')
  const named = [...others, ...(values.get(SKILL) ?? [])].flatMap((names) => names.split(','))
  const skills = [...named.filter(Boolean), ...(values.has(ALL) ? [EVERY_SKILL] : [])]
  return { asks: address ? [{ address, skills, isListing: values.has(LIST) }] : [], notes }
}

function readHermesInstall(words: readonly string[]): Reading {
  const { operands, notes } = readArguments(words, HERMES_FLAGS)
  return { asks: operands.map(hermesIdentifier), notes }
}

function hermesIdentifier(identifier: string): Ask {
  const registry = /^(clawhub|lobehub|browse-sh)\//.exec(identifier)
  if (registry)
    throw badCommand(
      `${identifier} is in a registry (${registry[1]}) that Satchel cannot read.`,
      "Give the skill's repository, or install it with Hermes itself.",
    )
  const [first = '', ...rest] = identifier.replace(/^github[/:]|\/(?:SKILL\.md)?$/g, '').split('/')
  if (first === 'official' && rest.length > 0)
    return { address: 'NousResearch/hermes-agent/optional-skills', skills: [rest.join('/')] }
  if (!/^[\w-]+$/.test(first) || first === 'skills-sh' || /[@#]/.test(identifier))
    return { address: identifier, skills: [] }
  if (rest.length === 0) return { skills: [first] }
  const [repository, ...inside] = rest
  return { address: `${first}/${repository}`, skills: inside.length > 0 ? [inside.join('/')] : [] }
}

function readCollection(words: readonly string[], flags: readonly Flag[]): Reading {
  const { operands, notes } = readArguments(words, flags)
  return { asks: operands.map((address) => ({ address, isCollection: true })), notes }
}

function readPluginInstall(words: readonly string[]): Reading {
  const { operands, values, notes } = readArguments(words, [...PLUGIN_FLAGS, MARKETPLACE, FOLDER])
  const given = readCollection(values.get(MARKETPLACE) ?? [], []).asks
  // Or a missing `plugins/x` would be looked for on GitHub.
  const folders = (values.get(FOLDER) ?? []).map((folder) => ({
    address: /^(?:[~./\\]|[a-z]:)/i.test(folder) ? folder : `./${folder}`,
  }))
  const named = [...operands.map(pluginIdentifier), ...folders]
  return { asks: named.length > 0 ? [...given, ...named] : [], notes }
}

function pluginIdentifier(identifier: string): Ask {
  const [, plugin, place] = /^([\p{L}\p{N}_][^@/\\:#]*)(?:@(.+))?$/u.exec(identifier) ?? []
  if (!plugin || (plugin === 'git' && place?.includes(':')))
    return { address: identifier, mayBeListed: true }
  return place?.includes('/')
    ? { address: place, plugins: [plugin] }
    : { marketplace: place, plugins: [plugin] }
}
