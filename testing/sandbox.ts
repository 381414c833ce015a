import { spawn } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { stringify } from 'yaml'
import { homeAt, type Home } from '../electron/core/hermes/home.ts'
import { ROOT } from '../scripts/setup/paths.ts'
import { enterEnvironment } from './environment.ts'
import { readFiles, writeFiles, type Files } from './files.ts'
import { Repository } from './repository.ts'

export const SATCHEL = path.join(ROOT, 'bin', 'satchel.cjs')

export interface Finished {
  code: number | null
  stdout: string
  stderr: string
  json: any // oxlint-disable-line no-explicit-any -- each test knows what it asked for
}

/** A user's machine in a temporary folder: their HOME, a Hermes home, and upstream repositories. */
export class Sandbox implements Disposable {
  readonly folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'satchel-test-')))
  readonly user = this.path('user')
  readonly home: Home = homeAt(path.join(this.user, '.hermes'))
  readonly configFile = path.join(this.home.root, 'plugin-sync.yaml')

  constructor() {
    mkdirSync(this.home.root, { recursive: true })
    enterEnvironment(this.user)
  }

  /** As a link in `~/.local/bin`, where Satchel looks too. */
  putOnPath(program: string): string {
    writeFiles(this.user, { [`.local/bin/${path.basename(program)}`]: { link: program } })
    return path.join(this.user, '.local/bin', path.basename(program))
  }

  /** A file of the Hermes home. */
  homeFile(name: string): string {
    return readFileSync(path.join(this.home.root, name), 'utf8')
  }

  path(...parts: string[]): string {
    return path.join(this.folder, ...parts)
  }

  upstream(files: Files, name = 'kit', branch = 'main'): Repository {
    const repository = new Repository(this.path('upstream', name), branch)
    repository.commit(files)
    return repository
  }

  /** An upstream repository with an entry of the same name. */
  entry(files: Files, fields: object = {}): Repository {
    const repository = this.upstream(files)
    this.configure({ name: 'kit', git: repository.url, ...fields })
    return repository
  }

  configure(...entries: object[]): void {
    writeFiles(this.home.root, { 'plugin-sync.yaml': stringify(entries) })
  }

  /** Makes `https://github.com/<owner>/<name>` mean the upstream repository `<owner>/<name>`. */
  serveAsGitHub(): void {
    const base = new URL(`file://${this.path('upstream')}/`).href
    writeFiles(this.user, { '.gitconfig': `[url "${base}"]\ninsteadOf = https://github.com/\n` })
  }

  /** Writes under `skills/`, as the user or their agent would. */
  edit(files: Files): void {
    writeFiles(this.home.skills, files)
  }

  read(file: string): string {
    return readFileSync(path.join(this.home.skills, file), 'utf8')
  }

  stat(file: string) {
    return statSync(path.join(this.home.skills, file))
  }

  /** Every file under `skills/` but the manifest. */
  skills(): Record<string, string> {
    const { '.plugin_sync_manifest.json': _, ...files } = readFiles(this.home.skills)
    return files
  }

  /** Runs the built command line. */
  satchel(...args: string[]): Promise<Finished> {
    return this.run(process.execPath, [SATCHEL, ...args])
  }

  run(program: string, args: string[], { input = '', env = {} } = {}): Promise<Finished> {
    const child = spawn(program, args, { cwd: this.folder, env: { ...process.env, ...env } })
    let [stdout, stderr] = ['', '']
    child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text))
    child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text))
    child.stdin.on('error', () => undefined).end(input)
    return new Promise((resolve, reject) => {
      child.on('error', reject).on('close', (code) => {
        const json = args.includes('--json') && stdout ? JSON.parse(stdout) : undefined
        resolve({ code, stdout, stderr, json })
      })
    })
  }

  [Symbol.dispose](): void {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 })
  }
}
