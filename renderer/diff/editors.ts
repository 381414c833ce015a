// CodeMirror's two ways to show a diff, behind one interface.
import { history, historyKeymap, standardKeymap } from '@codemirror/commands'
import {
  Change,
  goToNextChunk,
  goToPreviousChunk,
  MergeView,
  unifiedMergeView,
} from '@codemirror/merge'
import { EditorState, type Extension } from '@codemirror/state'
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view'
import { changedRanges } from './changed-ranges.ts'
import { syntaxFor } from './syntax.ts'

export type Layout = 'split' | 'unified'

export interface DiffContent {
  readonly path: string
  readonly before: string
  readonly after: string
  readonly layout: Layout
  /** For an excerpt: the number of its first line. */
  readonly firstLine?: number
}

export interface DiffEditor {
  readonly scroller: HTMLElement
  readonly step: (direction: 1 | -1) => void
  readonly destroy: () => void
}

const OPTIONS = {
  gutter: true,
  collapseUnchanged: { margin: 3, minSize: 4 },
  diffConfig: {
    override: (a: string, b: string): Change[] =>
      changedRanges(a, b).map(
        ({ aStart, aEnd, bStart, bEnd }) => new Change(aStart, aEnd, bStart, bEnd),
      ),
  },
}

export function createDiffEditor(parent: HTMLElement, content: DiffContent): DiffEditor {
  const { before, after, layout } = content
  if (layout === 'split') {
    const [a, b] = [sideOf(content, before, 'Old version'), sideOf(content, after, 'New version')]
    const view = new MergeView({ parent, a, b, ...OPTIONS })
    return { scroller: view.dom, step: stepper(view.b), destroy: () => view.destroy() }
  }
  const { doc, extensions } = sideOf(content, after, 'Changes')
  const merge = unifiedMergeView({ original: before, mergeControls: false, ...OPTIONS })
  const view = new EditorView({ parent, doc, extensions: [extensions, merge] })
  return { scroller: view.scrollDOM, step: stepper(view), destroy: () => view.destroy() }
}

/** One file by itself, with one line marked and in view. Returns a function that removes it. */
export function createSourceEditor(
  parent: HTMLElement,
  path: string,
  text: string,
  line?: number,
): () => void {
  const { doc, extensions } = sideOf({ path }, text, path)
  const view = new EditorView({
    parent,
    doc,
    extensions: [extensions, line ? highlightActiveLine() : []],
  })
  const { from } = view.state.doc.line(Math.min(line ?? 1, view.state.doc.lines))
  if (line)
    view.dispatch({
      selection: { anchor: from },
      effects: EditorView.scrollIntoView(from, { y: 'center' }),
    })
  return () => view.destroy()
}

/** One file to type in. Tab moves on, as anywhere else. Returns a function that removes it. */
export function createTextEditor(
  parent: HTMLElement,
  path: string,
  text: string,
  { onChange, onSave }: { onChange: (text: string) => void; onSave: () => void },
): () => void {
  const { doc, extensions } = sideOf({ path }, text, path)
  const save = {
    key: 'Mod-s',
    run(): boolean {
      onSave()
      return true
    },
  }
  const view = new EditorView({
    parent,
    doc,
    extensions: [
      EditorState.readOnly.of(false),
      extensions,
      history(),
      keymap.of([save, ...standardKeymap, ...historyKeymap]),
      EditorView.updateListener.of(
        ({ docChanged, state }) => docChanged && onChange(state.doc.toString()),
      ),
    ],
  })
  view.focus()
  return () => view.destroy()
}

function sideOf(
  { path, firstLine = 1 }: Pick<DiffContent, 'path' | 'firstLine'>,
  doc: string,
  label: string,
): { doc: string; extensions: Extension } {
  return {
    doc,
    extensions: [
      EditorView.cspNonce.of(
        document.querySelector<HTMLElement>('meta[property=csp-nonce]')?.nonce ?? '',
      ),
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ 'aria-label': label }),
      EditorView.lineWrapping,
      lineNumbers({ formatNumber: (line) => String(line + firstLine - 1) }),
      highlightActiveLineGutter(),
      highlightSpecialChars({
        addSpecialChars: /[\u200B-\u200F\u202A-\u202E\u2060-\u2069\u{E0000}-\u{E007F}]/u,
      }),
      syntaxFor(path, doc),
    ],
  }
}

function stepper(view: EditorView): DiffEditor['step'] {
  return (direction) => {
    ;(direction > 0 ? goToNextChunk : goToPreviousChunk)(view)
    view.dispatch({
      effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: 'center' }),
    })
  }
}
