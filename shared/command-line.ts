// A command as one line, for people to read and type. No shell ever gets it.
const WORD = /(?:"(?:\\"|[^"])*"|'[^']*'|\S)+/g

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

/** As `\u000a`, which JSON reads too. */
export function escapeCharacter(character: string): string {
  return character.replace(
    /[^]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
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
