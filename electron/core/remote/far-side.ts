// These functions travel as their own text, and run in the Node of another machine. So each can use
// nothing from outside itself.

export interface Survey {
  readonly platform: string
  readonly node: { readonly path: string; readonly version: string }
  readonly userFolder: string
  readonly root: string
  readonly hasHome: boolean
  /** The other homes of the same Hermes. */
  readonly profiles: readonly { readonly path: string; readonly profile: string }[]
  /** Satchel's own, which holds `satchel.cjs` and `engines/`. */
  readonly folder: string
  /** The engine that `satchel.cjs` starts, and whether it is there. Null before the first copy. */
  readonly current: string | null
  readonly isIntact: boolean
}

export function survey(wanted: string | null): Survey {
  const fs = process.getBuiltinModule('node:fs')
  const path = process.getBuiltinModule('node:path')
  const userFolder = process.getBuiltinModule('node:os').homedir()
  const read = (file: string): string => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '')

  const hermes = path.join(userFolder, '.hermes')
  const named = wanted || process.env.HERMES_HOME
  const active = named ? '' : read(path.join(hermes, 'active_profile')).trim()
  const profile = path.join(hermes, 'profiles', active)
  const usual = active && fs.existsSync(profile) ? profile : hermes
  const root = path.resolve(named?.replace(/^~(?=$|\/)/, () => userFolder) ?? usual)

  const top = path.basename(path.dirname(root)) === 'profiles' ? path.resolve(root, '../..') : root
  const below = path.join(top, 'profiles')
  const profiles = [
    { path: top, profile: 'default' },
    ...(fs.existsSync(below) ? fs.readdirSync(below) : [])
      .filter((name) => /^[a-z0-9][a-z0-9_-]{0,63}$/.test(name))
      .map((name) => ({ path: path.join(below, name), profile: name })),
  ]

  const data = process.env.XDG_DATA_HOME || path.join(userFolder, '.local', 'share')
  const folder = path.resolve(data, 'satchel')
  const current = /engines\/([\w.+-]+)/.exec(read(path.join(folder, 'satchel.cjs')))?.[1] ?? null
  const isMusl = read('/proc/self/maps').includes('/ld-musl-')
  return {
    platform: `${isMusl ? 'linuxmusl' : process.platform}-${process.arch}`,
    node: { path: process.execPath, version: process.versions.node },
    userFolder,
    root,
    hasHome: fs.statSync(root, { throwIfNoEntry: false })?.isDirectory() ?? false,
    profiles: profiles.filter((one) => one.path !== root),
    folder,
    current,
    isIntact: fs.existsSync(path.join(folder, 'engines', current ?? '', 'package.json')),
  }
}

export interface Delivery {
  readonly folder: string
  readonly name: string
  /** By path, with each byte as one character. */
  readonly files: Readonly<Record<string, string>>
  /** The text of `satchel.cjs`. */
  readonly starter: string
}

/** An engine is there whole, and known to load, or not at all. */
export function install({ folder, name, files, starter }: Delivery): null {
  const fs = process.getBuiltinModule('node:fs')
  const path = process.getBuiltinModule('node:path')
  const engine = path.join(folder, 'engines', name)
  const partial = path.join(folder, 'engines', `${process.pid}.${name}`)
  const write = (file: string, data: string, encoding: BufferEncoding = 'latin1'): void => {
    fs.mkdirSync(path.dirname(path.join(partial, file)), { recursive: true })
    fs.writeFileSync(path.join(partial, file), data, { encoding, flush: true })
  }
  try {
    write(`running/${process.pid}`, '')
    for (const [file, data] of Object.entries(files)) write(file, data)
    write('satchel.cjs', starter, 'utf8')
    const load = process.getBuiltinModule('node:module').createRequire(`${partial}/`)
    new (load('better-sqlite3'))(':memory:').close()

    const isThere = fs.existsSync(path.join(engine, 'package.json'))
    if (!isThere) {
      fs.rmSync(engine, { recursive: true, force: true })
      fs.renameSync(partial, engine)
    }
    fs.renameSync(
      path.join(isThere ? partial : engine, 'satchel.cjs'),
      path.join(folder, 'satchel.cjs'),
    )
    return null
  } finally {
    fs.rmSync(partial, { recursive: true, force: true })
  }
}

export function uninstall(folder: string): null {
  const fs = process.getBuiltinModule('node:fs')
  for (const name of ['satchel.cjs', 'engines'])
    fs.rmSync(`${folder}/${name}`, { recursive: true, force: true })
  if (fs.existsSync(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder)
  return null
}

/** Marks an engine as in use by this process, and removes the others that nothing runs from. */
export function enter(engine: string): void {
  const fs = process.getBuiltinModule('node:fs')
  const path = process.getBuiltinModule('node:path')
  const engines = path.dirname(engine)
  const mark = path.join(engine, 'running', String(process.pid))
  const platform = engine.split('-').slice(-2).join('-')
  const isInUse = (one: string): boolean =>
    fs.existsSync(path.join(one, 'running')) &&
    fs.readdirSync(path.join(one, 'running')).some((pid) => {
      try {
        return process.kill(Number(pid), 0)
      } catch {
        return false
      }
    })
  try {
    fs.writeFileSync(mark, '')
    process.on('exit', () => fs.rmSync(mark, { force: true }))
    const starter = fs.readFileSync(path.join(engines, '../satchel.cjs'), 'utf8')
    // A folder that machines of another kind share holds their engines too.
    for (const name of fs.readdirSync(engines).filter((one) => one.endsWith(platform))) {
      const old = path.join(engines, name)
      if (starter.includes(`engines/${name}`) || isInUse(old)) continue
      fs.rmSync(path.join(old, 'package.json'), { force: true })
      fs.rmSync(old, { recursive: true, force: true })
    }
  } catch {
    // It runs all the same on a full disk, or for a user who may only read it.
  }
}
