import type { ItemPreview, Source } from '../../../shared/sources.ts'
import { SatchelError } from '../base/errors.ts'
import type { Home } from '../hermes/home.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import { readCatalog, type LastKnown } from '../sources/catalog.ts'
import type { Fetcher } from '../sources/fetcher.ts'
import { readItem } from '../sources/items.ts'
import { readState } from '../store/state.ts'
import { ItemTranslator } from '../sync/item-translator.ts'
import { ItemFiles } from '../sync/translate/item-files.ts'
import { ContentCache } from '../sync/content-cache.ts'
import { entryNameFor } from './imports.ts'

/** One item beside what it becomes, if it were the only one imported. */
export async function previewItem(
  home: Home,
  fetcher: Fetcher,
  source: Source,
  path: string,
  known?: LastKnown,
): Promise<ItemPreview> {
  const { plugins } = await readCatalog(fetcher, source, { undeclared: true, ...known })
  const [place] = plugins.flatMap((plugin) =>
    plugin.items
      .filter((found) => (found.path || '.') === path)
      .map((found) => ({ plugin, found })),
  )
  if (!place)
    throw new SatchelError(
      'not-found',
      `The source has no item at ${path}.`,
      'Open the source again.',
    )

  const item = await readItem(place.plugin, place.found)
  const state = readState(home)
  const record = [...state.items.values()].find(
    ({ upstream }) => upstream.path === item.path && upstream.plugin === item.plugin.name,
  )
  const upstream = {
    entry: record?.entry ?? entryNameFor(item.plugin.name),
    item,
    record,
    isLeaving: () => false,
  }
  const itemFiles = await ItemFiles.of(item)
  const { notes } = await new ItemTranslator(new ContentCache(home), state, [upstream]).prepare(
    upstream,
    itemFiles,
  )
  return {
    original: itemFiles.content.text,
    translated: itemFiles.files.get(SKILL_FILE)?.data.toString() ?? '',
    files: [...itemFiles.files.keys()].toSorted(),
    notes,
  }
}
