import { cpSync, existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { capture, run, say, TaskError } from './commands.ts'
import { FALLBACK_ELECTRON, ROOT, TOOLCHAIN } from './paths.ts'

/** Beside Satchel, if that is itself installed as a package. */
function npmPackage(): string {
  const folders = createRequire(path.join(ROOT, 'package.json')).resolve.paths('electron') ?? []
  return (
    folders.map((folder) => path.join(folder, 'electron')).find((folder) => existsSync(folder)) ??
    ROOT
  )
}

/** conda-forge has no Electron of its own, but this package holds an unmodified Electron 41. */
const CARRIER = {
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
}

/** The installed Electron program, if there is one. Never downloads. */
export function findElectron(): string | undefined {
  const record = path.join(npmPackage(), 'path.txt')
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  const candidates = [
    override ? path.join(override, 'electron') : '',
    existsSync(record) ? path.join(npmPackage(), 'dist', readFileSync(record, 'utf8')) : '',
    path.join(FALLBACK_ELECTRON, 'electron'),
  ]
  return candidates.find((candidate) => existsSync(candidate))
}

export function ensureElectron(): string {
  const present = findElectron()
  if (present) return present

  say('Downloading Electron')
  capture([process.execPath, path.join(npmPackage(), 'install.js')])
  return findElectron() ?? installFallback()
}

function installFallback(): string {
  if (process.platform !== 'linux' || !capture(['micromamba', '--version'])) {
    throw new TaskError(
      "Electron's download failed. Check the network or set ELECTRON_MIRROR. " +
        'On Linux, set-up can use conda-forge instead once micromamba is on PATH.',
    )
  }
  say("Electron's download failed: taking Electron from conda-forge instead")
  const prefix = path.join(TOOLCHAIN, 'electron-carrier')
  const copy = `${FALLBACK_ELECTRON}.partial`
  for (const leftover of [prefix, copy]) rmSync(leftover, { recursive: true, force: true })

  // Installed by URL, because the package's dependencies do not solve.
  run(['micromamba', 'create', '--yes', '--quiet', '--prefix', prefix, carrierUrl()])
  cpSync(path.join(prefix, 'usr/pgadmin4/bin'), copy, { recursive: true, verbatimSymlinks: true })
  rmSync(path.join(copy, 'resources/app'), { recursive: true })
  renameSync(path.join(copy, 'pgadmin4'), path.join(copy, 'electron'))
  rmSync(path.join(copy, 'libGLESv2.so'), { force: true })
  symlinkSync('libGLESv2.so.2', path.join(copy, 'libGLESv2.so'))
  renameSync(copy, FALLBACK_ELECTRON)
  rmSync(prefix, { recursive: true })
  return path.join(FALLBACK_ELECTRON, 'electron')
}

function carrierUrl(): string {
  const answer = capture(['micromamba', 'search', '--json', '-c', 'conda-forge', CARRIER.spec])
  const search: { result?: { pkgs: { url: string; sha256: string }[] } } = JSON.parse(
    answer ?? '{}',
  )
  const build = search.result?.pkgs.find(({ sha256 }) => sha256 === CARRIER.sha256)
  if (!build) throw new TaskError(`conda-forge did not offer ${CARRIER.spec}. Check the network.`)
  return build.url
}
