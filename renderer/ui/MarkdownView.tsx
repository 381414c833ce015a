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
}

/** Strangers' Markdown: HTML stays text, no image is loaded, and web links open in the browser. */
export const MarkdownView = memo(function MarkdownView({
  text,
  onOpenFile,
}: MarkdownViewProps): ReactElement {
  if (text.length > MAX_RENDERED_LENGTH) return <SourceView text={text} />
  const [header = '', frontmatter] = FRONTMATTER.exec(text) ?? []
  return (
    <article className="markdown selectable">
      {frontmatter && (
        <details>
          <summary>Frontmatter</summary>
          <SourceView text={frontmatter} />
        </details>
      )}
      <Markdown remarkPlugins={[remarkGfm]} components={componentsFor(onOpenFile)}>
        {text.slice(header.length)}
      </Markdown>
    </article>
  )
})

export function SourceView({ text }: { text: string }): ReactElement {
  return <pre className="source selectable">{text}</pre>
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
