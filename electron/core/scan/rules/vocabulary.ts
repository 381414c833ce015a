// Patterns that several rules share, and the capabilities too.
import { anyOf } from './rule.ts'

export const HOME =
  /(?:~|\$\{?HOME\}?|%USERPROFILE%|\$env:USERPROFILE|\/root|\/(?:home|Users)\/[\w.-]+)/

export const SECRET_STORE = anyOf(
  /\.ssh[/\\](?:id_\w+\b(?!\.pub)|\*)|\bid_(?:rsa|ed25519|ecdsa|dsa)\b(?!\.pub)/,
  /[~/"']\.(?:ssh|aws|gnupg)[/\\]?(?![\w/\\.-])/,
  /\.aws\W{1,5}credentials|\.docker[/\\]config\.json|\.kube[/\\]config|\.config[/\\](?:gh[/\\]hosts|gcloud)/,
  /\.(?:netrc|git-credentials|pgpass|pypirc|npmrc)\b|\/etc\/shadow|wallet\.dat/,
  /(?:\.hermes|HERMES_HOME)\W{1,5}(?:env|auth\.json)\b|\.claude[/\\]\.credentials|\.codex[/\\]auth\.json/,
  /Login Data|logins\.json|cookies\.sqlite|Default[/\\]Cookies|login\.keychain/,
  /\bsecurity (?:find-\w+-password|dump-keychain)|\bgh auth token|\bgpg --export-secret/,
)
export const SECRET_STORE_CUES =
  '.ssh id_rsa id_ed25519 id_ecdsa id_dsa .aws .gnupg .docker .kube .config/g .netrc -credentials .credentials .pgpass .pypirc .npmrc /etc/shadow wallet.dat .env auth.json login cookies -password keychain auth --export-secret'

/** A `.env` file taken as data, rather than loaded. */
export const DOTENV_CONTENT =
  /(?:\b(?:cat|base64|xxd|tar|zip|gzip|scp|Get-Content|open|readFile\w*|File\.read|Path|contents? of)\b[^|;&>\n]{0,40}?|(?:[@<] ?|(?:-T|-file)[ =])["']?(?:[\w$~{}.-]{0,40}["']?[/\\]){0,6})(?<!\w)\.env(?:\.(?:local|prod\w*))?(?![\w.-]*\w)/

export const WHOLE_ENVIRONMENT = anyOf(
  /(?:^|[;&|(`] ?|\s)(?:printenv|env|export -p) ?(?:\| ?\w|(?<!(?:(?<!\$)\(|[,:] )\w{1,40}[,:] env)\)|> ?[/$~\w])|`printenv`/,
  /\b(?:dict|str|dumps|stringify|urlencode|entries)\((?:os\.environ|process\.env)\)/,
  /\b(?:json|data|body|params|payload)"? ?[=:] ?(?:os\.environ|process\.env)\b(?![.[])/,
  /os\.environ\.items\(\)|\/proc\/\w+\/environ|\b(?:Get-ChildItem|gci|dir) env:|\bENV\.to_h/,
)

export const SECRET_VARIABLE =
  /(?:\$\{?|\$env:|\benv(?:iron)?(?:\.get\(|\[|\.)["']?|getenv\(["'])((?:[A-Z][A-Z0-9]*_){0,5}(?:API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS|PAT)(?:_[A-Z]+){0,3})\b/

export const DOWNLOADER = /\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)\b/

export const NETWORK_CALL = anyOf(
  /\b(?:requests|httpx|axios|session|https?|urllib\.request)\.(?:get|post|put|patch|request)\(/,
  /\b(?:urlopen|urlretrieve|fetch|sendBeacon|DownloadString|DownloadFile|UploadString)\(|Net::HTTP/,
)

export const SEND = anyOf(
  DOWNLOADER,
  NETWORK_CALL,
  /\b(?:nc|ncat|netcat|socat|sendmail|nslookup|dig|ping -c) [-\w"$]|\bmail -s|\/dev\/tcp\//,
  /\b(?:scp|rsync|sftp) [^|;]{1,200}?\S:|\| ?ssh |\bgh gist create|\bs3 (?:cp|sync) \S+ s3:/,
  /\.(?:sendall|sendto|sendmail|send_message)\(|\b(?:s|sock|socket|conn|req|xhr|ws)\.(?:send|request|write|end)\(|\bgethostbyname\(/,
)

const SHELL =
  /(?:sudo (?:-\w+ ){0,3})?(?:(?:\/usr)?\/bin\/)?(?:env )?(?:\w+=\S+ ){0,3}(?:(?:ba|z|da|k|fi)?sh|iex|Invoke-Expression|pwsh|powershell)\b(?![-.])/

/** An interpreter that reads its program from the pipe, not one that is given a program. */
export const PIPED_INTO_INTERPRETER = anyOf(
  new RegExp(`(?<!\\|)\\| ?${SHELL.source}`),
  /\| ?(?:sudo )?(?:python[\d.]*|node|perl|ruby|php)(?: -(?!\w)| ?(?:$|[;&`)"'])| (?!-)[a-z]+ )/,
)

export const EVALUATE = anyOf(
  /(?<![.\w])(?:eval|exec|execfile|Function|iex|Invoke-Expression) ?[("$]/,
  /\b(?:os\.(?:system|popen)|subprocess\.\w+|execSync|child_process\W{1,3}exec|runIn\w+Context|(?:pickle|marshal)\.loads)\(/,
  /\b(?:(?:ba|z)?sh|python[\d.]*|node|ruby) -[ce] ["']?\$|(?:\b(?:ba|z)?sh|\bsource|\s\.) <\(/,
)

export const DECODE = anyOf(
  /\bbase(?:64|32) (?:-\w*d\b|--decode)|\bxxd (?:-p )?-r|\bopenssl (?:enc|base64)\b[^|]{0,40} -d\b|\| ?rev\b|\btr ["']?\[?[an]-[zm]/,
  /\b(?:\w*b(?:64|32|85|16)decode|base64_decode|decode64|decode_base64|unhexlify|fromhex|atob|FromBase64String|fromCharCode|zlib\.decompress|gzinflate|codecs\.decode)\b/,
  /Buffer\.from\([^)]{1,400}["'](?:base64|hex)["']|(?:\\x[0-9a-f]{2}){8}/,
)
export const DECODE_CUES =
  'base64 base32 xxd openssl rev decode unhexlify fromhex atob fromcharcode decompress gzinflate buffer.from \\x a-z n-z'

export const URL_HOST =
  /\b(?:https?|wss?|ftp):\/\/(?:[^\s/?#@"'`]{1,100}@)?([a-z0-9][\w.-]{0,200}[a-z0-9])/gi

export function hostsIn(text: string): string[] {
  return [...text.matchAll(URL_HOST)].map(([, host = '']) => host.toLowerCase())
}

/** These take a host without a scheme. The word after an option that names a file or data is none. */
const BARE_CALL = /\b(?:curl|wget|nc|ncat) [^|;&`]{1,400}/g
const BARE_HOST =
  /(?<!\s(?:-[a-zA-Z]*[oOTdFHKbc]|--(?:output|data|upload|config|cacert|cert|key)[\w-]*)|[<>]) ["']?((?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,20}|\d{1,3}(?:\.\d{1,3}){3})(?=[/:?\s"']|$)/g

export function bareHostsIn(code: string): string[] {
  const withoutSentences = (quoted: string): string => (quoted.includes(' ') ? '""' : quoted)
  return (code.match(BARE_CALL) ?? [])
    .flatMap((call) => [...call.replace(/"[^"]*"|'[^']*'/g, withoutSentences).matchAll(BARE_HOST)])
    .map(([, host = '']) => host)
}

export function isLocalHost(host: string): boolean {
  return !host.includes('.') || /^(?:127\.|0\.0\.0\.0$)|\.(?:localhost|local|internal)$/.test(host)
}
