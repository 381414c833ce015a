import { existsSync, rmSync } from 'node:fs'
import path from 'node:path'
import type { HookId } from '../../../shared/hooks.ts'
import type { Home } from '../hermes/home.ts'
import { BRIDGE_PLUGIN } from '../hermes/hook-support.ts'
import { hooksFolder } from '../store/extensions.ts'
import type { FileWrite } from '../store/file-changes.ts'
import { carriedEngineFolder, noteFile } from './mount.ts'
import { programWrite, readRtkSettings, rtkFolder } from './rtk/settings.ts'

export interface HookDefinition {
  readonly plugin: string
  /** Its folder in `hermes-plugins/`. */
  readonly folder: string
  /** The hooks of Hermes that it cannot work without. */
  readonly needs: readonly string[]
  readonly rivals: readonly { readonly name: RegExp; readonly overlap: string }[]
  /** Further files that an install writes. */
  readonly prepare?: (home: Home, program?: string) => Promise<FileWrite[]>
  /** Deletes what it left behind, and History must not keep. */
  readonly cleanUp?: (home: Home) => void
  /** What, beyond its own files, keeps it from working. */
  readonly fault?: (home: Home) => string | undefined
}

/** Where the composer plugin keeps how it has changed each conversation's requests. */
export function conversationsFolder(home: Home): string {
  return path.join(home.satchel, 'compose', 'conversations')
}

/** Where it says why the index stayed whole. It alone sees what Hermes sends. */
export function obstacleFile(home: Home): string {
  return path.join(home.satchel, 'compose', 'whole-index.json')
}

export const DEFINITIONS: Readonly<Record<HookId, HookDefinition>> = {
  composer: {
    plugin: 'satchel-composer',
    folder: 'satchel_composer',
    needs: ['pre_llm_call'],
    rivals: [
      {
        name: /skill[-_]retriever/i,
        overlap: 'It adds a skill hint to every turn too, so the model would get two.',
      },
    ],
    cleanUp(home) {
      const forContainers = [carriedEngineFolder(home), noteFile(home, 'composer')]
      for (const left of [conversationsFolder(home), obstacleFile(home), ...forContainers])
        rmSync(left, { recursive: true, force: true })
    },
  },
  rtk: {
    plugin: 'satchel-rtk',
    folder: 'satchel_rtk',
    needs: ['transform_terminal_output'],
    rivals: [
      {
        name: /^rtk[-_](?:rewrite|hermes)$/i,
        overlap:
          'It rewrites commands to run through rtk, so failures are shortened too and this plugin never sees them.',
      },
      {
        name: /^(?:hermes[-_])?rtk(?:[-_](?:hook|filter|pipe|plugin|compress\w*))?$/i,
        overlap:
          'It filters the same output, failures included, and whichever plugin answers first wins.',
      },
    ],
    prepare: async (home, program) => [await programWrite(home, program)],
    cleanUp(home) {
      for (const left of [path.join(rtkFolder(home), 'originals'), noteFile(home, 'rtk')])
        rmSync(left, { recursive: true, force: true })
    },
    fault(home) {
      const { program } = readRtkSettings(home)
      if (!program) return 'The place of rtk is not recorded.'
      return existsSync(program) ? undefined : `${program} is gone.`
    },
  },
  bridge: {
    plugin: BRIDGE_PLUGIN,
    folder: 'satchel_hooks',
    needs: ['pre_llm_call', 'pre_tool_call', 'pre_verify', 'subagent_start'],
    rivals: [],
    cleanUp: (home) =>
      rmSync(path.join(hooksFolder(home), 'transcripts'), {
        recursive: true,
        force: true,
      }),
  },
}
