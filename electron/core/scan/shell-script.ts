// Tells a shell script's commands from the words that only stand where a command could.
const FUNCTION = /^[ \t]*(?:function +([\w-]+)|([\w-]+) ?\(\))\s*(?:\(\)\s*)?\{/gm
/** Printed as it is: quoted, so nothing in it runs, and neither piped nor saved. */
const PRINTED_TEXT = /^\s*cat (?:>&2 )?<<-? ?(["'])(\w+)\1(?: >&2)?\s*$/
const CASE_PATTERN = /^\s*\(?[\w*?."'/-]+(?: ?\| ?[\w*?."'/-]+)*\)/

export function functionsIn(text: string): Set<string> {
  return new Set([...text.matchAll(FUNCTION)].map(([, first, second]) => first ?? second ?? ''))
}

/** Gives the part of each line that may hold commands. The lines must come in order. */
export function commandReader(): (line: string) => string {
  let endOfText: string | undefined
  let openCases = 0
  return (line) => {
    if (endOfText !== undefined) {
      if (line.trim() === endOfText) endOfText = undefined
      return ''
    }
    endOfText = PRINTED_TEXT.exec(line)?.[2]
    const commands = openCases > 0 ? line.replace(CASE_PATTERN, '') : line
    if (/^\s*case .* in\b/.test(line)) openCases += 1
    if (/(?:^|;)\s*esac\b/.test(line)) openCases = Math.max(0, openCases - 1)
    return commands
  }
}
