import { styleText } from 'node:util'
import { escapeCharacter } from '../../shared/command-line.ts'
import type { Progress } from '../../shared/progress.ts'

export const LOG_LEVELS = ['DEBUG', 'INFO', 'WARNING', 'ERROR', 'CRITICAL'] as const
export type LogLevel = (typeof LOG_LEVELS)[number]

/** A string is one line, whatever it holds: a name in it cannot start another. */
export type Lines = string | readonly string[]

const GUTTER = '│'
const BAR_WIDTH = 20
const COLOURS = { DEBUG: 'dim', WARNING: 'yellow', ERROR: 'red', CRITICAL: 'red' } as const

/** Results go to stdout; logs, progress and questions to stderr. */
export class Terminal {
  readonly #threshold: number
  readonly #warned = new Set<string>()
  #lastProgress = ''
  /** Applied to each line of Satchel's own, which may propose a command. */
  reword = (line: string): string => line

  constructor(level: LogLevel) {
    this.#threshold = LOG_LEVELS.indexOf(level)
  }

  get isInteractive(): boolean {
    return process.stdin.isTTY && process.stderr.isTTY
  }

  print(lines: Lines): void {
    this.printQuoted(this.#reworded(lines))
  }

  /** For the text of a file, which is never reworded. */
  printQuoted(lines: Lines): void {
    this.clearProgress()
    if (typeof lines === 'string' || lines.length > 0) process.stdout.write(`${shown(lines)}\n`)
  }

  /** For a program to read, so with every byte as it is, unless a person is reading. */
  printExact(text: string): void {
    process.stdout.write(process.stdout.isTTY ? shown(text.split('\n')) : text)
  }

  json(value: unknown): void {
    this.jsonText(JSON.stringify(value, null, 2))
  }

  /** The values stay true, since what is escaped is escaped as JSON does it. */
  jsonText(json: string): void {
    this.clearProgress()
    process.stdout.write(`${plainLines(json.trimEnd())}\n`)
  }

  log(level: LogLevel, lines: Lines): void {
    if (!this.#shows(level)) return
    this.clearProgress()
    // styleText gives no colour to a pipe, or with NO_COLOR.
    const label =
      level === 'INFO'
        ? ''
        : `${styleText(COLOURS[level], `${level.toLowerCase()}:`, { stream: process.stderr })} `
    process.stderr.write(`${label}${shown(this.#reworded(lines))}\n`)
  }

  problem({ message, hint }: { message: string; hint: Lines }, subject?: string): void {
    const steps = [hint].flat().map((step) => `  ${step}`)
    this.log('ERROR', [`${subject ? `${subject}: ` : ''}${message}`, ...steps])
  }

  /** A command may look at the store several times, and find the same each time. */
  readonly warnOnce = (message: string): void => {
    if (!this.#warned.has(message)) this.log('WARNING', message)
    this.#warned.add(message)
  }

  readonly progress = ({ message, fraction }: Progress): void => {
    if (process.stderr.isTTY && this.#shows('INFO')) {
      const line = `${fraction === undefined ? '' : `${bar(fraction)} `}${plain(message)}`
      process.stderr.write(`\r\u001B[K${line.slice(0, (process.stderr.columns || 80) - 1)}`)
    } else if (message !== this.#lastProgress) this.log('DEBUG', message)
    this.#lastProgress = message
  }

  /** Only y or yes agrees. The end of the input declines. */
  async confirm(question: Lines): Promise<boolean> {
    return /^y(es)?$/i.test(await this.#answerTo(`${shown(question)} [y/N]`))
  }

  /** A secret is not shown as it is typed. */
  ask(question: Lines, { isSecret = false } = {}): Promise<string> {
    return this.#answerTo(shown(question), isSecret)
  }

  async #answerTo(prompt: string, isSecret = false): Promise<string> {
    this.clearProgress()
    process.stderr.write(`${prompt}: `)
    const { createInterface } = await import('node:readline')
    // As a terminal with no output, it takes the keys itself and echoes none.
    const lines = createInterface({ input: process.stdin, terminal: isSecret })
    lines.once('SIGINT', () => process.kill(process.pid, 'SIGINT'))
    const answer = await new Promise<string>((resolve) =>
      lines.once('line', resolve).once('close', () => resolve('')),
    )
    lines.close()
    if (!process.stdin.isTTY || isSecret) process.stderr.write('\n')
    return answer.trim()
  }

  #reworded(lines: Lines): string[] {
    return [lines].flat().map((line) => (line.includes(GUTTER) ? line : this.reword(line)))
  }

  #shows(level: LogLevel): boolean {
    return LOG_LEVELS.indexOf(level) >= this.#threshold
  }

  clearProgress(): void {
    if (process.stderr.isTTY && this.#lastProgress) process.stderr.write('\r\u001B[K')
    this.#lastProgress = ''
  }
}

function bar(fraction: number): string {
  const share = Math.min(1, Math.max(0, fraction))
  const filled = '#'.repeat(Math.round(share * BAR_WIDTH))
  return `[${filled.padEnd(BAR_WIDTH)}] ${`${Math.round(share * 100)}%`.padStart(4)}`
}

/** Text from a repository must not be able to steer the terminal, or to start a line. */
function plain(line: string): string {
  return plainLines(line).replaceAll('\n', escapeCharacter)
}

function plainLines(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]|[\u2028-\u202E\u2066-\u2069]/gu, escapeCharacter)
}

function shown(lines: Lines): string {
  return [lines].flat().map(plain).join('\n')
}

/** For text whose line breaks are meant. Beside a decision, a stranger's text needs `guttered`. */
export function linesOf(text: string): string[] {
  return text ? text.replace(/\n$/, '').split('\n') : []
}

/** A stranger's text, so that none of its lines can pass for one of Satchel's. */
export function guttered(text: string): string[] {
  return linesOf(text).map((line) => (line ? `${GUTTER} ${line}` : GUTTER))
}

/** Left-aligned columns, two spaces apart. */
export function table(cells: readonly (readonly string[])[]): string[] {
  const rows = cells.map((row) => row.map((cell) => plain(cell).replace(/\t/g, escapeCharacter)))
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  )
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  '))
}

export function printTable(terminal: Terminal, rows: readonly (readonly string[])[]): void {
  terminal.print(table(rows).map((line) => line.trimEnd()))
}
