// The page of a pack's update, for a terminal.
import {
  describeItems,
  describeNews,
  describeRemoved,
  describeSharing,
  describeVersions,
  GAP_WORDS,
  updatedPacks,
  type FileDiff,
  type ItemNews,
  type PackHistory,
  type PackReview,
  type SharedChange,
} from '../../shared/pack.ts'
import type { ReviewItem } from '../../shared/review.ts'
import { revealHidden } from '../../shared/scan.ts'
import { count, shortCommit, someOf } from '../../shared/words.ts'
import { pasteable } from './pasteable.ts'
import { approvalCommand, describeCapabilities, describeFinding } from './scan-report.ts'
import { guttered } from './terminal.ts'

export function describePack(pack: PackReview, history: PackHistory): string[] {
  const { entry, origin, items, news, removed, shared, diffs } = pack
  const versions = describeVersions(history)
  return [
    `${entry}: ${describeItems(items)}`,
    `From ${origin.address}`,
    ...(versions ? [versions] : []),
    ...section('Commits:', [
      ...history.commits.flatMap(({ id, subject }) => guttered(`${shortCommit(id)} ${subject}`)),
      ...(history.gap ? [GAP_WORDS[history.gap]] : []),
      ...(history.gap === 'not-fetched'
        ? [`To download its history: ${pasteable`satchel review ${entry} --pack --fetch`}`]
        : []),
    ]),
    ...section('What is new:', news.flatMap(describeItemNews)),
    ...section('No longer in it:', describeRemoved(removed)),
    ...section('Shared changes:', shared.flatMap(describeShared)),
    ...section('Everything else:', diffs.flatMap(describeDiff)),
    '',
    ...describeApprovals(pack),
  ]
}

/** How to read each update of several items. */
export function packCommands(items: readonly ReviewItem[]): string[] {
  return updatedPacks(items).map(
    ({ entry }) => `To read its update as a whole: ${pasteable`satchel review ${entry} --pack`}`,
  )
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ['', title, ...lines] : []
}

function describeItemNews(news: ItemNews): string[] {
  const { item, capabilities, findings, excerpts } = news
  const remark = describeNews(news)
  return [
    `${revealHidden(item.name)}: ${item.isUpdate ? 'an update' : 'a new item'}`,
    ...findings.flatMap(describeFinding),
    ...describeCapabilities(capabilities),
    ...excerpts.map((excerpt) => `    > ${excerpt}`),
    ...(remark ? [`  ${remark}`] : []),
  ]
}

function describeShared(change: SharedChange): string[] {
  const names = [...new Set(change.places.map(({ name }) => revealHidden(name)))]
  const files = [...new Set(change.places.map(({ path }) => revealHidden(path)))]
  return [
    `${describeSharing(change)}: ${someOf(names)}`,
    `  in ${files.join(', ')}`,
    ...signed('-', change.removed),
    ...signed('+', change.added),
  ]
}

function describeDiff({ name, path, change, passages, note }: FileDiff): string[] {
  return [
    revealHidden(`${name}: ${path} (${change})`),
    ...(note ? [`  ${note}`] : []),
    ...passages.flatMap(({ line, above, removed, added, below }) => [
      `  line ${line}`,
      ...signed(' ', above),
      ...signed('-', removed),
      ...signed('+', added),
      ...signed(' ', below),
    ]),
  ]
}

function signed(sign: string, lines: readonly string[]): string[] {
  return lines.flatMap((line) => guttered(`${sign}${line}`))
}

function describeApprovals({ entry, digest, items }: PackReview): string[] {
  const command = pasteable`satchel approve ${entry} --pack --digest ${digest}`
  const routine = items.filter(({ isRoutine }) => isRoutine)
  const dangerous = items.filter(({ verdict }) => verdict === 'dangerous')
  const others = items.filter(({ verdict }) => verdict !== 'dangerous')
  return [
    ...(routine.length > 0 ? [`To allow ${describeItems(routine)}: ${command} --routine`] : []),
    ...(others.length > routine.length ? [`To allow ${describeItems(others)}: ${command}`] : []),
    ...(dangerous.length > 0
      ? [`No digest of a pack lets in its ${count(dangerous.length, 'dangerous item')}:`]
      : []),
    ...dangerous.map((item) => `  ${approvalCommand(item, items)}`),
  ]
}
