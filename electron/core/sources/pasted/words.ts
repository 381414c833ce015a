// Cuts pasted lines into commands, and a command into its operands and flags.
import { splitCommand } from '../../../../shared/command-line.ts'
import { SatchelError } from '../../base/errors.ts'
import { hideCredentials } from '../reference.ts'

const REDIRECTION = /\s[12&]?>>?\s*(?:&\d|\/dev\/null)/g
const SEPARATOR = /^(?:&&?|\|\|?|;)$/
/** Some fields turn line ends into spaces, so a command also ends where the next begins. */
const START = /^(?:npx|bunx|pnpx|pnpm|yarn|\/plugins?|\/reload-[\w-]+|\/skills)$/
const SUBCOMMANDS = new Map([
  ['claude', /^plugins?$/],
  ['hermes', /^(?:skills|-p|--profile)$/],
])

export function commandsIn(line: string): string[][] {
  const plain = line.replace(/[“”]/g, '"').replace(/[‘’]/g, "'")
  const words = splitCommand(plain.replace(REDIRECTION, '').replace(/&&|;(?=\s|$)/g, ' $& '))
  const commands: string[][] = [[]]
  for (const [index, spelled] of words.entries()) {
    const word = spelled.replace(/^[~/].*\/bin\/(?=(?:npx|bunx|hermes|claude)$)/, '')
    // What is left of a line continuation or a prompt, once lines were run together.
    if (word === '\\' || word === '$') continue
    if (SEPARATOR.test(word)) commands.push([])
    else if (START.test(word) || SUBCOMMANDS.get(word)?.test(words[index + 1] ?? ''))
      commands.push([word])
    else commands.at(-1)?.push(word)
  }
  return commands.filter((command) => command.length > 0)
}

export interface Flag {
  readonly names: readonly string[]
  readonly takes?: 'one' | 'many'
  /** Why it has no effect here. Without this, the caller honours it. */
  readonly unused?: string
}

export interface Arguments {
  readonly operands: readonly string[]
  readonly values: ReadonlyMap<Flag, readonly string[]>
  readonly notes: readonly string[]
}

export function readArguments(words: readonly string[], flags: readonly Flag[]): Arguments {
  const [operands, notes, values] = [[] as string[], [] as string[], new Map<Flag, string[]>()]
  const rest = words.flatMap((word) =>
    /^-[a-z]{2,}$/.test(word) &&
    word.split('').every((one) => one === '-' || find(flags, `-${one}`))
      ? Array.from(word.slice(1), (letter) => `-${letter}`)
      : [word.replace(/^[–—](?=[a-z]{2})/, '--')],
  )
  const isValueNext = (): boolean => rest[0] !== undefined && !rest[0].startsWith('-')
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (!word.startsWith('-')) operands.push(word)
    if (!word.startsWith('-') || word === '--') continue
    const [name = '', ...attached] = word.split('=')
    const flag = find(flags, name)
    if (!flag) {
      // The next word may be its value, or the source.
      if (attached.length === 0 && isValueNext())
        throw badCommand(`Satchel does not know the flag ${name}.`, 'Leave it out, with its value.')
      notes.push(`${name} was not used: Satchel does not know that flag.`)
      continue
    }
    const own = attached.length > 0 ? [attached.join('=')] : []
    // Before the source, a list would swallow it.
    const most = flag.takes === 'many' && operands.length > 0 ? Infinity : flag.takes ? 1 : 0
    while (attached.length === 0 && own.length < most && isValueNext())
      own.push(...rest.splice(0, 1))
    if (flag.takes && !own.some(Boolean))
      throw badCommand(`${name} has no value.`, 'Copy the whole command.')
    values.set(flag, [...(values.get(flag) ?? []), ...own])
    // A value of the form key=value may be a secret.
    const shown = [name, ...own.map((value) => value.replace(/=.*/, '=…'))].join(' ')
    if (flag.unused) notes.push(`${shown} was not used: ${flag.unused}.`)
  }
  return { operands, values, notes }
}

function find(flags: readonly Flag[], name: string): Flag | undefined {
  return flags.find(({ names }) => names.includes(name))
}

export function badCommand(message: string, hint: string): SatchelError {
  return new SatchelError('bad-source', hideCredentials(message), hint)
}
