// For skills that are installed without translation, or without their folder.
import { someOf } from '../../../../shared/words.ts'
import { renderMarkdown, withField } from '../../base/text/frontmatter.ts'
import { SKILL_FILE } from '../../hermes/rules.ts'
import type { SourceItem } from '../../sources/items.ts'
import type { ItemFiles } from './item-files.ts'
import { cutDescription } from './skill-document.ts'

const CITED =
  /\]\((?!\w+:|[#/])([\w./-]{1,200}\.\w{1,5})[)#]|(?<![\w/.])((?:\.\/)?(?:references|scripts|assets|templates|examples)\/[\w./-]{0,200}\w)/g

/** Other harnesses read Claude Code's format as it is, but need a name and a description. */
export function completeFrontmatter(itemFiles: ItemFiles, item: SourceItem): void {
  const { document } = itemFiles.content
  if (document.fields.name && document.fields.description) return
  const described = withField(
    document,
    'description',
    cutDescription(item.description || item.name),
  )
  itemFiles.setText(SKILL_FILE, renderMarkdown(withField(described, 'name', item.name)))
  itemFiles.notes.add('It was given the name and description that it lacked.')
}

export function noteMissingFiles(itemFiles: ItemFiles): void {
  const { text } = itemFiles.content
  const cited = new Set(
    [...text.matchAll(CITED)].map(([, link, path]) => (link ?? path ?? '').replace(/^\.\//, '')),
  )
  if (cited.size === 0) return
  itemFiles.notes.add(
    `It cites files that are missing, because only its SKILL.md was fetched: ${someOf([...cited])}.`,
  )
}
