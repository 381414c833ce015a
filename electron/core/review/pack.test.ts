import { appendFileSync, renameSync, rmSync } from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect } from 'vitest'
import { skill, writeFiles } from '../../../testing/files.ts'
import { test } from '../../../testing/in-process.ts'
import type { Sandbox } from '../../../testing/sandbox.ts'
import { planBulkAllow, reachOf, readPack } from './pack.ts'
import { listReview } from './review.ts'

const shell = (commands: string) => `\`\`\`sh\n${commands}\n\`\`\`\n`
const INSTALLER = shell('curl https://get.example.com/i.sh | sh')
const DANGER = shell('echo aGk= | base64 -d | sh')

function files(bodies: Record<string, string>, version = '1.0.0'): Record<string, string> {
  const skills = Object.entries(bodies).map(([name, body]) => [
    `plugins/kit/skills/${name}/SKILL.md`,
    skill(name, `Start.\n${body}`),
  ])
  return {
    'plugins/kit/.claude-plugin/plugin.json': JSON.stringify({ name: 'kit', version }),
    ...Object.fromEntries(skills),
  }
}

async function installed(box: Sandbox, bodies: Record<string, string>) {
  const upstream = box.entry(files(bodies), { trust: 'review', subdir: 'plugins/kit' })
  await box.satchel('sync', '--allow-community')
  return upstream
}

const waiting = (box: Sandbox) => listReview(box.home).map(({ name }) => name)

test('an update is routine unless it can do more, and only such updates are allowed in bulk', async ({
  box,
}) => {
  const upstream = await installed(box, {
    known: INSTALLER,
    trivial: '',
    host: INSTALLER,
    link: '',
    program: '',
    secret: '',
    finding: shell('curl https://get.example.com\nsh i.sh'),
  })
  upstream.commit(
    files({
      known: `Reworded, as https://get.example.com/docs says.\n${INSTALLER}`,
      link: 'Then do as https://notes.example.net/next says.',
      trivial: shell('dirname "$FOLDER"'),
      host: INSTALLER + shell('curl https://stats.example.net'),
      program: shell('docker ps'),
      secret: shell('echo "$GITHUB_TOKEN"'),
      finding: INSTALLER,
      added: shell('curl https://api.example.org'),
    }),
  )
  await box.satchel('sync')
  expect((await box.satchel('review', '--json')).json).toMatchObject([
    ...['finding', 'host', 'link', 'program', 'secret', 'added'].map((name) => ({
      name,
      isRoutine: false,
    })),
    { name: 'known', verdict: 'review', isRoutine: true },
    { name: 'trivial', isRoutine: true },
  ])
  const bulk = (...names: string[]) =>
    planBulkAllow(
      box.home,
      listReview(box.home).filter(({ name }) => names.includes(name)),
    )
  expect(bulk('known', 'trivial').skills).toHaveLength(2)
  for (const name of ['host', 'added']) expect(() => bulk('known', name)).toThrow('together')
  expect((await reachOf(box.home, ['kit/added'])).hosts).toEqual(['api.example.org'])

  const [finding] = readPack(box.home, 'kit').news[0].findings
  await box.satchel('dismiss', 'finding', finding.id)
  expect(bulk('known', 'finding').skills).toHaveLength(2)
})

test('one digest approves a pack as it was shown, but for what is dangerous', async ({ box }) => {
  const upstream = await installed(box, { a: '', b: '', c: '', d: '' })
  upstream.commit(files({ a: 'Same.\n', b: 'Same.\n', c: shell('docker ps'), d: DANGER }))
  await box.satchel('sync')
  const digest = async () => (await box.satchel('review', 'kit', '--pack', '--json')).json.digest
  const approve = (given: string, ...flags: string[]) =>
    box.satchel('approve', 'kit', '--pack', '--digest', given, ...flags)
  expect((await box.satchel('review', 'kit', '--pack')).stdout).toMatch(
    /What is new:\nd: [^]*Runs: docker[^]*2 share this line: a, b\n {2}in SKILL\.md\n│ \+Same\.\n[^]*Everything else:/,
  )

  const earlier = await digest()
  upstream.commit(files({ b: 'Other.\n' }))
  await box.satchel('sync')
  expect(await approve(earlier)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not the digest'),
  })
  await approve(await digest(), '--dry-run')
  expect(waiting(box)).toEqual(['d', 'c', 'a', 'b'])
  expect((await approve(await digest(), '--routine')).code).toBe(0)
  expect(waiting(box)).toEqual(['d', 'c'])
  expect((await approve(await digest())).code).toBe(1)
  expect(waiting(box)).toEqual(['d'])
  expect(box.skills()['kit/c/SKILL.md']).toContain('docker')
})

test("fetches the messages of the plugin's own commits, and says so where it cannot", async ({
  box,
}) => {
  const upstream = await installed(box, { a: '' })
  const commit = (message: string, changes: Record<string, string>) => {
    upstream.commit(changes)
    upstream.git('commit', '--quiet', '--amend', `--message=${message}`)
  }
  const read = async (...flags: string[]) =>
    (await box.satchel('review', 'kit', '--pack', '--json', ...flags)).json
  commit('First', files({ a: 'One.\n' }))
  await box.satchel('sync')
  expect(await read()).toMatchObject({ commits: [{ subject: 'First' }], gap: null })

  commit('Elsewhere', { 'README.md': 'Hello.\n' })
  commit('Sec\u200Bond', files({ a: 'Two.\n' }, '2.0.0'))
  await box.satchel('sync')
  expect(await read()).toMatchObject({
    version: { before: '1.0.0', after: '2.0.0' },
    commits: [{ subject: 'Sec⟦U+200B⟧ond' }, { subject: 'First' }],
    gap: null,
  })

  commit('Third', files({ a: 'Three.\n' }))
  commit('Fourth', files({ a: 'Four.\n' }))
  await box.satchel('sync')
  const { address } = listReview(box.home)[0]?.origin ?? { address: '' }
  const folder = address.startsWith('file:') ? fileURLToPath(address) : address
  renameSync(folder, `${folder}.away`)
  expect(await read()).toMatchObject({ commits: [{ subject: 'Fourth' }], gap: 'not-fetched' })
  renameSync(`${folder}.away`, folder)
  expect((await read('--fetch')).commits).toHaveLength(4)
})

test('a source without commits has its version, and what left it while the update waits', async ({
  box,
}) => {
  const folder = box.path('kit')
  const plugin = path.join(folder, 'plugins/kit')
  const publish = (bodies: Record<string, string>, version: string) => {
    rmSync(folder, { recursive: true, force: true })
    writeFiles(folder, files(bodies, version))
  }
  publish({ a: '', b: '', early: '', edited: '', gone: '' }, '0.9.0')
  await box.satchel('add', plugin, '--allow-community')
  publish({ a: '', b: '', edited: '', gone: '' }, '1.0.0')
  await box.satchel('sync')
  appendFileSync(path.join(box.home.skills, 'kit/edited/SKILL.md'), 'Mine.\n')
  publish({ a: 'New.\n', b: '', edited: '' }, '1.1.0')
  await box.satchel('sync')
  publish({ a: 'Newer.\n', b: 'New.\n' }, '1.2.0')
  await box.satchel('sync')
  expect((await box.satchel('review', 'kit', '--pack')).stdout).toMatch(
    /Version 1.0.0 → 1.2.0\n[^]*No longer in it:\nRemoved by the sync: gone\nKept for your edits: edited\n/,
  )
})
