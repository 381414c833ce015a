import { Download } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import { asOneLine } from '../../shared/pasted.ts'
import { useApp } from '../app/store.ts'
import { bringToHome } from '../remote/files.ts'
import { useDialogStack } from '../ui/dialog-stack.ts'
import { EmptyState } from '../ui/feedback.tsx'
import { startImport, useImport } from './store.ts'

/** No dialog is open, or only the one that asks for a source. */
function isReady(): boolean {
  const isAsking = useImport.getState().flow?.step === 'source'
  return useDialogStack.getState().open.length === (isAsking ? 1 : 0)
}

function importFrom(data: DataTransfer | null): void {
  if (!isReady()) return
  const paths = [...(data?.files ?? [])].map((file) => window.satchel.pathOf(file)).filter(Boolean)
  if (paths.length > 0) return void importFiles(paths)
  const text = data?.getData('text/uri-list') || data?.getData('text/plain')
  const source = text?.includes('\n') ? asOneLine(text) : text?.trim()
  if (source) startImport(source)
}

async function importFiles(paths: readonly string[]): Promise<void> {
  const brought: string[] = []
  for (const path of paths) {
    const there = await bringToHome(path)
    if (!there) return
    brought.push(there)
  }
  startImport(brought.join(' ; '))
}

/** A source can be dropped anywhere on the window, or pasted onto the Plugins screen. */
export function SourceDropZone(): ReactElement | null {
  const [isOver, setOver] = useState(false)

  useEffect(() => {
    const controller = new AbortController()
    const on = <K extends keyof DocumentEventMap>(
      type: K,
      listener: (event: DocumentEventMap[K]) => void,
    ): void => document.addEventListener(type, listener, { signal: controller.signal })

    on('dragstart', (event) => event.preventDefault())
    on('dragover', (event) => {
      event.preventDefault()
      setOver(isReady())
    })
    on('dragleave', (event) => setOver((was) => was && event.relatedTarget !== null))
    on('drop', (event) => {
      event.preventDefault()
      setOver(false)
      importFrom(event.dataTransfer)
    })
    on('paste', (event) => {
      const isForField = event.target instanceof HTMLInputElement
      if (!isForField && useApp.getState().screen === 'plugins') importFrom(event.clipboardData)
    })
    return () => controller.abort()
  }, [])

  if (!isOver) return null
  return (
    <div className="drop-zone">
      <EmptyState icon={Download} title="Drop to see what is inside">
        A folder, an archive, a link, or an install command
      </EmptyState>
    </div>
  )
}
