import { useState, type ReactElement } from 'react'
import { shortPath } from '../app/store.ts'
import { ChangeBadge, FileList } from '../diff/FileList.tsx'
import { StoredDiff } from '../diff/StoredDiff.tsx'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { closeReversal, reverse, useReversal } from './announce.ts'

/** Shows the later changes that an undo or a restore would replace. */
export function ReversalDialog(): ReactElement | null {
  const asking = useReversal((state) => state.asking)
  const [selected, setSelected] = useState<string>()
  if (!asking) return null
  const rows = asking.inTheWay.flatMap(({ name, files }, index) =>
    files.map((file) => ({
      id: `${index}/${file.path}`,
      owner: name,
      path: shortPath(file.path),
      marks: <ChangeBadge change={file.change} />,
      file,
    })),
  )
  const current = rows.find(({ id }) => id === selected) ?? rows[0]

  return (
    <Dialog
      title="Later changes are in the way"
      subtitle={asking.title}
      size="full"
      onClose={closeReversal}
      status="History keeps whatever is replaced."
      cancel={
        <Button autoFocus onPress={closeReversal}>
          Cancel
        </Button>
      }
      confirm={
        <Button variant="primary" onPress={() => void reverse(asking.request, asking.digest)}>
          Replace them
        </Button>
      }
    >
      <div className="detail-pane fill">
        <FileList rows={rows} selected={current} onSelect={setSelected} />
        {current && (
          <StoredDiff
            key={current.id}
            file={current.file}
            labels={['Then', 'Now, and would be replaced']}
          />
        )}
      </div>
    </Dialog>
  )
}
