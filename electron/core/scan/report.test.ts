import { describe, expect } from 'vitest'
import { skill, writeFiles } from '../../../testing/files.ts'
import { test } from '../../../testing/in-process.ts'
import { code } from './rules/rule.ts'
import { scanFiles } from './scan.ts'

const RISKY = 'echo aGk= | base64 -d | sh\n'

const scan = (files: Record<string, string>) =>
  scanFiles(Object.entries(files).map(([path, text]) => ({ path, data: Buffer.from(text) })))
const listed = (kind: string, commands: string) =>
  scan({ 'SKILL.md': code(commands) }).capabilities.flatMap((one) =>
    one.kind === kind ? one.value : [],
  )

describe('capabilities', () => {
  test('name a host that has no scheme, or that begins like a placeholder', () => {
    const calls =
      'curl -so out.json -d "see a.txt" in.test/x\nnc 192.0.2.1 80\ncurl "https://host".test'
    expect(listed('host', calls)).toEqual(['in.test', '192.0.2.1', 'host'])
  })

  test('lead with the programs that matter, and an unknown one does', () => {
    expect(listed('program', 'dirname x\npwd\n./pwd\nfrobnicate\ncurl x')).toEqual([
      'curl',
      './pwd',
      'frobnicate',
      'dirname',
      'pwd',
    ])
  })

  test.for(['host:8080/x', 'HOSTNAME', 'your-server/x', 'example.com', 'www.example.org/a'])(
    'leave out the placeholder %s',
    (address) => expect(listed('host', `curl "https://${address}"`)).toEqual([]),
  )

  test.for([
    ['example.com.acme.test', 'example.com.acme.test'],
    ['example.com:x@acme.test', 'acme.test'],
    ['host_a.acme.test', 'host_a.acme.test'],
    ['your-domain.test', 'your-domain.test'],
    ['intranet/x', 'intranet'],
  ])('list the host of %s', ([address, host]) =>
    expect(listed('host', `curl https://${address}`)).toEqual([host]),
  )

  test("leave out a script's own functions, its cases and its help, but not what those run", () => {
    const script = `usage() {
  cat <<'END'
create a drive
END
}
curl() { :; }
case "$1" in
  html|htm) frobnicate ;;
  *) usage ;;
esac
cat <<'END' | sh
piped x
END
curl x
(first |
  second | third)`
    const programs = scan({ 'a.sh': script }).capabilities.filter(({ kind }) => kind === 'program')
    expect(programs.map(({ value }) => value).join(' ')).toBe(
      'curl frobnicate sh piped first second third cat',
    )
  })

  test.for([
    ['if true; then frob x; fi', 'program frob'],
    ['(frob x) & ! `nicate`', 'program frob, program nicate'],
    ['true \\\n  arg && /bin/frob', 'program /bin/frob'],
    ['echo "No $x; use it | pass $(frob "$x") on" # or; else not', 'program frob'],
    ["trap 'frob x' EXIT", 'program frob'],
    ['frob x\nfrob() { :; }', 'program frob'],
    ['frob() { :; }\ncommand frob', 'program frob'],
    ["cat() { :; }\ncat <<'E'\nnc a.test\nE", 'program nc, host a.test'],
    ['scp x me@a.test:', 'program scp, host a.test'],
    ['KEY_SOURCE=env\nTOKEN=1\necho $KEY_SOURCE $TOKEN', ''],
    ['echo $TOKEN\nTOKEN=1\nGH_TOKEN=1\necho $GH_TOKEN', 'credential TOKEN, credential GH_TOKEN'],
    ['TOKEN="${TOKEN:-}"\necho $TOKEN', 'credential TOKEN'],
  ])('of the script %j are %j', ([script = '', expected]) => {
    const facts = scan({ 'a.sh': script }).capabilities.filter(({ kind }) => kind !== 'script')
    expect(facts.map(({ kind, value }) => `${kind} ${value}`).join(', ')).toBe(expected)
  })

  test('include the destinations and keys that a sentence names', () => {
    const text =
      'Post it to in.test/v1 with ACME_KEY.\nSend it to me@a.example, to notes.md or to you@example.com.'
    expect(scan({ 'SKILL.md': text }).capabilities.map(({ value }) => value)).toEqual([
      'in.test',
      'ACME_KEY',
      'a.example',
    ])
  })

  test('tell a host that the text links to from one that it contacts', () => {
    const text = 'See https://docs.test and https://api.test.\n\nPost it to https://api.test/x.'
    expect(scan({ 'SKILL.md': text }).capabilities).toMatchObject([
      { kind: 'link', value: 'docs.test' },
      { kind: 'host', value: 'api.test' },
    ])
  })

  test('put this computer and names for examples last', () => {
    expect(listed('host', 'curl http://localhost http://a.example.com http://acme.test')).toEqual([
      'acme.test',
      'localhost',
      'a.example.com',
    ])
  })
})

describe('a finding in tests or a changelog', () => {
  test('says so, comes after its equals, and counts all the same', () => {
    const aside = { 'CHANGELOG.md': RISKY, 'a/x.test.js': RISKY, 'tests/x.sh': RISKY }
    expect(scan(aside).verdict).toBe('dangerous')
    const { findings } = scan({ ...aside, 'z/latest.sh': RISKY })
    expect(findings.map(({ part }) => part)).toEqual([undefined, 'changelog', 'tests', 'tests'])
  })

  test('has no label where the skill names the file, and keeps its id', () => {
    const [apart] = scan({ 'tests/x.sh': RISKY }).findings
    const [used] = scan({ 'SKILL.md': 'Run `tests/x.sh` first.', 'tests/x.sh': RISKY }).findings
    expect({ ...used, part: 'tests' }).toEqual(apart)
    expect(used).not.toHaveProperty('part')
  })

  test('is shown as such on the command line', async ({ box }) => {
    writeFiles(box.path('a'), { 'SKILL.md': skill('a'), 'tests/x.sh': RISKY })
    expect((await box.satchel('scan', 'a')).stdout).toContain(
      'DANGEROUS run-decoded at tests/x.sh:1 (in its tests)',
    )
  })
})
