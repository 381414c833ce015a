import { cpSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { ROOT } from '../../scripts/setup/paths.ts'
import { splitCommand } from '../../shared/command-line.ts'
import { skill, writeFiles } from '../../testing/files.ts'
import { SATCHEL, type Sandbox } from '../../testing/sandbox.ts'
import { standardPeer } from '../../testing/standard-peer.ts'
import { test } from '../../testing/in-process.ts'
import { EXAMPLES } from './examples.ts'
import { createProgram } from './program.ts'

const PAGES = [
  'README.md',
  ...readdirSync(path.join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
]
const textOf = (page: string) => readFileSync(path.join(ROOT, page), 'utf8')

function examplesIn(page: string): string[] {
  return [...textOf(page).matchAll(/^```sh\n([^]*?)^```/gm)].flatMap(([, block]) =>
    [...block.matchAll(/^(?:npx )?satchel (.*?)(?: +#.*)?$/gm)].map(([, line]) => line),
  )
}

/** What the examples name: repositories, a profile and a folder. The demo stands in for each marketplace. */
function furnish(box: Sandbox): void {
  box.serveAsGitHub()
  for (const name of ['acme/plugins', 'EveryInc/compound-engineering-plugin']) {
    const repository = box.upstream({}, `${name}.git`)
    cpSync(path.join(ROOT, 'demo/marketplace'), repository.folder, { recursive: true })
    repository.commit()
  }
  box.upstream({ 'skills/tea/SKILL.md': skill('tea') }, 'acme/skills.git')
  writeFiles(box.folder, { 'downloaded-skill/SKILL.md': skill('downloaded-skill') })
  mkdirSync(path.join(box.home.root, 'profiles/work'), { recursive: true })
}

async function expectToWork(box: Sandbox, lines: readonly string[]): Promise<void> {
  for (const line of lines) {
    const { code, stderr } = await box.satchel(...splitCommand(line))
    // In a terminal, it asks instead.
    const waits = code === 1 && stderr.includes('must wait for your approval')
    expect(waits || code === 0, `satchel ${line}\n${stderr}`).toBe(true)
  }
}

test('the examples of --help work', async ({ box }) => {
  furnish(box)
  await expectToWork(box, EXAMPLES)
  expect((await box.satchel('mcp', 'add', '--help')).stdout).toContain(
    'Examples:\n  satchel mcp add memory',
  )
})

test.for(PAGES.filter((page) => examplesIn(page).length > 0))(
  'the examples of %s work',
  async (page, { box }) => {
    furnish(box)
    await using peer = await standardPeer()
    if (page !== 'README.md') await box.satchel('add', 'acme/plugins', '--allow-community')
    await expectToWork(
      box,
      examplesIn(page).map((line) => line.replace('http://127.0.0.1:9900', peer.url)),
    )
  },
)

test('every command that the manual names exists, with its flags, and docs/cli.md names each', () => {
  const program = createProgram()
  const faults = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/`(?:npx )?satchel ([a-z][^`]*)`/g)].flatMap(([whole, line]) => {
      const words = line.split(/\s+/)
      const first = program.commands.find((one) => one.name() === words[0])
      const command =
        first?.commands.length && /^[a-z]/.test(words[1] ?? '')
          ? first.commands.find((one) => one.name() === /^[\w-]+/.exec(words[1])?.[0])
          : first
      const flags = [...program.options, ...(command?.options ?? [])].map(({ long }) => long)
      return command && words.every((word) => !word.startsWith('--') || flags.includes(word))
        ? []
        : [`${page}: ${whole}`]
    }),
  )
  expect(faults).toEqual([])
  const manual = textOf('docs/cli.md')
  expect(
    program.commands
      .map((one) => one.name())
      .filter((name) => name !== 'serve' && !new RegExp(`[\`|]${name}\\b`).test(manual)),
  ).toEqual([])
})

test('every link between pages of the manual leads somewhere', () => {
  const dead = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(
      ([whole, file, anchor]) => {
        const target = textOf(file ? path.join(path.dirname(page), file) : page)
        const anchors = [...target.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
          title
            .toLowerCase()
            .replace(/[^\w -]/g, '')
            .replaceAll(' ', '-'),
        )
        return !anchor || anchors.includes(anchor) ? [] : [`${page}: ${whole}`]
      },
    ),
  )
  expect(dead).toEqual([])
})

test.skipIf(process.platform !== 'linux')(
  'a terminal gets a progress bar and colour, unless NO_COLOR is set',
  async ({ box }) => {
    box.edit({ 'a/SKILL.md': skill('a') })
    const inTerminal = async (env: object) =>
      (
        await box.run('script', ['-qc', '"$NODE" "$CLI" doctor --fix none', '/dev/null'], {
          env: {
            NODE: process.execPath,
            CLI: SATCHEL,
            TERM: 'xterm',
            CI: undefined,
            FORCE_COLOR: undefined,
            NO_COLOR: undefined,
            ...env,
          },
        })
      ).stdout
    expect(await inTerminal({})).toContain('\u001B[31merror:')
    const plain = await inTerminal({ NO_COLOR: '1' })
    expect([plain.includes('[31m'), plain]).toEqual([
      false,
      expect.stringMatching(/\[ {20}\] +0% Examining/),
    ])
  },
)
