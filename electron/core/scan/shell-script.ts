// Tells a shell script's commands from the words that only stand where a command could.
const SHELL_WORDS = new Set(
  'if then elif else fi for while until do done case esac in select function return exit local export set unset shift echo printf cd read true false test break continue declare readonly trap source wait command exec'.split(
    ' ',
  ),
)
const SEPARATOR = /(?:^|&&|\|\|?|;|[$<>]\(|\s&\s|`(?=[^`]+`))\s*(?:\$ )?/
/** Not the `if (…) {` or `if …:` of a program in another language, which many scripts hold. */
const CONDITION = /(?:if|elif|while|until)(?:(?=.{0,400}; ?(?:then|do)\b)|(?! \(|.{0,400}\S:$))/
const LEAD = new RegExp(
  String.raw`\((?!\()\s*|(?:${CONDITION.source}|then|else|do|time|exec|command|[!{]) +|[A-Z_]+=[^\s(]* `,
)
const NAME = /(?:\.\/|\/(?:usr\/(?:local\/)?)?s?bin\/)?[a-z][\w.+/-]{0,40}/
const COMMAND = new RegExp(
  String.raw`${SEPARATOR.source}(?:${LEAD.source}){0,12}(sudo )?(${NAME.source})(?=[\s)\x60]|(?<!\+);|$)(?!\s*[=:(])`,
  'g',
)
/** Whichever starts first: an escape, arithmetic, a string, or a comment. */
const NOT_COMMANDS =
  /\\.|\$?\(\([^()]*\)\)|'[^']*'|"(?:\\.|\$\([^()]{0,400}\)|[^"\\])*"|(?<!\S)#.*/g
const SUBSTITUTION = /(?<!\\)(?:\$\((?!\()((?:[^()]|\([^()]{0,400}\)){0,400})|`([^`]*)`)/g
/** The string that follows is run. */
const RUNS_STRING = /(?:sh -\w*c|\beval|\btrap|\bssh(?: \S+){1,6}) $/
const FUNCTION = /^(?:function +([\w-]+)|([\w-]+) ?\(\))\s*(?:\(\)\s*)?\{/
/** Printed as it is: quoted, so nothing in it runs, and neither piped nor saved. */
const PRINTED_TEXT = /^\s*cat (?:>&2 )?<<-? ?(["'])(\w+)\1(?: >&2)?\s*$/
const PATTERN = /\s*\(?[\w*?."'/-]+(?: ?\| ?[\w*?."'/-]+)*\)/.source
const FIRST_PATTERN = new RegExp(`^${PATTERN}`)
const LATER_PATTERNS = new RegExp(String.raw`(\bcase \S{1,80} in |;;)${PATTERN}`, 'g')
/** `entry.hooks` or `i++`, from a program in another language. */
const EXPRESSION =
  /^(?!mkfs\.|(?:g|c|clang)\+\+)[^/]*(?:\+[^/]*|\.(?!(?:\d+|\w*sh|exe|bat|cmd|py|js)$)[^/.]*)$/

/** The programs that one line starts. Of a string, only what the shell would run counts. */
export function programsIn(line: string): string[] {
  const inner: string[] = []
  const bare = line.replace(NOT_COMMANDS, (text, index: number) => {
    if (/^["']/.test(text) && RUNS_STRING.test(line.slice(Math.max(0, index - 200), index)))
      inner.push(text.slice(1, -1))
    else if (text.startsWith('"'))
      inner.push(...[...text.matchAll(SUBSTITUTION)].map(([, one, other]) => one ?? other ?? ''))
    return '""'
  })
  return [
    ...[...bare.replace(LATER_PATTERNS, '$1;').matchAll(COMMAND)]
      .flatMap(([, sudo, name = '']) => (sudo ? ['sudo', name] : [name]))
      .filter((name) => !SHELL_WORDS.has(name) && !EXPRESSION.test(name)),
    ...inner.flatMap(programsIn),
  ]
}

/** Follows a script, whose lines must be read in order. */
export class ScriptReader {
  readonly #functions: ReadonlySet<string>
  readonly #defined = new Set<string>()
  #endOfText: string | undefined
  #openCases = 0
  #expectsPattern = false

  constructor(text: string) {
    // `command x` passes over a function named x.
    const passedOver = [...text.matchAll(/\b(?:command|exec) +([\w-]+)/g)].map(([, name]) => name)
    this.#functions = new Set(text.split('\n').flatMap(functionAt)).difference(new Set(passedOver))
  }

  /** The part of the line that may hold commands. Undefined for text that seems only to be printed. */
  read(line: string): string | undefined {
    if (this.#endOfText !== undefined) {
      if (line.trim() === this.#endOfText) this.#endOfText = undefined
      return undefined
    }
    this.#endOfText = PRINTED_TEXT.exec(line)?.[2]
    for (const name of functionAt(line)) this.#defined.add(name)
    if (/^\s*(?:#|$)/.test(line)) return line
    const opensCase = /^\s*case .* in\b/.test(line)
    const commands = this.#expectsPattern ? line.replace(FIRST_PATTERN, ';') : line
    if (opensCase) this.#openCases += 1
    if (/(?:^|;)\s*esac\b/.test(line)) this.#openCases = Math.max(0, this.#openCases - 1)
    this.#expectsPattern = this.#openCases > 0 && (opensCase || line.includes(';;'))
    return commands
  }

  /** One function may call another that is defined below it. The script itself cannot. */
  isFunction(name: string, line: string): boolean {
    return this.#functions.has(name) && (this.#defined.has(name) || /^\s/.test(line))
  }
}

function functionAt(line: string): string[] {
  const [, first, second] = FUNCTION.exec(line) ?? []
  return [first ?? second ?? []].flat()
}
