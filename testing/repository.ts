import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, rmSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { writeFiles, type Files } from './files.ts'

const SETTINGS = [
  'user.name=Test',
  'user.email=test@example.com',
  'commit.gpgsign=false',
  'core.autocrlf=false',
]

/** A real git repository that plays upstream. */
export class Repository {
  readonly folder: string
  readonly url: string

  constructor(folder: string, branch = 'main') {
    this.folder = folder
    this.url = pathToFileURL(folder).href
    mkdirSync(folder, { recursive: true })
    this.git('init', '--quiet', `--initial-branch=${branch}`)
  }

  git(...args: string[]): string {
    const settings = SETTINGS.flatMap((setting) => ['-c', setting])
    return execFileSync('git', [...settings, ...args], {
      cwd: this.folder,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim()
  }

  /** Returns the id of the new commit. */
  commit(files: Files = {}): string {
    writeFiles(this.folder, files)
    this.git('add', '--all', '--force')
    this.git('commit', '--quiet', '--allow-empty', '--message=Change')
    return this.git('rev-parse', 'HEAD')
  }

  empty(): void {
    for (const name of readdirSync(this.folder).filter((entry) => entry !== '.git')) {
      rmSync(path.join(this.folder, name), { recursive: true })
    }
  }
}
