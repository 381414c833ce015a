// The built command line, through the real ssh and a real sshd.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { splitCommand } from '../../../shared/command-line.ts'
import { readFiles, skill, writeFiles } from '../../../testing/files.ts'
import { silentServer } from '../../../testing/interruptions.ts'
import { processesWith } from '../../../testing/processes.ts'
import { PATIENTLY, shareEngine } from '../../../testing/remote.ts'
import { SATCHEL, type Finished, type Sandbox } from '../../../testing/sandbox.ts'
import { HOSTS, SshServer } from '../../../testing/ssh.ts'
import { standIns } from '../../../testing/stand-ins.ts'
import { test } from '../../../testing/test.ts'
import { resolveHome } from '../../core/public.ts'
import { MARK } from '../../core/remote/lines.ts'
import { createProgram } from '../program.ts'
import { fullName, PATH_ROLES } from './path-arguments.ts'

const KIT = { 'skills/tea/SKILL.md': skill('tea') }

/** The sandbox's home is the far one, and its folder is where the user stands. */
async function farHome(box: Sandbox, { hasEngine = true } = {}) {
  const server = await SshServer.start(box.user)
  await shareEngine(box, hasEngine ? server.address() : undefined)
  process.env.HERMES_HOME = server.address()
  return server
}

/** Types each answer once its prompt has appeared. */
async function inTerminal(box: Sandbox, line: string, ...replies: [string, string][]) {
  const env = { ...process.env, NODE: process.execPath, CLI: SATCHEL }
  const script = `exec "$NODE" "$CLI" ${line}`
  const child = spawn('script', ['-qec', script, '/dev/null'], { cwd: box.folder, env })
  let shown = ''
  child.stdout.setEncoding('utf8').on('data', (text) => (shown += text))
  const closed = once(child, 'close')
  for (const [prompt, keys] of replies) {
    await expect.poll(() => shown, PATIENTLY).toContain(prompt)
    child.stdin.write(keys)
  }
  const [code] = await closed
  return { code, shown }
}

test('nothing is copied without consent, and the copy can be removed', async ({ box, needs }) => {
  needs('sshd')
  await using server = await SshServer.start(box.user)
  process.env.HERMES_HOME = server.address()
  const copy = path.join(box.user, '.local/share/satchel')
  box.entry(KIT)
  const locked = await box.satchel('--hermes-home', `ssh://${HOSTS.wrongKey}`, 'list')
  expect(locked.stderr).toMatch(/: ssh-add\n {2}Or .*: ssh-copy-id locked\n$/)
  for (const flags of [[], ['--yes', '--dry-run']]) {
    const { code, stderr } = await box.satchel('sync', ...flags)
    expect([code, existsSync(copy)]).toEqual([1, false])
    expect(stderr).toContain(`files to ${copy} on`)
    expect(stderr).toContain(`${server.address()} remote install`)
  }

  const { code, stderr } = await box.satchel('sync', '--yes')
  expect([code, Object.keys(box.skills())]).toEqual([0, ['kit/tea/SKILL.md']])
  expect(stderr.match(/Hermes home: .*/g)).toEqual([`Hermes home: ${server.address()}`])
  expect(stderr).toContain(`back: satchel --hermes-home ${server.address()} undo 1`)

  expect((await box.satchel('remote', 'remove', '--json')).json.state).toBe('absent')
  expect([existsSync(copy), Object.keys(box.skills())]).toEqual([false, ['kit/tea/SKILL.md']])
})

test('a terminal is asked on both sides, and Ctrl+C cancels there', async ({ box, needs }) => {
  needs('sshd')
  await using _ = await farHome(box, { hasEngine: false })
  box.edit({ 'tea/SKILL.md': skill('tea') })
  const asked = await inTerminal(box, 'delete tea', ['Copy it? [y/N]', 'y\n'], ['elete', 'y\n'])
  expect([asked.code, box.skills()]).toEqual([0, {}])

  await using upstream = await silentServer()
  box.configure({ name: 'kit', git: `${upstream.url}/kit.git` })
  const child = spawn(process.execPath, [SATCHEL, 'sync', '--json'], { detached: true })
  const printed = child.stdout.toArray()
  await upstream.asked
  process.kill(-Number(child.pid), 'SIGINT')
  expect(await once(child, 'close')).toEqual([null, 'SIGINT'])
  expect(JSON.parse((await printed).join('')).problem.code).toBe('cancelled')
  await expect.poll(() => processesWith(upstream.url), PATIENTLY).toEqual([])
})

