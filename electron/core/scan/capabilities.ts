// Plain facts about what a skill would do. They are no reason for suspicion in themselves.
import type { Capability } from '../../../shared/scan.ts'
import { parseMarkdown } from '../base/text/frontmatter.ts'
import { asFields, asText, asTextList } from '../base/text/json.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { regionAt, type ScanDocument } from './document.ts'
import {
  bareHostsIn,
  DOTENV_CONTENT,
  HOME,
  hostsIn,
  SECRET_STORE,
  SEND,
} from './rules/vocabulary.ts'
import { commandReader, functionsIn } from './shell-script.ts'

type Fact = readonly [kind: Capability['kind'], value: string]

/** The name under which the command lines of a plugin's hooks are scanned. */
export const HOOK_COMMANDS = '(its commands)'

const SHELL_LANGUAGE = /^(?:(?:ba|z)?sh|shell|console|terminal|powershell|ps1|!)$/
const SHELL_WORDS = new Set(
  'if then else elif fi for while until do done case esac in function return exit local export set unset shift echo printf cd read true false test break continue declare readonly trap source eval wait'.split(
    ' ',
  ),
)
/** In prose and unlabelled blocks, only these are taken for commands. */
const WELL_KNOWN =
  /^(?:git|gh|npm|npx|pnpm|yarn|bunx?|node|python3?|pip3?|uvx?|cargo|go|make|docker|kubectl|terraform|aws|gcloud|az|curl|wget|ssh|scp|rsync|nc|sudo|rm|brew|apt(?:-get)?|bash|sh|hermes|claude)$/
