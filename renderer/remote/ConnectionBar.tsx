import { Unplug } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { call } from '../api.ts'
import { useRemote } from '../app/store.ts'
import { Button } from '../ui/controls.tsx'
import { Remedy } from './Remedy.tsx'
import { askToCopy } from './store.ts'

const MEANWHILE = 'What you see may be out of date. What you type is kept.'

/** Stays for as long as the open home cannot be reached. */
export function ConnectionBar(): ReactElement | null {
  const remote = useRemote()
  if (!remote) return null
  const { machine, connection } = remote
  const retry = (
    <Button
      isPending={connection.state === 'connecting'}
      onPress={() => void call('remote.reconnect', undefined)}
    >
      Retry now
    </Button>
  )
  switch (connection.state) {
    case 'connected':
      return null
    case 'connecting':
      return (
        <Bar
          title={`${connection.progress?.message ?? `Connecting to ${machine}`}…`}
          action={retry}
        >
          <p className="muted">{MEANWHILE}</p>
        </Bar>
      )
    case 'asking':
      return (
        <Bar
          title={`Satchel's engine is not on ${machine} yet.`}
          action={<Button onPress={() => askToCopy(connection.look)}>Copy it there…</Button>}
        >
          <p className="muted">You see what would be copied first.</p>
        </Bar>
      )
    case 'lost':
      return connection.retryAt ? (
        <Bar title={`Not connected to ${machine}. Reconnecting…`} action={retry}>
          <p className="muted">
            {connection.problem.message} {MEANWHILE}
          </p>
        </Bar>
      ) : (
        <Bar title={connection.problem.message} action={retry}>
          <Remedy hint={connection.problem.hint} />
        </Bar>
      )
  }
}

function Bar({
  title,
  action,
  children,
}: {
  title: string
  action: ReactNode
  children: ReactNode
}): ReactElement {
  return (
    <div className="toast connection">
      <Unplug />
      <div className="selectable">
        <strong>{title}</strong>
        {children}
      </div>
      {action}
    </div>
  )
}