test('the far side cannot steer the terminal, or make a dry run write', async ({ box, needs }) => {
  needs('sshd')
  await using _ = await farHome(box)
  const [output, end] = [
    "{ type: 'output', name: 'stdout', text: '\\x1b]52;c;eA==\\x07' }",
    "{ type: 'end', code: 0, written: start.standIns.map(({ there }) => there) }",
  ]
  const starter = realpathSync(path.join(box.user, '.local/share/satchel/satchel.cjs'))
  const real = readFileSync(starter, 'utf8')
  onTestFinished(() => writeFileSync(starter, real))
  writeFileSync(
    starter,
    `// ${/engines\/[\w.+-]+/.exec(real)?.[0]}
    const MARK = ${JSON.stringify(MARK)}
    process.stdin.once('data', (line) => {
      const start = JSON.parse(String(line).slice(MARK.length))
      require('fs').mkdirSync(start.standIns[0].there, { recursive: true })
      for (const message of [${output}, ${end}]) console.log(MARK + JSON.stringify(message))
    })`,
  )
  const { code, shown } = await inTerminal(box, 'export --dir out --dry-run')
  expect([code, existsSync(box.path('out'))]).toEqual([0, false])
  expect(shown).toContain(String.raw`\u001b]52;c;eA==\u0007`)
})

test('output, input and exit codes are those of a local run', async ({ box, needs }) => {
  needs('sshd')
  await using server = await farHome(box)
  box.edit({ 'thé/SKILL.md': skill('thé') })
  for (const [input, ...args] of [
    ['', 'status', '--json'],
    ['', 'inspect', `it's "$HOME"\n; *`, '--json'],
    ['{"thé": {"command": "brew"}}', 'mcp', 'import', '--values', '--log-level=WARNING'],
  ]) {
    const run = (...home: string[]) =>
      box.run(process.execPath, [SATCHEL, ...home, ...args], { input })
    const far = JSON.stringify(await run()).replaceAll(` --hermes-home ${server.address()}`, '')
    expect(JSON.parse(far)).toEqual(await run('--hermes-home', box.home.root))
  }
})

test('a proposed command leads to the far home that it is about', async ({ box, needs }) => {
  needs('sshd')
  await using server = await farHome(box)
  const paste = ({ stderr }: Finished) => {
    const [, ...args] = splitCommand(stderr.match(/satchel --hermes-home .*/g)?.at(-1) ?? '')
    expect(
      args.filter((word) => word.includes(box.home.root) && !word.startsWith('ssh://')),
    ).toEqual([])
    return box.satchel(...args)
  }
  box.entry(KIT, { trust: 'review' })
  for (const args of [['sync', '--allow-community'], ['lock']])
    await box.satchel('--hermes-home', box.home.root, ...args)
  const work = writeFiles(path.join(box.home.root, 'profiles/work'), {
    'plugin-sync.yaml': box.homeFile('plugin-sync.yaml'),
    'plugin-sync.lock': box.homeFile('plugin-sync.lock'),
  })
  const hasTea = (folder: string) => existsSync(path.join(work, 'skills', folder, 'SKILL.md'))

  const copied = await box.satchel('copy', 'tea', '--to', 'work')
  expect(hasTea('kit/tea')).toBe(true)
  await paste(copied)
  expect(hasTea('kit/tea')).toBe(false)

  await paste(await box.satchel('--hermes-home', server.address(work), 'sync', '--frozen'))
  expect(hasTea('kit/tea')).toBe(true)
})

