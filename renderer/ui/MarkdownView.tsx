import { memo, type ReactElement } from 'react'
import Markdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { call } from '../api.ts'
import './markdown.css'

const FRONTMATTER = /^---[ \t]*\r?\n([^]*?)\r?\n---[ \t]*(?:\r?\n|$)/
/** Parsing takes seconds beyond this, and the page would freeze. */
const MAX_RENDERED_LENGTH = 200_000

interface MarkdownViewProps {
  readonly text: string
  /** Called for a link to another file. Without it such links are plain text. */
  readonly onOpenFile?: (href: string) => void
  /** For a review: frontmatter, link definitions and the addresses of links and images show too. */
  readonly showsEverything?: boolean
}

/** Strangers' Markdown: HTML stays text, no image is loaded, and web links open in the browser. */
export const MarkdownView = memo(function MarkdownView({
  text,
  onOpenFile,
  showsEverything,
}: MarkdownViewProps): ReactElement {
  if (text.length > MAX_RENDERED_LENGTH) return <SourceView text={text} />
  const [header = '', frontmatter] = FRONTMATTER.exec(text) ?? []
  return (
    <article className="markdown selectable">
      {frontmatter && (
        <details open={showsEverything}>
          <summary>Frontmatter</summary>
          <SourceView text={frontmatter} />
        </details>
      )}
      <Markdown
        remarkPlugins={showsEverything ? [remarkGfm, spellOutHiddenNodes] : [remarkGfm]}
        components={componentsFor(onOpenFile)}
      >
        {text.slice(header.length)}
      </Markdown>
    </article>
  )
})

export function SourceView({ text }: { text: string }): ReactElement {
  return <pre className="source selectable">{text}</pre>
}

interface MarkdownNode {
  type: string
  value?: string
  meta?: string | null
  children?: MarkdownNode[]
  position?: { start: { offset?: number }; end: { offset?: number } }
}

/** Markdown has places that a model reads and a rendered page drops. They are shown as written. */
function spellOutHiddenNodes(): (root: MarkdownNode, file: { toString(): string }) => void {
  return (root, file) => {
    const source = String(file)
    const visit = (node: MarkdownNode): MarkdownNode => {
      const value = source.slice(node.position?.start.offset, node.position?.end.offset)
      if (/^(?:image|imageReference|link)$/.test(node.type)) return { type: 'inlineCode', value }
      if (['definition', 'footnoteDefinition'].includes(node.type) || node.meta)
        return { type: 'code', value }
      return node.children ? { ...node, children: node.children.map(visit) } : node
    }
    root.children = root.children?.map(visit)
  }
}

function componentsFor(onOpenFile: MarkdownViewProps['onOpenFile']): Components {
  return {
    img: ({ alt }) => <span className="muted">[Image{alt ? `: ${alt}` : ''}]</span>,
    a({ href = '', children }) {
      const isWeb = /^https?:\/\//i.test(href)
      if (!isWeb && (!onOpenFile || /^(#|$|\w+:)/.test(href))) return children
      return (
        <a
          href={href}
          title={href}
          draggable={false}
          onClick={(event) => {
            event.preventDefault()
            if (isWeb) void call('app.openLink', { url: href })
            else onOpenFile?.(href)
          }}
        >
          {children}
        </a>
      )
    },
  }
}
