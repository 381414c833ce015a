// Which code may import which, as overrides for the linter. Types count as imports.
import { readdirSync } from 'node:fs'
import path from 'node:path'
import type { OxlintOverride } from 'oxlint'

/** A folder imports only from those after it. */
const CORE_FOLDERS = [
  'actions',
  'app',
  'remote',
  'backup',
  'move-in',
  'doctor',
  'activity',
  'extensions',
  'interop',
  'budget',
  'checks',
  'compose',
  'discover',
  'hooks',
  'index',
  'library',
  'requests',
  'lock',
  'review',
  'taps',
  'history',
  'changes',
  'sync',
  'config',
  'store',
  'scan',
  'merge',
  'sources',
  'hermes',
  'base',
]

interface Ban {
  readonly group: string[]
  readonly message: string
}

const OUTSIDE_CORE: Ban = {
  group: ['electron', ...within('main', 'cli', 'engine', 'preload', 'renderer')],
  message: 'core imports only from shared, and never Electron.',
}
const OUTSIDE_FRONT_END: Ban = {
  group: ['electron', ...within('main', 'preload', 'renderer')],
  message: 'This layer imports only from core and shared.',
}
const WRITER: Ban = {
  group: ['**/store/store.ts'],
  message: 'A home is changed through core/actions.',
}

/** Throws if core has a folder without a place in the order, since nothing would hold for it. */
export function layerOverrides(root: string): OxlintOverride[] {
  const unplaced = readdirSync(path.join(root, 'electron', 'core'), { withFileTypes: true }).find(
    (entry) => entry.isDirectory() && !CORE_FOLDERS.includes(entry.name),
  )
  if (unplaced) throw new Error(`Give core/${unplaced.name} its place in scripts/layers.ts.`)

  return [
    banning('shared/**', {
      group: ['../**', 'node:*', 'electron', 'react'],
      message: 'shared runs everywhere, so it imports from no other layer.',
    }),
    banning('renderer/**', {
      group: ['**/electron/**', 'node:*', 'electron'],
      message: 'The renderer imports only from shared.',
    }),
    banning('electron/preload/**', {
      group: ['node:*', ...within('core', 'main', 'cli', 'engine', 'renderer')],
      message: 'The preload script imports only from shared.',
    }),
    banning('electron/main/**', WRITER, {
      group: within('cli', 'preload', 'renderer'),
      message: 'main imports only from engine, core and shared.',
    }),
    banning('electron/{cli,engine}/**', OUTSIDE_FRONT_END, WRITER),
    banning('electron/core/*', OUTSIDE_CORE, WRITER),
    ...CORE_FOLDERS.map((folder, place) =>
      banning(
        `electron/core/${folder}/**`,
        OUTSIDE_CORE,
        ...(folder === 'actions' ? [] : [WRITER]),
        {
          group: ['**/public.ts', ...within(...CORE_FOLDERS.slice(0, place))],
          message: `This lies above core/${folder}; the order is in scripts/layers.ts.`,
        },
      ),
    ),
    // A test drives its folder through the ones above it, as users do.
    banning('electron/core/**/*.test.ts', OUTSIDE_CORE),
  ]
}

function within(...folders: string[]): string[] {
  return folders.map((folder) => `**/${folder}/**`)
}

function banning(files: string, ...patterns: Ban[]): OxlintOverride {
  return { files: [files], rules: { 'no-restricted-imports': ['error', { patterns }] } }
}
