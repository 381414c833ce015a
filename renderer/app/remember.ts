// What the window remembers of each home: where the user was, and what they had typed.
import type { StoreApi } from 'zustand'
import { useChanges } from '../changes/store.ts'
import { useTypedTexts } from '../changes/typed-texts.ts'
import { useEditor } from '../editor/store.ts'
import { useIntegrations } from '../integrations/store.ts'
import { useLibrary } from '../library/store.ts'
import { useMoveIn } from '../move-in/store.ts'
import { usePlayground } from '../playground/store.ts'
import { usePlugins } from '../plugins/store.ts'
import { useApp } from './store.ts'

/** Restores it, and saves each change until the returned function is called. */
export function remember(home: string): () => void {
  const stops = [
    keep(home, 'app', useApp, ['screen']),
    keep(home, 'library', useLibrary, ['selected']),
    keep(home, 'plugins', usePlugins, ['selected']),
    keep(home, 'changes', useChanges, ['selected', 'resolutions']),
    keep(home, 'typed', useTypedTexts, ['texts']),
    keep(home, 'integrations', useIntegrations, ['selected']),
    keep(home, 'playground', usePlayground, ['mode', 'phases']),
    keep(home, 'move-in', useMoveIn, ['wasOffered']),
    keep(home, 'editor', useEditor, ['draft', 'kept']),
  ]
  return () => stops.forEach((stop) => stop())
}

function keep<State extends object>(
  home: string,
  name: string,
  store: StoreApi<State>,
  keys: readonly (keyof State)[],
): () => void {
  const slot = `v1 ${name} ${home}`
  try {
    store.setState(JSON.parse(localStorage.getItem(slot) ?? '{}'))
  } catch {
    localStorage.removeItem(slot)
  }
  return store.subscribe((state, previous) => {
    if (keys.every((key) => state[key] === previous[key])) return
    try {
      localStorage.setItem(
        slot,
        JSON.stringify(Object.fromEntries(keys.map((key) => [key, state[key]]))),
      )
    } catch {
      // The storage is full, which must not stop the typing.
    }
  })
}
