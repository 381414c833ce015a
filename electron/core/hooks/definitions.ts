import type { HookId } from '../../../shared/hooks.ts'

export interface HookDefinition {
  readonly plugin: string
  /** Its folder in `hermes-plugins/`. */
  readonly folder: string
  /** The hooks of Hermes that it cannot work without. */
  readonly needs: readonly string[]
  readonly rivals: readonly { readonly name: RegExp; readonly overlap: string }[]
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
  },
}
