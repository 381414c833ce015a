import type { Connection } from '../../shared/remote.ts'

export function connectionLabel(connection: Connection): string {
  if (connection.state === 'connected') return 'Connected'
  if (connection.state === 'connecting') return 'Connecting…'
  return connection.state === 'lost' && connection.retryAt ? 'Reconnecting…' : 'Not connected'
}
