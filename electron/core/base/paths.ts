// Paths inside a source or under `skills/` always use forward slashes, and '' is the root.
import { lstatSync, realpathSync, statSync, type Stats } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { ifExists } from './errors.ts'

export const LICENCE_NAME = /^(?:LICEN[CS]E|COPYING|NOTICE)(?:[.-][\w.-]+)?$/i

export function joinPath(...parts: string[]): string {
  return parts.filter(Boolean).join('/')
}

export function parentOf(relative: string): string {
  return relative.slice(0, Math.max(0, relative.lastIndexOf('/')))
}

export function nameOf(relative: string): string {
  return relative.slice(relative.lastIndexOf('/') + 1)
}

export function stemOf(relative: string): string {
  return nameOf(relative).replace(/\.md$/i, '')
}

/** Whether `relative` is `folder` or lies in it. */
export function isWithin(relative: string, folder: string): boolean {
  return folder === '' || relative === folder || relative.startsWith(`${folder}/`)
}

/** `relative`, as seen from a folder that holds it. */
export function below(relative: string, folder: string): string {
  return folder === '' ? relative : relative.slice(folder.length + 1)
}

/** Every folder above `relative`, nearest first, ending with the root. */
export function ancestorsOf(relative: string): string[] {
  return relative === '' ? [] : [parentOf(relative), ...ancestorsOf(parentOf(relative))]
}

/** Follows `target` from `folder`. Undefined if it is absolute or climbs above the root. */
export function resolveInside(folder: string, target: string): string | undefined {
  const slashed = target.replaceAll('\\', '/')
  if (/^(\/|[a-z]:\/)/i.test(slashed)) return undefined
  const resolved = path.posix.join(folder || '.', slashed).replace(/\/$/, '')
  if (resolved === '..' || resolved.startsWith('../')) return undefined
  return resolved === '.' ? '' : resolved
}

/** The way from a folder to a path, as a link would spell it. */
export function linkFrom(folder: string, target: string): string {
  return path.posix.relative(`/${folder}`, `/${target}`) || '.'
}

/** Whether joining it to a folder is sure to stay in that folder. */
export function isConfined(relative: string): boolean {
  const separator = process.platform === 'win32' ? /[/\\:]/ : '/'
  return relative.split(separator).every((part) => !['', '.', '..'].includes(part))
}

/** Whether Windows can create a file of this name. Every other system can too. */
export function isPortableName(name: string): boolean {
  return !/[<>:"/\\|?*\p{Cc}]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|^$/iu.test(name)
}

/** As `path.join` would give it, without the cost of normalising. */
export function nativePath(root: string, relative: string): string {
  return relative === '' ? root : root + path.sep + relative.replaceAll('/', path.sep)
}

export function toSlashes(native: string): string {
  return native.split(path.sep).join('/')
}

export function expandTilde(native: string): string {
  return native.replace(/^~(?=$|[/\\])/, () => homedir())
}

/** What is at a native path, without following a link there. Cheaper than catching an error. */
export function statsAt(native: string | Buffer): Stats | undefined {
  return ifExists(() => lstatSync(native, { throwIfNoEntry: false }))
}

/** A link to a folder counts as one. */
export function isFolder(native: string): boolean {
  return ifExists(() => statSync(native).isDirectory()) ?? false
}

/** Like `realpath`, for a path whose last parts may not exist yet. */
export function realLocation(native: string): string {
  const parent = path.dirname(native)
  return (
    ifExists(() => realpathSync.native(native)) ??
    (parent === native ? native : path.join(realLocation(parent), path.basename(native)))
  )
}

/** Whether the native path `inner` is `outer` or lies in it. */
export function contains(outer: string, inner: string): boolean {
  const way = path.relative(outer, inner)
  return way !== '..' && !way.startsWith(`..${path.sep}`) && !path.isAbsolute(way)
}
