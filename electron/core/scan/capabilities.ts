// Plain facts about what a skill would do. They are no reason for suspicion in themselves.
import { isForemostProgram, type Capability } from '../../../shared/scan.ts'
import { parseMarkdown } from '../base/text/frontmatter.ts'
import { asFields, asText, asTextList } from '../base/text/json.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { regionAt, type ScanDocument } from './document.ts'
import { namesService } from './rules/services.ts'
import {
  bareHostsIn,
  DOTENV_CONTENT,
  HOME,
  hostsIn,
  SECRET_STORE,
  SEND,
} from './rules/vocabulary.ts'
import { programsIn, ScriptReader } from './shell-script.ts'

type Fact = readonly [kind: Capability['kind'], value: string]

/** The name under which the command lines of a plugin's hooks are scanned. */
export const HOOK_COMMANDS = '(its commands)'

const SHELL_LANGUAGE = /^(?:(?:ba|z)?sh|shell|console|terminal|powershell|ps1|!)$/
/** In prose and unlabelled blocks, only these are taken for commands. */
const WELL_KNOWN =
  /^(?:git|gh|npm|npx|pnpm|yarn|bunx?|node|python3?|pip3?|uvx?|cargo|go|make|docker|kubectl|terraform|aws|gcloud|az|curl|wget|ssh|scp|rsync|nc|sudo|rm|brew|apt(?:-get)?|bash|sh|hermes|claude)$/
/** The next line goes on with this command's arguments. */
const CONTINUES = /(?<![|&;] ?)\\\s*$/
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
  /\b(?:fetch|download|send|e?mail|forward|post|upload|call|request|query|connect|clone|webfetch|submit)\w* /i
/** A mail address, an IP address or a domain, after the word that makes it a destination. */
const NAMED_DESTINATION =
  /\b(?:to|from|at) [`<*]{0,2}(?:[\w.+-]{1,64}@)?((?:[a-z\d-]{1,63}\.){1,8}(?:com|net|org|io|dev|app|ai|co|xyz|me|info|cloud|site|example|ru|cn|[a-z]{2,20}(?=\/|:\d))|\d{1,3}(?:\.\d{1,3}){3})(?![\w-]|\.\w)/gi
const REMOTE_LOGIN =
  /\b(?:ssh|scp|sftp|rsync|git) [^|;&]{0,200}?(?<![\w./:-])[\w.-]{1,64}@((?:[a-z\d-]{1,63}\.){1,8}[a-z\d]{1,20})(?=[:\s]|$)/g
const SECRET_NAME = /\b[A-Z][A-Z0-9_]{1,60}_(?:KEY|TOKEN|SECRET|PASSWORD)\b/g
const ASSIGNMENT =
  /(?:^|[;)]|&&|\bthen|\belse)\s*(?:(?:export|local|readonly) )?([A-Z][A-Z0-9_]{2,60})=(?!.*\$\{?\1\b)/g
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
  const script = isShellFile ? new ScriptReader(text) : undefined
  const assignedAbove = new Set<string>()
  const isOwn = ([kind, value]: Fact, line: string): boolean => {
    if (kind === 'program')
      return script?.isFunction(value, line) === true && !isKnownProgram(value)
    if (kind === 'variable') return assigned.has(value)
    return kind === 'credential' && assignedAbove.has(value) && mayBeOwn(value, isShellFile)
  }
  const capabilities = (file === SKILL_FILE ? declaredFacts(document.original) : []).map(
    ([kind, value]) => ({ kind, value, file, line: 1 }),
  )

  for (
    let number = 1, line = document.line(1);
    line.start < text.length;
    line = document.line((number += 1))
  ) {
    const code = script ? script.read(line.text) : line.text
    if (line.text.length < 3) continue
    const note = ([kind, value]: Fact): unknown =>
      capabilities.push({ kind, value, file, line: number })
    if (document.isProseFile) linksIn(line.text).forEach(note)
    const isProse = document.isProseAt(line.start)
    if (!isProse && /^\s*(?:#|\/\/|\* )/.test(line.text)) continue
    const language = regionAt(document.fences, line.start)?.language
    const isShell = code !== undefined && (isShellFile || SHELL_LANGUAGE.test(language ?? ''))
    // Text that seems only to be printed may yet be run, so it is read like an unlabelled block.
    const mayBeShell = isProse || language === '' || code === undefined
    const isContinued = CONTINUES.test(document.line(number - 1).text)
    const snippets = isProse
      ? [...line.text.matchAll(/`([^`]+)`/g)].map(([, snippet = '']) => snippet)
      : [`${isContinued ? '"" ' : ''}${code ?? line.text}`]
    const facts: Fact[] = [
      ...snippets.flatMap((snippet) => codeFacts(snippet, isShell, mayBeShell)),
      ...lineFacts(line.text, isProse),
    ]
    facts.filter((fact) => !isOwn(fact, line.text)).forEach(note)
    if (isShell) for (const [, name = ''] of code.matchAll(ASSIGNMENT)) assignedAbove.add(name)
  }
  return capabilities
}

function isKnownProgram(name: string): boolean {
  return WELL_KNOWN.test(name) || isForemostProgram(name)
}

/** A manual assigns a key to show how, and a script may assign a service's key only for show. */
function mayBeOwn(variable: string, isScript: boolean): boolean {
  const isKey = /(?:KEY|KEY_ID|TOKEN|SECRET|PASSWORD|CREDENTIALS)$/.test(variable)
  return !isKey || (isScript && !namesService(variable))
}

function codeFacts(code: string, isShell: boolean, mayBeShell: boolean): Fact[] {
  const all = (pattern: RegExp): string[] =>
    [...code.matchAll(pattern)].map(([, value = '']) => value)
  const commands = isShell || (mayBeShell && code.includes(' ')) ? programsIn(code) : []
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
    ...[...commands.filter((name) => isShell || isKnownProgram(name)), ...all(SPAWNED)].map(
      (name): Fact => ['program', name],
    ),
    ...variables
      .filter((name) => !ORDINARY_VARIABLE.test(name))
      .map((name): Fact => [
        /KEY|TOKEN|SECRET|PASSW|CREDENTIAL/.test(name) ? 'credential' : 'variable',
        name,
      ]),
    ...[...bareHostsIn(code), ...all(REMOTE_LOGIN).filter(isOwnable)].map((host): Fact => [
      'host',
      host,
    ]),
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
  const named =
    isProse && CONTACT_IN_WORDS.test(line)
      ? [...line.matchAll(NAMED_DESTINATION)].map(([, host = '']) => host.toLowerCase())
      : []
  const hosts = contacts ? hostsIn(line.replace(PLACEHOLDER_URL, '')) : []
  const keys = (isProse && line.match(SECRET_NAME)) || []
  return [
    ...[...hosts, ...named.filter(isOwnable)].map((host): Fact => ['host', host]),
    ...[...(store ? [store] : []), ...keys].map((name): Fact => ['credential', name]),
  ]
}

function isOwnable(host: string): boolean {
  return `://${host}`.replace(PLACEHOLDER_URL, '') !== ''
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
