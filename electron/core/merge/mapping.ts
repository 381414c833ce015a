// YAML mappings merge by key, so that neighbouring keys do not conflict. Lines stay as written.
import { isDeepStrictEqual } from 'node:util'
import { parse } from 'yaml'
import { parseMapping } from '../base/text/yaml.ts'
import { isClean, isSameLines, mergeLines, tidy, type Lines, type Merged } from './lines.ts'

const KEY_LINE = /^( *)(["']?)([\w$][^:#]*?)\2 *:(?: |$)/

export function mergeMapping(base: Lines, mine: Lines, theirs: Lines): Merged {
  const [old, own, latest] = [base, mine, theirs].map(splitByKey)
  if (!old || !own || !latest) return mergeLines(base, mine, theirs)

  const merged = keyOrder([...own.keys()], [...latest.keys()]).flatMap((key) =>
    mergeValue(old.get(key) ?? [], own.get(key) ?? [], latest.get(key) ?? []),
  )
  // Sound keys can add up to unsound YAML, as when one side drops an anchor that the other uses.
  const lines = merged.flatMap((segment) => ('lines' in segment ? segment.lines : segment.mine))
  const isBroken = !valueOf(lines) && valueOf(mine) && valueOf(theirs)
  return isBroken ? [{ mine, theirs, canKeepBoth: false }] : tidy(merged)
}

function mergeValue(base: Lines, mine: Lines, theirs: Lines): Merged {
  if (isSameLines(base, mine)) return [{ lines: theirs }]
  if (isSameLines(base, theirs) || isSameLines(mine, theirs)) return [{ lines: mine }]

  const [old, own, latest] = [base, mine, theirs].map(valueOf)
  if (latest && (isDeepStrictEqual(latest, old) || isDeepStrictEqual(latest, own)))
    return [{ lines: mine }]
  const hasNewComment = mine.some((line) => line.includes('#') && !base.includes(line))
  if (own && isDeepStrictEqual(own, old) && !hasNewComment) return [{ lines: theirs }]

  const [heading] = mine
  if (heading?.trimEnd().endsWith(':') && heading === theirs[0] && heading === (base[0] ?? heading))
    return [{ lines: [heading] }, ...mergeMapping(base.slice(1), mine.slice(1), theirs.slice(1))]
  const byLine = mergeLines(base, mine, theirs)
  return isClean(byLine) ? byLine : [{ mine, theirs, canKeepBoth: false }]
}

/** The lines of each key; '' has those before the first. Undefined unless it is a plain mapping. */
function splitByKey(lines: Lines): Map<string, string[]> | undefined {
  const first = lines.find((line) => !/^\s*(#|$)/.test(line))
  const indent = first === undefined ? '' : KEY_LINE.exec(first)?.[1]
  if (indent === undefined) return undefined
  let block: string[] = []
  const blocks = new Map([['', block]])
  for (const line of lines) {
    const [, lineIndent, , key = ''] = KEY_LINE.exec(line) ?? []
    if (lineIndent === indent) {
      if (blocks.has(key)) return undefined
      blocks.set(key, (block = []))
    }
    block.push(line)
  }
  return blocks
}

/** My order, with each of upstream's other keys after the key that it follows there. */
function keyOrder(mine: readonly string[], theirs: readonly string[]): string[] {
  const order = [...mine]
  for (const [index, key] of theirs.entries()) {
    if (!order.includes(key)) order.splice(order.indexOf(theirs[index - 1] ?? '') + 1, 0, key)
  }
  return order
}

/** With every scalar as text, so that 1.1 and 1.10 differ. Undefined unless it is valid. */
function valueOf(lines: Lines): unknown {
  const text = `${lines.join('\n')}\n`
  try {
    return (
      parseMapping(text) &&
      (parse(text, { schema: 'failsafe', uniqueKeys: false, logLevel: 'silent' }) ?? {})
    )
  } catch {
    return undefined
  }
}
