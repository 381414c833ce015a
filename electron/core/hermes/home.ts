import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import type { HomeCandidate } from '../../../shared/homes.ts'
import { attempt, ifExists, SatchelError } from '../base/errors.ts'
import { expandTilde, isFolder } from '../base/paths.ts'

/** A Hermes home, and the places in it that Satchel reads or writes. */
export interface Home {
  readonly root: string
  readonly skills: string
  readonly plugins: string
  /** Satchel's own files. Hermes loads nothing from here. */
  readonly satchel: string
}

const SIGNS_OF_A_HOME = new Set(['config.yaml', 'skills', 'satchel', 'SOUL.md', 'sessions'])
/** As scp has it, or an address that lacks a slash. */
const NAMES_A_MACHINE = /^([\w.-]+@[\w.-]+(:|$)|[\w.-]{2,}:)/
const PROFILE_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/

/** Two letters or more, since `C://` is a drive. */
export function schemeOf(home: string): string | undefined {
  return /^\s*([a-z][a-z\d+.-]+):\/\//i.exec(home)?.[1]
}

export function homeAt(folder: string): Home {
  const scheme = schemeOf(folder)
  if (scheme)
    throw new SatchelError(
      'bad-input',
      `An address with ${scheme}:// is not a folder on this computer.`,
      'Give a folder. The window and --hermes-home also take ssh://, docker:// and wsl://.',
    )
  const root = path.resolve(expandTilde(folder))
  return {
    root,
    skills: path.join(root, 'skills'),
    plugins: path.join(root, 'plugins'),
    satchel: path.join(root, 'satchel'),
  }
}

/** A given folder or `HERMES_HOME` is taken literally; otherwise the active profile counts. */
export function resolveHome(folder?: string): Home {
  const named = folder || process.env.HERMES_HOME || activeHomeUnder(defaultRoot())
  const home = homeAt(named)
  if (NAMES_A_MACHINE.test(named) && !isFolder(home.root))
    throw new SatchelError(
      'bad-input',
      'The home that you named looks like one on another machine, but is not an address.',
      'Write it as ssh://user@host/path. For a new folder of that name, start with ./',
    )
  return home
}

/** The homes that exist on this machine: the root one and its profiles, by default Hermes' own. */
export function findHomes(near?: string): HomeCandidate[] {
  // `HERMES_HOME` may be an address.
  const active = attempt(resolveHome)?.root ?? activeHomeUnder(defaultRoot())
  const root = rootOf(near ?? active)
  const profiles = path.join(root, 'profiles')
  const names = ifExists(() => readdirSync(profiles))?.filter((name) => PROFILE_NAME.test(name))
  return [
    { path: root, profile: 'default' },
    ...(names ?? []).map((name) => ({ path: path.join(profiles, name), profile: name })),
  ]
    .filter((home) => existsSync(home.path))
    .map((home) => ({ ...home, active: home.path === active }))
}

/** For a report, which would otherwise find nothing wrong with a mistyped path. */
export function requireExisting({ root }: Home): void {
  if (!isFolder(root))
    throw new SatchelError('not-found', `There is no Hermes home at ${root}.`, 'Check the path.')
}

/** An empty folder may still become one. */
export function looksLikeHome({ root }: Home): boolean {
  const names = readdirSync(root)
  return names.length === 0 || names.some((name) => SIGNS_OF_A_HOME.has(name))
}

/** The home that a profile lies in, or else the home itself. */
export function rootOf(home: string): string {
  return path.basename(path.dirname(home)) === 'profiles' ? path.resolve(home, '../..') : home
}

export function defaultRoot(): string {
  const dotFolder = path.join(homedir(), '.hermes')
  if (process.platform !== 'win32') return dotFolder
  const appData = process.env.LOCALAPPDATA || path.join(homedir(), 'AppData', 'Local')
  const native = path.join(appData, 'hermes')
  return !existsSync(native) && existsSync(dotFolder) ? dotFolder : native
}

function activeHomeUnder(root: string): string {
  const name = ifExists(() => readFileSync(path.join(root, 'active_profile'), 'utf8'))?.trim()
  if (!name || name === 'default' || !PROFILE_NAME.test(name)) return root
  const profile = path.join(root, 'profiles', name)
  return existsSync(profile) ? profile : root
}
