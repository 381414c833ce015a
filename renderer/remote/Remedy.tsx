import type { ReactElement } from 'react'
import { CopyButton } from '../ui/CopyButton.tsx'
import './remote.css'

const ENDS_IN_COMMAND = /^(.*:) ([a-z][\w-]*(?: .*[^.])?)$/

/** A problem's hint. Where a line of it ends in a command, that is ready to copy. */
export function Remedy({ hint }: { hint: string }): ReactElement[] {
  return hint.split('\n').map((line) => {
    const [, words = line, command] = ENDS_IN_COMMAND.exec(line) ?? []
    return (
      <div key={line}>
        {words}
        {command && (
          <div className="remedy-command">
            <code>{command}</code>
            <CopyButton text={command} />
          </div>
        )}
      </div>
    )
  })
}
