// The one parser of what a user types, pastes or drops. Nothing in it is ever run.
import { existsSync } from 'node:fs'
import { hasInstallCommand, pastedLines } from '../../../../shared/pasted.ts'
import { expandTilde } from '../../base/paths.ts'
import { hideCredentials } from '../reference.ts'
import { isFolderOf, readClone, type Clone } from './clones.ts'
import { readCommand, type Ask, type Reading } from './installers.ts'
import { badCommand, commandsIn } from './words.ts'

const MOST_CHARACTERS = 10_000
const ASSIGNMENT = /^[A-Z_][A-Z\d_]*=/
const PLACEHOLDER = /<[\w /|-]+>|\{[\w-]+\}|\$\{?[A-Z_]{2,}|^\[.*\]$|^(?:\.{3}|…)$/

export interface Pasted extends Reading {
  /** Set if the text is no command, but one address or path. */
  readonly plain?: string
}

export function parsePasted(input: string): Pasted {
  if (input.length > MOST_CHARACTERS)
    throw badCommand(
      `The text is longer than the limit of ${MOST_CHARACTERS.toLocaleString('en')} characters.`,
      'Give only the address, or the lines that install it.',
    )
  const text = input.trim()
  // The name of a file or folder may hold anything.
  const paths = [[text], text.split(' ; ')].find((some) => some.map(unwrapped).every(isOnDisk))
  const lines = paths ?? pastedLines(text)
  if (!paths && lines.some(hasInstallCommand)) return readCommands(lines)
  const addresses = (paths ?? lines.flatMap((line) => line.split(' ; '))).map(unwrapped)
  if (addresses.length > 1) return { asks: addresses.map((address) => ({ address })), notes: [] }
  const [plain = text] = addresses
  return { asks: [{ address: plain }], notes: [], plain }
}

/** Without what a shell, Markdown or a package manager puts around an address. */
function unwrapped(address: string): string {
  if (isOnDisk(address)) return address
  const bare = address
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/^(?:\[[^\]]*\]\(|<)(\w+:\/\/\S+)[)>]$/, '$1')
    .replace(/^git\+(?=\w+:\/\/)/, '')
  const unescaped = bare.replace(/\\(.)/g, '$1')
  return !isOnDisk(bare) && isOnDisk(unescaped) ? unescaped : bare
}

function isOnDisk(text: string): boolean {
  return existsSync(expandTilde(text))
}

function readCommands(lines: readonly string[]): Reading {
  const commands = lines
    .flatMap(commandsIn)
    .map((words) => ({ words, reading: readCommand(words), clone: readClone(words) }))
  const isCloneAlone = commands.every(({ reading }) => !reading)
  const [asks, notes, used] = [[] as Ask[], [] as string[], new Set<Clone>()]
  let latest: Clone | undefined
  for (const { reading, clone } of commands) {
    latest = clone ?? latest
    notes.push(...(reading?.notes ?? []))
    for (const ask of reading?.asks ?? (clone && isCloneAlone ? [{ address: '.' }] : [])) {
      if (latest && isFolderOf(latest, ask.address)) {
        used.add(latest)
        asks.push({ ...ask, address: latest.address })
      } else asks.push({ ...ask, address: ask.address && unwrapped(ask.address) })
    }
  }
  const others = commands
    .filter(({ reading, clone }) => !reading && !(clone && used.has(clone)))
    .map(({ words }) => shown(words))
  if (asks.length === 0)
    throw badCommand(
      `"${others.join('; ')}" installs no skill or plugin that Satchel could read.`,
      'It reads "npx skills add", "hermes skills install", "/plugin marketplace add" and "/plugin install".',
    )
  const placeholder = asks
    .flatMap(({ address = '', marketplace = '', skills = [], plugins = [] }) => [
      address,
      marketplace,
      ...skills,
      ...plugins,
    ])
    .find((word) => PLACEHOLDER.test(word) && !existsSync(word))
  if (placeholder)
    throw badCommand(`${placeholder} is a placeholder.`, 'Put the real name in its place.')
  const skipped = others.map((other) => `"${other}" was not run or used.`)
  return { asks, notes: [...new Set([...notes, ...skipped])] }
}

/** A variable's value may be a secret. */
function shown(words: readonly string[]): string {
  return hideCredentials(
    words.map((word) => (ASSIGNMENT.test(word) ? word.replace(/=.*/, '=…') : word)).join(' '),
  )
}
