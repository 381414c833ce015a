import { create } from 'zustand'
import { showScreen } from '../app/store.ts'

export type IntegrationId = 'composer' | 'rtk' | 'mcp' | 'export' | 'agents' | 'aither' | 'sources'

interface IntegrationsState {
  readonly selected?: IntegrationId
  /** The plugin whose MCP servers are being reviewed. Empty until one is named. */
  readonly offersOf?: string
}

export const useIntegrations = create<IntegrationsState>(() => ({ selected: 'composer' }))

export function showIntegration(selected: IntegrationId, offersOf?: string): void {
  useIntegrations.setState({ selected, offersOf })
  showScreen('integrations')
}
