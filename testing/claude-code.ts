import path from 'node:path'
import { marketplace, pluginManifest, skill, writeFiles, type Files } from './files.ts'
import type { Sandbox } from './sandbox.ts'

/** A marketplace `pantry` whose plugins have one skill each, installed as Claude Code does it. */
export function claudeCode(box: Sandbox, names: readonly string[], manifest: object = {}) {
  const root = path.join(box.user, '.claude', 'plugins')
  const folderOf = (name: string): string => path.join(root, 'cache', 'pantry', name, '1.0.0')
  const filesOf = (name: string, folder: string): Files => ({
    ...pluginManifest({ name, version: '1.0.0', ...manifest }, folder),
    [`${folder}/skills/${name}/SKILL.md`]: skill(name),
  })
  const list = marketplace(names.map((name) => ({ name, source: `./plugins/${name}` })))
  const { url } = box.upstream(
    Object.assign({}, list, ...names.map((name) => filesOf(name, `plugins/${name}`))),
    'pantry',
  )
  for (const name of names) writeFiles(folderOf(name), filesOf(name, '.'))
  const installs = names.map((name) => [
    `${name}@pantry`,
    [{ scope: 'user', installPath: folderOf(name), version: '1.0.0' }],
  ])
  const installLocation = writeFiles(path.join(root, 'marketplaces', 'pantry'), list)
  writeFiles(root, {
    'installed_plugins.json': JSON.stringify({ version: 2, plugins: Object.fromEntries(installs) }),
    'known_marketplaces.json': JSON.stringify({
      pantry: { source: { source: 'git', url }, installLocation },
    }),
  })
  return { url, folderOf }
}
