// Text as it is copied from a README. It is only ever read: no shell gets it.

const FENCE = /^(?:`{3,}|~{3,})[\w-]*$/
const PROMPT = /^(?:(?:[$%>❯➜›*•-]|\d+[.)]|PS(?: [^>]*)?>|[\w.-]+@[\w.-]+:\S*[$#])\s+)+/
const COMMENT = /(?:^|\s)(?:#|\/\/)(?:\s.*)?$|\s#.*$|^#.*$/
const CONTINUATION = /(?:\\|[ \t][`^])[ \t]*\n/g
const INSTALLER =
  /(?:^|[\s`;&])(?:\/plugins?|claude\s+plugins?|\/?skills(?:@\S+)?|add-skill(?:@\S+)?)\s+\S/
const PROGRAM =
  /(?:^|[\s`;&/])(?:npx|bunx|pnpx|pnpm|yarn|bun|npm|hermes|claude|\/plugins?|\/skills)\s/
const CLONE = /(?:^|[\s`;&])git\s+clone\s.*(?::\/\/|@\S+:)/

/** Whether it holds a line for one of the installers that READMEs name. */
export function hasInstallCommand(text: string): boolean {
  if (CLONE.test(text)) return true
  return INSTALLER.test(text) && (PROGRAM.test(text) || /^\W*skills\s+(?:add|install)\s/.test(text))
}

/** Whole lines, without fences, prompts and comments. */
export function pastedLines(text: string): string[] {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/[\u200b\ufeff]/g, '')
    .replace(CONTINUATION, ' ')
    .split('\n')
    .map((line) => line.trim().replace(PROMPT, ''))
    .filter((line) => !FENCE.test(line))
    .flatMap(codeIn)
    .map((line) => line.replace(PROMPT, '').replace(COMMENT, '').trim())
    .filter(Boolean)
}

/** Of a sentence that quotes commands, those. */
function codeIn(line: string): string[] {
  if (line.startsWith('#')) return []
  const spans = [...line.matchAll(/`+([^`]+)`+/g)].map(([, code = '']) => code.trim())
  const commands = spans.filter(hasInstallCommand)
  return commands.length > 0 && !hasInstallCommand(line.slice(0, line.indexOf('`')))
    ? commands
    : [line.replace(/^`+|`+$/g, '')]
}

/** For a field of one line, in which a comment would swallow the commands after it. */
export function asOneLine(text: string): string {
  return pastedLines(text).join(' ; ')
}
