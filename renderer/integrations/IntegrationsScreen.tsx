import {
  Bot,
  FolderOutput,
  KeyRound,
  Scissors,
  Server,
  ShieldQuestion,
  Sparkles,
  type LucideIcon,
} from 'lucide-react'
import type { ComponentType, ReactElement } from 'react'
import { RowList, SplitView } from '../ui/panes.tsx'
import { AgentsPage } from './agents/AgentsPage.tsx'
import { AitherPage } from './aither/AitherPage.tsx'
import { ComposerPage } from './ComposerPage.tsx'
import { ExportPage } from './export/ExportPage.tsx'
import { McpPage } from './mcp/McpPage.tsx'
import { RtkPage } from './RtkPage.tsx'
import { SourcesPage } from './SourcesPage.tsx'
import { useIntegrations, type IntegrationId } from './store.ts'
import './integrations.css'

interface Integration {
  readonly id: IntegrationId
  readonly title: string
  readonly about: string
  readonly icon: LucideIcon
  readonly page: ComponentType
}

const INTEGRATIONS: readonly Integration[] = [
  {
    id: 'composer',
    title: 'Skill bundles',
    about: 'A hint with every request',
    icon: Sparkles,
    page: ComposerPage,
  },
  {
    id: 'rtk',
    title: 'Shorter output',
    about: 'Fewer tokens, with rtk',
    icon: Scissors,
    page: RtkPage,
  },
  { id: 'mcp', title: 'MCP servers', about: 'More tools for Hermes', icon: Server, page: McpPage },
  {
    id: 'export',
    title: 'Export and import',
    about: 'Skills for other harnesses',
    icon: FolderOutput,
    page: ExportPage,
  },
  { id: 'agents', title: 'Other agents', about: 'Call them over A2A', icon: Bot, page: AgentsPage },
  {
    id: 'aither',
    title: 'Aither account',
    about: 'Sign-in, mesh and relay',
    icon: KeyRound,
    page: AitherPage,
  },
  {
    id: 'sources',
    title: 'Who checks what',
    about: 'Sources, gates and folders',
    icon: ShieldQuestion,
    page: SourcesPage,
  },
]

export function IntegrationsScreen(): ReactElement {
  const selected = useIntegrations((state) => state.selected)
  const current = INTEGRATIONS.find(({ id }) => id === selected)
  return (
    <SplitView
      isNarrow
      toolbar={<h2 className="list-title">Integrations</h2>}
      list={
        <RowList
          label="Integrations"
          rows={INTEGRATIONS}
          rowHeight={50}
          selected={current}
          idOf={({ id }) => id}
          textOf={({ title }) => title}
          onSelect={(id) =>
            useIntegrations.setState({ selected: INTEGRATIONS.find((one) => one.id === id)?.id })
          }
        >
          {({ title, about, icon: Icon }) => (
            <>
              <span className="row-line">
                <Icon className="muted" />
                <strong className="truncate">{title}</strong>
              </span>
              <span className="muted truncate">{about}</span>
            </>
          )}
        </RowList>
      }
    >
      {current && <current.page />}
    </SplitView>
  )
}
