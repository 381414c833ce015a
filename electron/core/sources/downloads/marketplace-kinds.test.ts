import { existsSync } from 'node:fs'
import { expect, vi } from 'vitest'
import { serveSite, tgzOf, within, zipOf, type Site } from '../../../../testing/archives.ts'
import { marketplace, pluginManifest, skill, writeFiles } from '../../../../testing/files.ts'
import { test } from '../../../../testing/in-process.ts'
import { serve } from '../../../../testing/server.ts'
import { sha256 } from '../../base/hash.ts'
import { readState } from '../../store/state.ts'
import { fetchPackage, packageFault } from './npm.ts'

const ALLOW = '--allow-community'
const FILE = 'kit/tea/SKILL.md'
const plugin = (version: string) => ({
  ...pluginManifest({ name: 'kit' }),
  'skills/tea/SKILL.md': skill('tea', `Version ${version}.\n`),
})

/** Each version has scripts that would write `mark`. */
function publish({ url, pages }: Site, versions: readonly string[], mark: string): void {
  const name = '@team/kit'
  const script = `echo ran > "${mark}"`
  const scripts = { prepack: script, prepare: script, postinstall: script }
  const manifests = versions.map((version) => {
    const files = { ...plugin(version), 'package.json': JSON.stringify({ name, version, scripts }) }
    pages[`/${version}.tgz`] = tgzOf(within('package', files))
    return [version, { name, version, scripts, dist: { tarball: `${url}/${version}.tgz` } }]
  })
  const tags = { latest: versions.at(-1) }
  pages[`/${name}`] = JSON.stringify({
    name,
    'dist-tags': tags,
    versions: Object.fromEntries(manifests),
  })
}

test('an npm package follows its range in its own registry, and runs no script', async ({
  box,
}) => {
  await using registry = await serveSite()
  await using usual = await serveSite()
  vi.stubEnv('npm_config_userconfig', `${box.user}/.npmrc`)
  writeFiles(box.user, { '.npmrc': `@team:registry=${usual.url}\n` })
  publish(registry, ['1.0.0', '1.1.0', '2.0.0'], box.path('mark'))
  const source = { source: 'npm', package: '@team/kit', version: '^1', registry: registry.url }
  const { url } = box.upstream(marketplace([{ name: 'kit', source }]))
  expect((await box.satchel('discover', url, '--json')).json.remote).toHaveLength(1)
  expect(registry.requests).toEqual([])

  box.configure({ name: 'kit', git: url, plugin: 'kit' })
  await box.satchel('sync', ALLOW)
  expect(box.read(FILE)).toContain('Version 1.1.0.')
  expect(readState(box.home).entries.get('kit')?.downloads).toMatchObject([{ version: '1.1.0' }])
  expect([existsSync(box.path('mark')), usual.requests]).toEqual([false, []])

  publish(usual, ['3.0.0'], box.path('mark'))
  const { json } = await box.satchel('discover', 'npm:@team/kit', '--json')
  expect(json).toMatchObject({ download: { version: '3.0.0' }, items: [{ name: 'tea' }] })
})

test('npm is stopped when a tarball passes the limit, before its end', async ({ box }) => {
  await using endless = await serve((_, response) => void response.write(Buffer.alloc(200_000)))
  const version = { name: 'kit', version: '1.0.0', dist: { tarball: `${endless.url}/kit.tgz` } }
  await using registry = await serveSite({
    '/kit': JSON.stringify({ 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }),
  })
  vi.stubEnv('npm_config_userconfig', `${box.user}/.npmrc`)
  await expect(fetchPackage({ name: 'kit', registry: registry.url }, {}, 100_000)).rejects.toThrow(
    'kit@latest is larger than the limit',
  )
})

test.for([
  { name: '--registry=x' },
  { name: 'o/r' },
  { name: 'a.tgz' },
  { name: 'a', version: 'b.tgz' },
  { name: 'a', version: '..' },
  { name: 'a', version: 'github:o/r' },
  { name: 'a', version: 'npm:b' },
  { name: 'a', registry: 'http://example.invalid' },
])('npm is not asked for %j', (wanted) => {
  expect(packageFault(wanted)).toMatch(/is not/)
})

test('an archive has to match its SHA-256, and a pinned marketplace holds it', async ({ box }) => {
  const first = zipOf(within('kit-1', plugin('1')))
  await using site = await serveSite({ '/kit.zip': first })
  const listing = (digest?: string) =>
    marketplace([
      { name: 'kit', source: { source: 'archive', url: `${site.url}/kit.zip`, sha256: digest } },
    ])
  const upstream = box.upstream(listing(sha256('other')))
  const add = () => box.satchel('add', upstream.url, '--plugin', 'kit', ALLOW)
  expect((await add()).stderr).toContain(`its SHA-256 is ${sha256(first)}`)
  upstream.commit(listing(sha256(first).toUpperCase()))
  await add()
  expect(box.read(FILE)).toContain('Version 1.')

  const commit = upstream.commit(listing())
  site.pages['/kit.zip'] = zipOf(within('kit-2', plugin('2')))
  await box.satchel('sync', ALLOW)
  site.pages['/kit.zip'] = zipOf(within('kit-3', plugin('3')))
  box.configure({ name: 'kit', git: upstream.url, plugin: 'kit', commit })
  expect((await box.satchel('sync', ALLOW)).code).toBe(0)
  // An entry that the user wrote vouches for the marketplace, not for what that lists elsewhere.
  box.configure({ name: 'kit', git: upstream.url, plugin: 'kit' })
  expect((await box.satchel('sync')).code).toBe(1)
  expect(box.read(FILE)).toContain('Version 2.')
})
