import { existsSync, readdirSync, statSync, truncateSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { readFiles, skill, writeFiles } from '../../../testing/files.ts'
import { look } from '../../../testing/remote.ts'
import { SshServer } from '../../../testing/ssh.ts'
import { perform, sync, test } from '../../../testing/test.ts'
import type { Member } from './far-transfers.ts'
import { PARCEL_LIMITS, readParcel, saveFile, saveFolder } from './parcels.ts'
import { download, outbox, sweepTransfers, upload } from './transfers.ts'

const KIT = {
  'skills/tea/SKILL.md': skill('tea'),
  'skills/tea/brew.sh': { executable: '#!/bin/sh\n' },
  'skills/tea/é.bin': Buffer.from([0, 255, 10, 30]),
  'skills/tea/again.md': { link: 'SKILL.md' },
}

test('an upload keeps its place, and stays while an entry or History names it', async ({
  box,
  needs,
}) => {
  needs('sshd')
  await using server = await SshServer.start(box.user)
  const sighting = await look(server.address())
  const kit = writeFiles(box.path('kit'), KIT)
  const there = await upload(sighting, kit)
  expect(readFiles(there)).toEqual(readFiles(kit))
  expect(statSync(path.join(there, 'skills/tea/brew.sh')).mode & 0o100).toBeTruthy()

  writeFiles(kit, { 'skills/tea/brew.sh': null, '.git/config': 'secret' })
  expect(await upload(sighting, kit)).toBe(there)
  expect(Object.keys(readFiles(there))).toHaveLength(3)

  const lone = await upload(sighting, path.join(kit, 'skills/tea/SKILL.md'))
  box.configure({ name: 'kit', path: there })
  sweepTransfers(box.home, () => false)
  expect(readFiles(path.dirname(lone))).toEqual({ 'SKILL.md': skill('tea') })
  sweepTransfers(box.home, () => true)
  expect([there, lone].map(existsSync)).toEqual([true, false])

  await sync(box)
  await perform(box, { type: 'remove', name: 'kit' })
  sweepTransfers(box.home, () => true)
  expect([box.skills(), existsSync(there)]).toEqual([{}, true])
})

test('a download replaces no folder, and leaves nothing there', async ({ box, needs }) => {
  needs('sshd')
  await using server = await SshServer.start(box.user)
  const sighting = await look(server.address())
  const to = writeFiles(box.path('export'), { mine: 'mine' })
  const from = writeFiles(outbox(sighting, 'export'), KIT)
  const expected = readFiles(from)
  expect(await download(sighting, { from, to, kind: 'folder' })).toBe(`${to} 2`)
  expect([readFiles(to), readFiles(`${to} 2`)]).toEqual([{ mine: 'mine' }, expected])

  const file = outbox(sighting, 'backup')
  writeFiles(path.dirname(file), { backup: 'saved' })
  await download(sighting, { from: file, to: path.join(to, 'mine'), kind: 'file' })
  expect(readFiles(to)).toEqual({ mine: 'saved' })
  expect(readdirSync(path.join(box.home.satchel, 'transfers'))).toEqual([])
  await expect(download(sighting, { from: box.home.skills, to, kind: 'folder' })).rejects.toThrow(
    'not meant for download',
  )
})

const file = (name: string): Member => ({ file: name, data: '', isExecutable: false })

test.for<[string, Member[]]>([
  ['a path that climbs', [file('../outside')]],
  ['a whole path', [file('/outside')]],
  ['a repository, whose config would run', [file('.git/config')]],
  ['a link that leads out', [{ file: 'a', link: '../outside' }]],
  [
    'links that lead out together',
    [
      { file: 'a/up', link: '..' },
      { file: 'b', link: 'a/up/..' },
    ],
  ],
  ['a file behind a link', [{ file: 'a', link: '.' }, file('a/b')]],
])('another machine cannot send %s', async ([, members], { box }) => {
  await expect(saveFolder(members, box.path('downloads/export'))).rejects.toThrow(/sent|EEXIST/)
  expect(() => saveFile(members, box.path('downloads/file'))).toThrow('is not one file')
  expect(readFiles(box.folder)).toEqual({})
})

test('what is past the limit is refused before it is read', async ({ box }) => {
  writeFiles(box.folder, { 'kit/large': '' })
  truncateSync(box.path('kit/large'), PARCEL_LIMITS.bytes + 1)
  await expect(readParcel(box.path('kit'), {})).rejects.toThrow('the limit is 100 MB')
})
