// What an item or a plugin counts on. These shapes are written to the journal.
import type { PluginOption } from '../../../shared/compatibility.ts'

/** A name in a text that stands for a skill, a command or an agent. */
export interface Mention {
  /** As written, with its slash. */
  readonly text: string
  /** What the words around it say that it is. A command counts as a skill. */
  readonly kind?: 'skill' | 'agent'
  /** The plugin whose item it is, where that is known. */
  readonly plugin?: string
}

export interface ItemNeed extends Mention {
  readonly type: 'item'
  /** The name in Hermes that the installed text gives for it. */
  readonly leadsTo?: string
  /** It may be no mention at all, and is kept in case a plugin brings an item of that name. */
  readonly isGuess?: true
  /** Its plugin is in the same marketplace. */
  readonly isListed?: true
}

export type Need =
  | ItemNeed
  /** With `isVital`, nothing of the item works without it. */
  | { readonly type: 'server'; readonly name: string; readonly isVital?: true }
  | { readonly type: 'hooks'; readonly isVital?: true }
  | { readonly type: 'hook-limit'; readonly limit: string; readonly event: string }
  /** The plugin declares it in a way that cannot work. The user may add their own by that name. */
  | { readonly type: 'unusable-server'; readonly name: string; readonly why: string }
  | { readonly type: 'program' | 'variable' | 'option' | 'tool'; readonly name: string }
  /** `isListed` means that the same marketplace has it. */
  | { readonly type: 'plugin'; readonly name: string; readonly isListed?: true }
  /** Files in the folder of another item. `paths` are the plugin's shared ones, from its root. */
  | { readonly type: 'folder'; readonly key: string; readonly paths?: readonly string[] }
  /** A file holds the absolute path of this home. */
  | { readonly type: 'home'; readonly root: string; readonly file: string }
  | { readonly type: 'file' | 'part'; readonly what: string; readonly why: string }

/** What the translator found in an item. */
export interface ItemFindings {
  /** The upstream hash of each file that was adapted, by its installed path. */
  readonly originals?: Readonly<Record<string, string>>
  readonly needs?: readonly Need[]
  /** Its folder holds the one copy of the files that its plugin's items share. */
  readonly holdsShared?: true
  /** Its files that went under `references/`, since Hermes would take them for another skill. */
  readonly moved?: readonly string[]
}

/** What the manifests of an entry's plugins ask for. */
export interface PluginFindings {
  readonly needs: readonly Need[]
  readonly options: readonly PluginOption[]
}