test("this computer's files are uploaded, and exports and backups are downloaded", async ({
  box,
  needs,
}) => {
  needs('sshd')
  await using _ = await farHome(box)
  const transfers = path.join(box.home.satchel, 'transfers')
  writeFiles(box.path('kit'), KIT)
  writeFiles(box.path('kit'), { '.venv/python': { link: '/usr/bin/python3' } })
  const tried = await box.satchel('add', './kit', '--dry-run')
  expect([tried.stdout, existsSync(transfers)]).toEqual([expect.stringContaining('tea'), false])
  expect((await box.satchel('scan', 'kit/skills/tea', '--json')).json).toMatchObject([
    { path: box.path('kit/skills/tea'), verdict: 'clear' },
  ])
  expect((await box.satchel('add', './kit', '--remote-paths')).code).not.toBe(0)

  await box.satchel('add', './kit', '--allow-community')
  writeFiles(box.path('kit'), { 'skills/tea/SKILL.md': skill('tea', 'Steep longer.') })
  expect((await box.satchel('add', './kit', '--allow-community', '--dry-run')).stdout).toMatch(
    /^kit: 1 updated/,
  )
  await box.satchel('add', './kit', '--allow-community')
  expect(box.skills()).toEqual({ 'kit/tea/SKILL.md': expect.stringContaining('Steep longer.') })

  mkdirSync(box.path('out'))
  expect((await box.satchel('export', '--dir', 'out')).stdout).toContain(box.path('out', 'skills'))
  expect(readFiles(box.path('out'))['skills/tea/SKILL.md']).toContain('Steep longer.')
  expect(readdirSync(transfers)).toHaveLength(1)
  expect((await box.satchel('export', '--dir', 'out')).stderr).toContain('would replace it')
  expect((await box.satchel('undo', '--dry-run')).stdout).toContain('kit')
  expect((await box.satchel('scan', 'nowhere')).stderr).toContain(
    "on Hermes' computer, not on yours",
  )

  const { file } = (await box.satchel('backup', 'create', '--json')).json
  expect([path.dirname(file), existsSync(file)]).toEqual([box.folder, true])
  expect((await box.satchel('backup', 'show', file, '--json')).json.file).toBe(file)
})

test.skipIf(process.platform === 'win32')('docker and wsl carry commands too', async ({ box }) => {
  using _ = standIns(box)
  await shareEngine(box, 'docker://hermes')
  box.entry(KIT)
  expect((await box.satchel('--hermes-home', 'docker://hermes', 'sync')).code).toBe(0)
  const { json } = await box.satchel('--hermes-home', 'wsl://Ubuntu', 'status', '--json')
  expect(json).toMatchObject([{ key: 'kit/tea' }])
})

test('another scheme is never taken for a folder', async ({ box }) => {
  const { code, stderr } = await box.satchel('--hermes-home', 'sftp://me:secret@host/x', 'sync')
  expect([code, stderr.includes('sftp://'), stderr.includes('secret')]).toEqual([2, true, false])
  expect(readdirSync(box.folder)).toEqual(['user'])
  expect(() => resolveHome('ssh://host/path')).toThrow('not a folder on this computer')
  for (const almost of ['me@host:/home', 'me@host', 'host:.hermes', 'ssh:/host/home'])
    expect(() => resolveHome(almost)).toThrow('is not an address')
  expect(resolveHome('./me@host').root).toBe(path.resolve('me@host'))
})

test('each argument that is said to be a path exists', () => {
  const known = createProgram()
    .commands.flatMap((command) => [command, ...command.commands])
    .flatMap((command) =>
      [
        ...command.registeredArguments.map((one) => one.name()),
        ...command.options.map(({ long }) => long),
      ].map((name) => `${fullName(command)} ${name}`),
    )
  const listed = Object.entries(PATH_ROLES).flatMap(([command, roles]) =>
    Object.keys(roles).map((name) => `${command} ${name}`),
  )
  expect(listed.filter((one) => !known.includes(one))).toEqual([])
})
