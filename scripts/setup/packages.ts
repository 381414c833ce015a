import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { run, say, type Command } from './commands.ts'
import { ROOT } from './paths.ts'

/** Runs `npm ci` unless `node_modules` already matches the lock file. */
export function ensurePackages(): void {
  const stamp = path.join(ROOT, 'node_modules', '.satchel-lock-hash')
  const lock = readFileSync(path.join(ROOT, 'package-lock.json'))
  const wanted = createHash('sha256').update(lock).digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return

  say('Installing npm packages')
  const npmScript = process.env.npm_execpath
  const npm: Command = npmScript ? [process.execPath, npmScript] : ['npm']
  // npm hands its flags down, and with `npm pack --dry-run` or `install -g` these two are set.
  run([
    ...npm,
    'ci',
    '--no-global',
    '--no-dry-run',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
  ])
  writeFileSync(stamp, wanted)
}
