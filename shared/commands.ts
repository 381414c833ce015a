// What the menus and the command palette offer. `keys` follow Ctrl, or ⌘ on macOS.
export const SCREENS = {
  library: { label: 'Library', keys: '1' },
  plugins: { label: 'Plugins', keys: '2' },
  discover: { label: 'Discover', keys: '3' },
  review: { label: 'Review', keys: '4' },
  changes: { label: 'Changes', keys: '5' },
  activity: { label: 'Activity', keys: 'Shift+A' },
  playground: { label: 'Playground', keys: '6' },
  integrations: { label: 'Integrations', keys: '7' },
  history: { label: 'History', keys: '8' },
  doctor: { label: 'Doctor', keys: '9' },
  budget: { label: 'Context', keys: 'B' },
  settings: { label: 'Settings', keys: ',' },
} as const

export const ACTIONS = {
  import: { label: 'Import Plugins…', keys: 'N' },
  'move-in': { label: 'Move In…', keys: '' },
  'back-up': { label: 'Back Up…', keys: '' },
  'open-backup': { label: 'Open a Backup…', keys: '' },
  'like-profile': { label: 'Make Like Another Profile…', keys: '' },
  'new-skill': { label: 'New Skill…', keys: 'Shift+N' },
  'check-updates': { label: 'Check for Plugin Updates', keys: 'U' },
  sets: { label: 'Manage Sets…', keys: '' },
  bundles: { label: 'Saved Bundles…', keys: '' },
  'undo-last': { label: "Undo Satchel's Last Change", keys: 'Shift+U' },
  find: { label: 'Find', keys: 'F' },
  palette: { label: 'Command Palette…', keys: 'K' },
  diagnostics: { label: 'Copy Diagnostics', keys: '' },
} as const

export const COMMANDS = { ...SCREENS, ...ACTIONS }

export type Screen = keyof typeof SCREENS
export type MenuCommand = keyof typeof COMMANDS

export function isScreen(name: string): name is Screen {
  return Object.hasOwn(SCREENS, name)
}

export function isCommand(name: string): name is MenuCommand {
  return Object.hasOwn(COMMANDS, name)
}
