// Whose the paths in a command's arguments are, when its home is on another machine.
import type { Command } from 'commander'

/**
 * - `source`: uploaded and kept, since an entry goes on naming it
 * - `input`, `backup`: uploaded for this command
 * - `entry`: likewise, but a bare name is that of an entry there
 * - `new-backup`, `new-folder`: written there, and downloaded
 * - `far`: that machine's own
 */
export type PathRole = 'source' | 'input' | 'entry' | 'backup' | 'new-backup' | 'new-folder' | 'far'

/** By command, and then by the name of the argument or the flag. */
export const PATH_ROLES: Readonly<Record<string, Readonly<Record<string, PathRole>>>> = {
  add: { source: 'source' },
  install: { reference: 'source' },
  discover: { source: 'input' },
  scan: { folders: 'input' },
  'mcp import': { file: 'input' },
  'mcp offers': { plugin: 'entry' },
  'import-adk': { file: 'input' },
  rebuild: { '--tree': 'input' },
  export: { '--dir': 'new-folder' },
  'backup create': { file: 'new-backup' },
  'backup show': { file: 'backup' },
  'backup open': { file: 'backup', '--from': 'far' },
  'tap add': { repo: 'far' },
  copy: { '--to': 'far' },
  'hermes use': { path: 'far' },
  'hook install': { '--program': 'far' },
}

/** These files are edited in place, by whichever command takes them. */
const COMMON_ROLES: Readonly<Record<string, PathRole>> = { '--config': 'far', '--file': 'far' }

export interface PathArgument {
  readonly given: string
  readonly role: PathRole
  replace(value: string): void
}

/** As in `mcp import`. */
export function fullName(command: Command): string {
  const { parent } = command
  return parent?.parent ? `${fullName(parent)} ${command.name()}` : command.name()
}

/** Of a command that is parsed, and in the same order on both machines. */
export function pathArguments(command: Command): PathArgument[] {
  const roles = { ...COMMON_ROLES, ...PATH_ROLES[fullName(command)] }
  const found: PathArgument[] = []
  const add = (
    role: PathRole | undefined,
    given: unknown,
    replace: PathArgument['replace'],
  ): void => {
    if (role && typeof given === 'string' && given !== '-') found.push({ given, role, replace })
  }
  const values: unknown[] = command.processedArgs
  for (const [place, argument] of command.registeredArguments.entries()) {
    const role = roles[argument.name()]
    const value = values[place] ?? (role === 'new-backup' ? '.' : undefined)
    if (!Array.isArray(value)) add(role, value, (there) => (values[place] = there))
    else
      for (const [index, one] of value.entries()) add(role, one, (there) => (value[index] = there))
  }
  for (const option of command.options) {
    const name = option.attributeName()
    add(roles[option.long ?? ''], command.getOptionValue(name), (there) =>
      command.setOptionValue(name, there),
    )
  }
  return found
}
