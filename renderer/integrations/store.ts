import { create } from 'zustand'
import { showScreen } from '../app/store.ts'

export type IntegrationId = 'composer' | 'rtk'

export const useIntegrations = create<{ readonly selected?: IntegrationId }>(() => ({
  selected: 'composer',
}))

export function showIntegration(selected: IntegrationId): void {
  useIntegrations.setState({ selected })
  showScreen('integrations')
}
