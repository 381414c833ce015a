// `satchel/bin/engine.json` tells the plugin how to start Satchel. It is data, so no shell is involved.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { readIfExists, replaceFile } from '../base/files.ts'
import { asTextList, readOptionalJson } from '../base/text/json.ts'
import type { Home } from '../hermes/home.ts'

export function launcherFile(home: Home): string {
  return path.join(home.satchel, 'bin', 'engine.json')
}

export function hasComposer(home: Home): boolean {
  return existsSync(path.join(home.plugins, 'satchel-composer'))
}

/** Whether what it names is still there. */
export function canLaunch(home: Home): boolean {
  const program = asTextList(readOptionalJson(launcherFile(home)).command).slice(0, 2)
  return program.length > 0 && program.filter((part) => path.isAbsolute(part)).every(existsSync)
}

/** Points the launcher at this very Satchel, whose command line is `script`, if the plugin is there. */
export function refreshLauncher(home: Home, script: string): void {
  if (!hasComposer(home)) return
  const launcher = {
    command: [process.execPath, script, '--hermes-home', home.root, 'serve'],
    env: process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {},
  }
  const text = `${JSON.stringify(launcher, null, 2)}\n`
  try {
    if (readIfExists(launcherFile(home))?.toString() !== text) replaceFile(launcherFile(home), text)
  } catch {
    // A home that cannot be written can still be read. The hook's status tells of a stale launcher.
  }
}
