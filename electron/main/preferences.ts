import path from 'node:path'
import { app } from 'electron'
import { z } from 'zod'
import { THEMES } from '../../shared/homes.ts'
import { replaceFile } from '../core/base/files.ts'
import { readOptionalJson } from '../core/base/text/json.ts'

const schema = z.looseObject({
  /** A folder, or an address. */
  home: z.string().optional().catch(undefined),
  /** The addresses in the switcher. */
  remoteHomes: z.array(z.string()).catch([]),
  /** The login shell's `HERMES_HOME`, when it was last followed. */
  shellHome: z.string().optional().catch(undefined),
  editor: z.string().optional().catch(undefined),
  theme: z.enum(THEMES).catch('system'),
  checksForUpdates: z.boolean().catch(false),
  bounds: z
    .object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() })
    .optional()
    .catch(undefined),
  isMaximized: z.boolean().catch(false),
})

/** What belongs to the app rather than to a Hermes home. */
export type Preferences = z.infer<typeof schema>

function file(): string {
  return path.join(app.getPath('userData'), 'satchel.json')
}

export function readPreferences(): Preferences {
  return schema.parse(readOptionalJson(file()))
}

export function updatePreferences(changes: Partial<Preferences>): void {
  replaceFile(file(), `${JSON.stringify({ ...readPreferences(), ...changes }, null, 2)}\n`)
}