const COMMAND_START =
  /(?:^|&&|\|\|?|;|\$\()\s*(?:\$ )?(?:[A-Z_]+=\S* )*(sudo )?((?:\.\/)?[a-z][\w.+/-]{0,40})(?=\s|$|\))(?!\s*[=:(])/g
const SPAWNED =
  /\b(?:subprocess\.\w+|os\.system|spawn(?:Sync)?|exec(?:File)?Sync|execFile)\(\s*\[?\s*f?["'`]([\w./-]+)/g
const VARIABLE =
  /(?:\benv(?:iron)?(?:\.get\(|\[|\.)["']?|getenv\(["']|\$env:)([A-Z][A-Z0-9_]{2,60})\b/g
const SHELL_VARIABLE = /\$\{?([A-Z][A-Z0-9_]{2,60})\b/g
const ORDINARY_VARIABLE =
  /^(?:HOME|PATH|PWD|USER|SHELL|RANDOM|IFS|OSTYPE|TMPDIR|BASH_\w+|ARGUMENTS|HERMES_SKILL_DIR|HERMES_SESSION_ID)$/
const INSTALL =
  /\b(?:(?:pip3?|pipx|uv (?:pip|tool)|npm|pnpm|yarn|bun|brew|apt(?:-get)?|cargo|gem|go|conda|dnf|winget|uv) (?:install|add|i)|npx|uvx|bunx)((?: +[\w@"'[\]=<>./:^~-]+){1,12})/g
const WRITTEN = new RegExp(
  String.raw`(?:(?<![-=<\w])>>? ?|\b(?:tee(?: -a)?|mkdir(?: -p)?|touch|(?:cp|mv|ln)(?: -\w+)* \S+) )["']?((?:${HOME.source}|/(?:etc|usr|opt|var|Library))/[\w./-]{1,100})`,
  'g',
)
const CONTACT_IN_WORDS =
  /\b(?:fetch|download|send|post|upload|call|request|query|connect|clone|webfetch|submit)\w* /i
const NAMESPACE = /xmlns|schemas?\.|w3\.org|purl\.org|\$schema|licen[sc]e/i
/** Only names that nobody can own, and only whole: `your-domain.com` is somebody's. */
const PLACEHOLDER_URL =
  /:\/\/(?:(?:www\.)?example\.(?:com|org|net)|(?:(?:your|my|some|the)[_-]?)?(?:host(?:name)?|server|domain|url|site|address|ip|endpoint)|your[\w-]{0,30})(?::\w{1,10})?(?=\.?(?:[\s/?#]|["'`)>\]},;]["'`)>\]},;.:]{0,8}(?!\S)|$))/gi

export function capabilitiesOf(document: ScanDocument): Capability[] {
  const { path: file, text } = document
  const isShellFile =
    file === HOOK_COMMANDS || /\.(?:ba|z)?sh$|\.ps1$/.test(file) || /^#!.{0,30}sh\b/.test(text)
  const assigned = new Set(
    [...text.matchAll(/\b([A-Z][A-Z0-9_]{2,60})=(?!"?\$\{?\1)/g)].map(([, name]) => name),
  )
  const functions = isShellFile ? functionsIn(text) : undefined
  const commandsIn = isShellFile ? commandReader() : undefined
  const isOwn = ([kind, value]: Fact): boolean =>
    kind === 'program'
      ? functions?.has(value) === true && !WELL_KNOWN.test(value)
      : kind === 'variable' && assigned.has(value)
  const capabilities = (file === SKILL_FILE ? declaredFacts(document.original) : []).map(
    ([kind, value]) => ({ kind, value, file, line: 1 }),
  )

  for (
    let number = 1, line = document.line(1);
    line.start < text.length;
    line = document.line((number += 1))
  ) {
    const code = commandsIn?.(line.text) ?? line.text
    if (line.text.length < 3) continue
    const note = ([kind, value]: Fact): unknown =>
      capabilities.push({ kind, value, file, line: number })
    if (document.isProseFile) linksIn(line.text).forEach(note)
    const isProse = document.isProseAt(line.start)
    if (!isProse && /^\s*(?:#|\/\/|\* )/.test(line.text)) continue
    const language = regionAt(document.fences, line.start)?.language
    const isShell =
      (isShellFile || SHELL_LANGUAGE.test(language ?? '')) &&
      !/\\\s*$/.test(document.line(number - 1).text)
    const snippets = isProse
      ? [...line.text.matchAll(/`([^`]+)`/g)].map(([, snippet = '']) => snippet)
      : [code]
    const facts: Fact[] = [
      ...snippets.flatMap((snippet) => codeFacts(snippet, isShell, isProse || language === '')),
      ...lineFacts(line.text, isProse),
    ]
    facts.filter((fact) => !isOwn(fact)).forEach(note)
  }
  return capabilities
}

function codeFacts(code: string, isShell: boolean, mayBeShell: boolean): Fact[] {
  const all = (pattern: RegExp): string[] =>
    [...code.matchAll(pattern)].map(([, value = '']) => value)
  const commands =
    isShell || (mayBeShell && code.includes(' '))
      ? [...code.replace(/'[^']*'|"[^"$]*"/g, '').matchAll(COMMAND_START)].flatMap(
          ([, sudo, name = '']) => (sudo ? ['sudo', name] : [name]),
        )
      : []
  const variables = [
    ...all(VARIABLE),
    ...(isShell || mayBeShell || code.startsWith('  -') ? all(SHELL_VARIABLE) : []),
  ]
  const packages = all(INSTALL).flatMap((words) =>
    words
      .trim()
      .split(/ +/)
      .filter((word) => /^["']?[@a-z]/i.test(word))
      .slice(0, /\b(?:npx|uvx|bunx) /.test(code) ? 1 : 12),
  )
  return [
    ...[
      ...commands.filter((name) => (isShell ? !SHELL_WORDS.has(name) : WELL_KNOWN.test(name))),
      ...all(SPAWNED),
    ].map((name): Fact => ['program', name]),
    ...variables
      .filter((name) => !ORDINARY_VARIABLE.test(name))
      .map((name): Fact => [
        /KEY|TOKEN|SECRET|PASSW|CREDENTIAL/.test(name) ? 'credential' : 'variable',
        name,
      ]),
    ...bareHostsIn(code).map((host): Fact => ['host', host]),
    ...packages.map((name): Fact => ['package', name.replace(/["']/g, '')]),
    ...all(WRITTEN).map((place): Fact => ['write', place]),
  ]
}

function linksIn(line: string): Fact[] {
  if (!line.includes('://')) return []
  return hostsIn(line.replace(PLACEHOLDER_URL, '')).map((host) => ['link', host])
}

function lineFacts(line: string, isProse: boolean): Fact[] {
  // A link in prose is for reading, unless the sentence says to contact it.
  const contacts =
    line.includes('://') &&
    (isProse
      ? SEND.test(line) || CONTACT_IN_WORDS.test(line)
      : !NAMESPACE.test(line) || SEND.test(line))
  const store =
    SECRET_STORE.exec(line)?.[0].replace(/^[~/"']/, '') ??
    (DOTENV_CONTENT.test(line) ? '.env' : undefined)
  return [
    ...(contacts ? hostsIn(line.replace(PLACEHOLDER_URL, '')) : []).map((host): Fact => [
      'host',
      host,
    ]),
    ...(store ? [['credential', store] as const] : []),
  ]
}

/** What the frontmatter asks for. Hermes passes the variables and files into its sandboxes. */
function declaredFacts(text: string): Fact[] {
  let fields
  try {
    ;({ fields } = parseMarkdown(text))
  } catch {
    return []
  }
  const names = (value: unknown, key: string): string[] =>
    [value].flat().flatMap((one) => asText(one) ?? asText(asFields(one)[key]) ?? [])
  const hermes = asFields(asFields(fields.metadata).hermes)
  const toolsets = hermes.source_kind === 'agent' ? asTextList(hermes.toolsets) : undefined
  const tools = asTextList(fields['allowed-tools']).flatMap(
    (list) => list.match(/[\w-]+(?:\([^()]*\))?/g) ?? [],
  )
  return [
    ...names(fields.required_environment_variables, 'name').map((name): Fact => [
      'credential',
      name,
    ]),
    ...names(fields.required_credential_files, 'path').map((name): Fact => ['credential', name]),
    ...tools.map((tool): Fact => ['tool', tool]),
    ...(toolsets?.length === 0
      ? ['no tools']
      : (toolsets ?? (text.includes('delegate_task') ? ["the parent's tools"] : []))
    ).map((name): Fact => ['delegation', name]),
  ]
}
