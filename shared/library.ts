import type { ItemKind } from './sources.ts'

export type SkillOrigin =
  | { readonly type: 'plugin'; readonly name: string }
  | { readonly type: 'hub'; readonly name: string }
  | { readonly type: 'external'; readonly name: string }
  | { readonly type: 'bundled' | 'agent' | 'local' }

export interface LibrarySkill {
  /** Its folder, which also identifies it. */
  readonly directory: string
  /** The folder under `skills/` by which Changes and History know it. Not for an external skill. */
  readonly key?: string
  readonly name: string
  readonly description: string
  readonly kind: ItemKind
  readonly origin: SkillOrigin
  /** Why Hermes will not load it by this name. */
  readonly unavailable?: string
}

export interface SkillFile {
  readonly path: string
  readonly size: number
}

export type FileContent =
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'binary' | 'too-large'; readonly size: number }
