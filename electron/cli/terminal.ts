import { styleText } from 'node:util'
import type { Problem } from '../../shared/problem.ts'
import type { Progress } from '../../shared/progress.ts'

export const LOG_LEVELS = ['DEBUG', 'INFO', 'WARNING', 'ERROR', 'CRITICAL'] as const
export type LogLevel = (typeof LOG_LEVELS)[number]

const BAR_WIDTH = 20
const COLOURS = { DEBUG: 'dim', WARNING: 'yellow', ERROR: 'red', CRITICAL: 'red' } as const

/** Results go to stdout; logs, progress and questions to stderr. */
export class Terminal {
  readonly #threshold: number
  #lastProgress = ''

  constructor(level: LogLevel) {
    this.#threshold = LOG_LEVELS.indexOf(level)
  }

  get isInteractive(): boolean {
    return process.stdin.isTTY && process.stderr.isTTY
  }

  print(text: string): void {
    this.#clearProgress()
    process.stdout.write(`${plain(text)}\n`)
  }

  /** For a program to read, so with every byte as it is, unless a person is reading. */
  printExact(text: string): void {
    process.stdout.write(process.stdout.isTTY ? plain(text) : text)
  }

  json(value: unknown): void {
    this.print(JSON.stringify(value, null, 2))
  }

  log(level: LogLevel, message: string): void {
    if (!this.#shows(level)) return
    this.#clearProgress()
    // styleText gives no colour to a pipe, or with NO_COLOR.
    const label =
      level === 'INFO'
        ? ''
        : `${styleText(COLOURS[level], `${level.toLowerCase()}:`, { stream: process.stderr })} `
    process.stderr.write(`${label}${plain(message)}\n`)
  }

  problem({ message, hint }: Problem, subject?: string): void {
    this.log('ERROR', `${subject ? `${subject}: ` : ''}${message}\n  ${hint}`)
  }

  readonly progress = ({ message, fraction }: Progress): void => {
    if (process.stderr.isTTY && this.#shows('INFO')) {
      const line = `${fraction === undefined ? '' : `${bar(fraction)} `}${plain(message)}`
      process.stderr.write(`\r\u001B[K${line.slice(0, (process.stderr.columns || 80) - 1)}`)
    } else if (message !== this.#lastProgress) this.log('DEBUG', message)
    this.#lastProgress = message
  }

  /** Only y or yes agrees. The end of the input declines. */
  async confirm(question: string): Promise<boolean> {
    return /^y(es)?$/i.test(await this.ask(`${question} [y/N]`))
  }

  async ask(question: string): Promise<string> {
    this.#clearProgress()
    process.stderr.write(`${plain(question)}: `)
    const { createInterface } = await import('node:readline')
    const lines = createInterface({ input: process.stdin })
    const answer = await new Promise<string>((resolve) =>
      lines.once('line', resolve).once('close', () => resolve('')),
    )
    lines.close()
    if (!process.stdin.isTTY) process.stderr.write('\n')
    return answer.trim()
  }

  #shows(level: LogLevel): boolean {
    return LOG_LEVELS.indexOf(level) >= this.#threshold
  }

  #clearProgress(): void {
    if (process.stderr.isTTY && this.#lastProgress) process.stderr.write('\r\u001B[K')
    this.#lastProgress = ''
  }
}

function bar(fraction: number): string {
  const share = Math.min(1, Math.max(0, fraction))
  const filled = '#'.repeat(Math.round(share * BAR_WIDTH))
  return `[${filled.padEnd(BAR_WIDTH)}] ${`${Math.round(share * 100)}%`.padStart(4)}`
}

/** Text from a repository must not be able to steer the terminal. */
function plain(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

/** Left-aligned columns, two spaces apart. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  )
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  '))
}

export function printTable(terminal: Terminal, rows: readonly (readonly string[])[]): void {
  for (const line of table(rows)) terminal.print(line.trimEnd())
}
