// A command as one line, for people to read, type and paste.
const WORD = /(?:"(?:\\"|[^"])*"|'[^']*'|\S)+/g

/** For `splitCommand` to read. No shell ever gets it. */
export function joinCommand(words: readonly string[]): string {
  return words
    .map((word) =>
      /^[^\s"']+$/.test(word)
        ? word
        : word
            .split("'")
            .map((part) => `'${part}'`)
            .join(`"'"`),
    )
    .join(' ')
}

/** Quotes keep a word together. A backslash is an ordinary character, as Windows paths need. */
export function splitCommand(line: string): string[] {
  return (line.match(WORD) ?? []).map((word) =>
    word.replace(
      /"((?:\\"|[^"])*)"|'([^']*)'/g,
      (_, double?: string, single?: string) => single ?? double?.replaceAll('\\"', '"') ?? '',
    ),
  )
}

type CommandTag = (own: TemplateStringsArray, ...values: readonly (string | number)[]) => string

interface Shell {
  /** What its quotes do not protect. */
  readonly unquotable: RegExp
  readonly quote: (word: string) => string
}

/** A leading hyphen makes a flag, and PowerShell may swallow the `--` that would prevent it. */
const UNPASTEABLE = /^-|[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u

const POSIX: Shell = {
  // fish reads a backslash even in single quotes.
  unquotable: /\\/u,
  quote: (word) => `'${word.replaceAll("'", String.raw`'\''`)}'`,
}

/** cmd and PowerShell at once. PowerShell drops the quotes when it hands a word to a `.cmd` file. */
const WINDOWS: Shell = {
  unquotable: /[^\p{L}\p{M}\p{N} _.,:/\\@#+=~'-]|^~|\\$/u,
  quote: (word) => `"${word}"`,
}

/**
 * A template tag for a `satchel` command that is safe to paste, whoever chose its values. What no
 * quotes can carry is escaped, and the command gets `--escaped`, which reads it back.
 */
export function pasteableOn(platform: string): CommandTag {
  const { unquotable, quote } = platform === 'win32' ? WINDOWS : POSIX
  const unsafe = `${UNPASTEABLE.source}|${unquotable.source}`
  return (own, ...values) => {
    const given = values.map(String)
    const isEscaped = given.some((word) => new RegExp(unsafe, 'u').test(word))
    const words = given
      .map((word) =>
        isEscaped ? word.replace(new RegExp(`${unsafe}|\\\\`, 'gu'), escapeCharacter) : word,
      )
      .map((word) => (isPlainWord(word) ? word : quote(word)))
    return `${String.raw({ raw: own }, ...words)}${isEscaped ? ' --escaped' : ''}`
  }
}

/** Whether every shell takes it without quotes. */
export function isPlainWord(word: string): boolean {
  return /^[\w./][\w./:@-]*$/.test(word)
}

/** As `\u000a`, which JSON reads too. */
export function escapeCharacter(character: string): string {
  return character.replace(
    /[^]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

export function unescapeWord(word: string): string {
  return word.replace(/\\u([\da-f]{4})/gi, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  )
}
