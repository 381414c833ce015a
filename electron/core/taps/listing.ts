// What a tap holds, kept in a disposable file so that searching needs no network.
import path from 'node:path'
import * as z from 'zod/mini'
import type { Tap } from '../../../shared/taps.ts'
import { replaceFile } from '../base/files.ts'
import { sha256 } from '../base/hash.ts'
import { below, joinPath, resolveInside } from '../base/paths.ts'
import type { Task } from '../base/task.ts'
import { fieldText } from '../base/text/frontmatter.ts'
import { readOwnJson } from '../base/text/json.ts'
import type { Home } from '../hermes/home.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import type { Fetcher, Snapshot } from '../sources/fetcher.ts'
import {
  barePlugin,
  isFolderItem,
  readContent,
  readItem,
  skillAt,
  type SourceItem,
} from '../sources/items.ts'
import { githubUrl } from '../sources/reference.ts'
import { findItems } from '../sources/find-items.ts'
import { timestamp } from '../store/records.ts'

const TAP_LISTING = z.object({
  commit: z.string(),
  fetchedAt: z.string(),
  skills: z.array(
    z.object({
      name: z.string(),
      description: z.string(),
      path: z.string(),
      license: z.nullable(z.string()),
    }),
  ),
})

export type TapListing = z.output<typeof TAP_LISTING>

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

function listingFile(home: Home, { repo, path: folder }: Tap): string {
  return path.join(
    home.satchel,
    'taps',
    `${sha256(`${repo.toLowerCase()} ${folder}`).slice(0, 16)}.json`,
  )
}

export function cachedListing(home: Home, tap: Tap): TapListing | undefined {
  return readOwnJson(listingFile(home, tap), TAP_LISTING)
}

export function cacheListing(home: Home, tap: Tap, listing: TapListing): void {
  replaceFile(listingFile(home, tap), JSON.stringify(listing))
}

export async function fetchListing(fetcher: Fetcher, tap: Tap, task: Task): Promise<TapListing> {
  const snapshot = await fetcher.open({ git: githubUrl(tap.repo) }, task)
  const items = await skillsUnder(snapshot, resolveInside('', tap.path) ?? '')
  const general = await licenseIn(snapshot, '')
  const skills = await Promise.all(
    items.map(async (item) => ({
      name: item.name,
      description: item.description,
      path: item.path,
      license: (await licenseOf(item)) ?? general ?? null,
    })),
  )
  return { commit: snapshot.commit ?? '', fetchedAt: timestamp(), skills }
}

async function skillsUnder(snapshot: Snapshot, root: string): Promise<SourceItem[]> {
  const { fileSystem } = snapshot
  // As Hermes lists a tap: every folder with a SKILL.md, even where the root has one too.
  const direct = fileSystem
    .children(root)
    .map(([name]) => skillAt(joinPath(root, name)))
    .filter(({ file }) => fileSystem.has(file))
  const scanned = (await findItems(snapshot, root)).items.filter(
    ({ kind, undeclared }) => kind === 'skill' && !undeclared,
  )
  const found = new Map(
    [...scanned, ...direct.filter(({ path: folder }) => !below(folder, root).startsWith('.'))].map(
      (item) => [item.file, item],
    ),
  )
  const plugin = barePlugin(snapshot)
  const items = await Promise.all(found.values().map((item) => readItem(plugin, item)))
  return items.filter(({ fault }) => !fault)
}

async function licenseOf(item: SourceItem): Promise<string | undefined> {
  const { document } = await readContent(item.plugin.snapshot, item.file)
  const declared = fieldText(document, 'license')
  const own =
    isFolderItem(item) && item.file !== SKILL_FILE
      ? await licenseIn(item.plugin.snapshot, item.path)
      : undefined
  // The field often only points at the file.
  return declared && declared.length <= 20 ? declared : (own ?? declared?.slice(0, 60))
}

async function licenseIn(snapshot: Snapshot, folder: string): Promise<string | undefined> {
  const [name] =
    snapshot.fileSystem
      .children(folder)
      .find(([file]) => /^(?:LICEN[CS]E|COPYING)(?:\.\w+)?$/i.test(file)) ?? []
  const content =
    name && (await readContent(snapshot, joinPath(folder, name)).catch(() => undefined))
  if (!content) return undefined
  return LICENSES.find(([sign]) => sign.test(content.text.slice(0, 2000)))?.[1] ?? `See ${name}`
}
