import { ArrowDown, ArrowUp, Columns2, Rows2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button } from '../ui/controls.tsx'
import { ALT } from '../ui/text.ts'
import { setLayout, step, useDiffLayout } from './store.ts'

export function DiffControls(): ReactElement {
  const isSplit = useDiffLayout() === 'split'
  return (
    <>
      <Button
        variant="quiet"
        icon={ArrowUp}
        aria-label={`Previous change (${ALT}↑)`}
        data-repeats
        onPress={() => step(-1)}
      />
      <Button
        variant="quiet"
        icon={ArrowDown}
        aria-label={`Next change (${ALT}↓)`}
        data-repeats
        onPress={() => step(1)}
      />
      <Button
        variant="quiet"
        icon={isSplit ? Rows2 : Columns2}
        aria-label={isSplit ? 'Show unified' : 'Show side by side'}
        onPress={() => setLayout(isSplit ? 'unified' : 'split')}
      />
    </>
  )
}
