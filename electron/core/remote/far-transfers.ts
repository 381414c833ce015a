// Like those of far-side.ts, these functions run on another machine, with nothing from outside.

/** `file` is empty if the parcel is that one file. `data` is in base64. */
export type Member =
  | { readonly file: string; readonly data: string; readonly isExecutable: boolean }
  | { readonly file: string; readonly link: string }

/** `folder` is replaced by one that holds the parcel under `name`. */
export function receive(parcel: { folder: string; name: string; members: Member[] }): null {
  const fs = process.getBuiltinModule('node:fs')
  const path = process.getBuiltinModule('node:path')
  const { folder, name, members } = parcel
  const [partial, old] = [`${folder}.new-${process.pid}`, `${folder}.old-${process.pid}`]
  const placeOf = ({ file }: Member): string => path.join(partial, name, file)
  try {
    for (const member of members) fs.mkdirSync(path.dirname(placeOf(member)), { recursive: true })
    // Root must not lock the home's owner out of Satchel's folder.
    const { uid, gid } = fs.statSync(path.join(folder, '../../..'))
    if (process.getuid?.() === 0)
      for (const above of ['..', '../..']) fs.chownSync(path.join(folder, above), uid, gid)
    for (const member of members) {
      if ('link' in member) fs.symlinkSync(member.link, placeOf(member))
      else {
        const mode = member.isExecutable ? 0o777 : 0o666
        fs.writeFileSync(placeOf(member), member.data, { encoding: 'base64', mode, flag: 'wx' })
      }
    }
    if (fs.existsSync(folder)) fs.renameSync(folder, old)
    fs.renameSync(partial, folder)
    return null
  } finally {
    for (const rest of [partial, old]) fs.rmSync(rest, { recursive: true, force: true })
  }
}

/** Deletes the folder that `from` lies in, once that is read. Null if it is past the limits. */
export function handOver(wanted: { from: string; bytes: number; files: number }): Member[] | null {
  const fs = process.getBuiltinModule('node:fs')
  const path = process.getBuiltinModule('node:path')
  const members: Member[] = []
  let bytes = 0
  const add = (file: string): boolean => {
    const native = path.join(wanted.from, file)
    const stats = fs.lstatSync(native)
    if (stats.isDirectory())
      return fs.readdirSync(native).every((name) => add(path.join(file, name)))
    bytes += stats.size
    if (bytes > wanted.bytes || members.length === wanted.files) return false
    members.push(
      stats.isSymbolicLink()
        ? { file, link: fs.readlinkSync(native) }
        : { file, data: fs.readFileSync(native, 'base64'), isExecutable: (stats.mode & 0o100) > 0 },
    )
    return true
  }
  const isWithinLimits = add('')
  fs.rmSync(path.dirname(wanted.from), { recursive: true, force: true })
  return isWithinLimits ? members : null
}
