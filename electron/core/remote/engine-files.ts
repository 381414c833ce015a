// The files of this very Satchel that another machine needs. They may lie in an asar archive.
import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readdir, readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import path from 'node:path'
import manifest from '../../../package.json' with { type: 'json' }
import type { EngineCopy } from '../../../shared/remote.ts'
import { enter } from './far-side.ts'

export const ENGINE_STARTER = 'dist/node/start.cjs'

const SQLITE = 'node_modules/better-sqlite3'
const PARTS = [
  ['The engine', 'dist/node/'],
  ['The command line, which the hooks run', 'dist/cli/'],
  ['SQLite', `${SQLITE}/`],
] as const
const NOT_NEEDED = new Set(['dist/node/main.js', 'dist/node/core.js'])

export interface EngineFiles {
  /** Differs if any file does. It ends in the platform. */
  readonly name: string
  readonly files: ReadonlyMap<string, Buffer>
}

/** `appRoot` holds `dist/`. Undefined if there is no SQLite for the platform. */
export async function readEngineFiles(
  appRoot: string,
  platform: string,
): Promise<EngineFiles | undefined> {
  const sqlite = path.dirname(
    createRequire(path.join(appRoot, 'package.json')).resolve('better-sqlite3/package.json'),
  )
  const prebuild = `prebuilds/${platform}.node`
  if (!/^(linux|linuxmusl|darwin)-\w+$/.test(platform) || !existsSync(path.join(sqlite, prebuild)))
    return undefined

  const own = [...(await list(appRoot, 'dist/node')), ...(await list(appRoot, 'dist/cli'))]
  const borrowed = [...(await list(sqlite, 'lib')), prebuild, 'package.json', 'LICENSE']
  const files = new Map([
    ...(await readAll(
      appRoot,
      own.filter((file) => !NOT_NEEDED.has(file)),
    )),
    ...(await readAll(sqlite, borrowed, `${SQLITE}/`)),
    ['package.json', Buffer.from('{ "type": "module" }\n')],
  ])
  const digest = createHash('sha256')
  for (const [file, data] of files) digest.update(`${file}\0${data.length}\0`).update(data)
  // Not in the digest: the app's bundle and the command line's spell the same function differently.
  files.set(ENGINE_STARTER, Buffer.from(starter('../..', 'import("./engine.js")')))
  return { name: `${manifest.version}-${digest.digest('hex').slice(0, 16)}-${platform}`, files }
}

/** The text of `satchel.cjs`. Its path outlasts upgrades, so the composer's launcher can name it. */
export function commandStarter({ name }: EngineFiles): string {
  return starter(`engines/${name}`, `require("./engines/${name}/dist/cli/cli.cjs")`)
}

function starter(engine: string, load: string): string {
  return `// Written by Satchel, which replaces it at each upgrade.
const engine = require("node:path").join(__dirname, "${engine}");
(${String(enter)})(engine);
require("node:module").enableCompileCache(engine + "/cache");
${load};
`
}

export function describeCopy({ files }: EngineFiles, folder: string): EngineCopy {
  const bytesIn = (part: string): number =>
    files
      .entries()
      .reduce((sum, [file, data]) => sum + (file.startsWith(part) ? data.length : 0), 0)
  return {
    folder,
    files: files.size,
    bytes: bytesIn(''),
    parts: PARTS.map(([name, part]) => ({ name, bytes: bytesIn(part) })),
  }
}

async function list(root: string, folder: string): Promise<string[]> {
  const files: string[] = []
  for (const entry of await readdir(path.join(root, folder), { withFileTypes: true })) {
    const inner = `${folder}/${entry.name}`
    files.push(...(entry.isDirectory() ? await list(root, inner) : [inner]))
  }
  return files.toSorted()
}

async function readAll(root: string, files: string[], prefix = ''): Promise<[string, Buffer][]> {
  const read: [string, Buffer][] = []
  for (const file of files) read.push([prefix + file, await readFile(path.join(root, file))])
  return read
}
