import { javascript } from '@codemirror/lang-javascript'
import { json } from '@codemirror/lang-json'
import { markdown } from '@codemirror/lang-markdown'
import { python } from '@codemirror/lang-python'
import { yaml, yamlFrontmatter } from '@codemirror/lang-yaml'
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language'
import { shell } from '@codemirror/legacy-modes/mode/shell'
import type { Extension } from '@codemirror/state'
import { tags } from '@lezer/highlight'

const LANGUAGES: readonly (readonly [file: RegExp, language: (text: string) => Extension])[] = [
  // An excerpt may begin with a rule that opens no frontmatter.
  [
    /\.(md|markdown|mdx)$/i,
    (text) => (/^---\n[\w#]/.test(text) ? yamlFrontmatter({ content: markdown() }) : markdown()),
  ],
  [/\.ya?ml$/i, () => yaml()],
  [/\.json$/i, () => json()],
  [/\.py$/i, () => python()],
  [/\.[cm]?[jt]sx?$/i, () => javascript({ typescript: true, jsx: true })],
  [/\.(ba|z)?sh$/i, () => StreamLanguage.define(shell)],
]

const COLOURS = HighlightStyle.define([
  { tag: tags.heading, color: 'var(--accent-text)', fontWeight: '600' },
  { tag: tags.strong, fontWeight: '600' },
  { tag: tags.emphasis, fontStyle: 'italic' },
  { tag: [tags.keyword, tags.propertyName, tags.link, tags.url], color: 'var(--accent-text)' },
  { tag: [tags.string, tags.monospace], color: 'var(--syntax-string)' },
  { tag: [tags.number, tags.bool, tags.atom, tags.typeName], color: 'var(--caution)' },
  {
    tag: [tags.comment, tags.meta, tags.quote, tags.processingInstruction],
    color: 'var(--text-muted)',
  },
])

export function syntaxFor(path: string, text: string): Extension {
  const language = LANGUAGES.find(([file]) => file.test(path))?.[1]
  return language ? [language(text), syntaxHighlighting(COLOURS)] : []
}
