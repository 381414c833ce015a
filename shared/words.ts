/** "1 skill", "2 skills". */
export function count(amount: number, noun: string): string {
  return `${withCommas(amount)} ${noun}${amount === 1 ? '' : 's'}`
}

function withCommas(amount: number): string {
  return String(amount).replace(/\B(?=(?:\d{3})+$)/g, ',')
}

/** The first few of a list, and how many are left out. */
export function someOf(names: readonly string[], most = 5): string {
  const shown = names.slice(0, most).join(', ')
  return names.length > most ? `${shown} and ${withCommas(names.length - most)} more` : shown
}

/** On one line, and at most so long. */
export function abridge(text: string, length: number): string {
  const line = text.replace(/\s+/g, ' ').trim()
  return (line.length > length ? `${line.slice(0, length - 1)}…` : line).toWellFormed()
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7)
}

export function byteSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`
  if (bytes < 1024 ** 2) return `${Math.round(bytes / 1024)} KB`
  return `${Number((bytes / 1024 ** 2).toFixed(1))} MB`
}

/** Orders by code unit, so that the result is the same in every locale. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0
  return a < b ? -1 : 1
}
