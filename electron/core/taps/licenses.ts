import { joinPath } from '../base/paths.ts'
import { fieldText } from '../base/text/frontmatter.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import type { Snapshot } from '../sources/fetcher.ts'
import { isFolderItem, readContent, type SourceItem } from '../sources/items.ts'

const LICENSES: readonly (readonly [sign: RegExp, name: string])[] = [
  [/Apache License\s+Version 2/i, 'Apache-2.0'],
  [/\bMIT License|Permission is hereby granted, free of charge/i, 'MIT'],
  [/GNU AFFERO/i, 'AGPL'],
  [/GNU LESSER/i, 'LGPL'],
  [/GNU GENERAL PUBLIC/i, 'GPL'],
  [/Mozilla Public License/i, 'MPL'],
  [/Redistribution and use in source and binary/i, 'BSD'],
  [/Creative Commons/i, 'Creative Commons'],
  [/Business Source License/i, 'BSL'],
  [/All rights reserved/i, 'Proprietary'],
]

export async function licenseOf(item: SourceItem): Promise<string | undefined> {
  const { document } = await readContent(item.plugin.snapshot, item.file)
  const declared = fieldText(document, 'license')
  const own =
    isFolderItem(item) && item.file !== SKILL_FILE
      ? await licenseIn(item.plugin.snapshot, item.path)
      : undefined
  // The field often only points at the file.
  return declared && declared.length <= 20 ? declared : (own ?? declared?.slice(0, 60))
}

export async function licenseIn(snapshot: Snapshot, folder: string): Promise<string | undefined> {
  const [name] =
    snapshot.fileSystem
      .children(folder)
      .find(([file]) => /^(?:LICEN[CS]E|COPYING)(?:\.\w+)?$/i.test(file)) ?? []
  const content =
    name && (await readContent(snapshot, joinPath(folder, name)).catch(() => undefined))
  if (!content) return undefined
  return LICENSES.find(([sign]) => sign.test(content.text.slice(0, 2000)))?.[1] ?? `See ${name}`
}
