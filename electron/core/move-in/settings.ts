// The part of moving in that goes into Hermes' config.
import type { PlannedSettings } from '../../../shared/plan.ts'
import { decodeText } from '../base/text/encoding.ts'
import type { Fields } from '../base/text/json.ts'
import { parseSettings } from '../base/text/yaml-settings.ts'
import { withList } from '../config/hermes-config.ts'
import { hermesConfigFile } from '../hermes/config.ts'
import type { Home } from '../hermes/home.ts'
import { droppedNotes, planWrites } from '../interop/mcp/changes.ts'
import { unmask } from '../store/masking.ts'
import type { Transaction } from '../store/transaction.ts'
import type { Found } from './finding.ts'

export interface Settings {
  readonly shown: PlannedSettings
  readonly addTo: (transaction: Transaction) => Transaction
}

/** Undefined if none of these needs any. Throws if the config cannot be changed. */
export function planSettings(home: Home, chosen: readonly Found[]): Settings | undefined {
  const servers = chosen.flatMap(({ server }) => server ?? [])
  const projects = chosen.flatMap(({ project }) => project ?? [])
  if (servers.length + projects.length === 0) return undefined

  const trusting = (fields: Fields): Fields =>
    projects.length > 0
      ? withList(fields, ['skills', 'trusted_project_dirs'], (old) => [...old, ...projects])
      : fields
  const writes = servers.map((server) => ({ ...server, isNew: true }))
  const plan = (earlier?: Fields): Transaction =>
    planWrites(home, '', writes, (fields) => trusting(earlier ?? fields))
  const alone = plan()

  return {
    shown: {
      servers: chosen
        .filter(({ server }) => server)
        .map(({ belonging: { name, detail } }) => ({ name, target: detail })),
      projects,
      notes: [...(alone.notes ?? []), ...droppedNotes(servers)],
    },
    addTo(transaction) {
      const file = hermesConfigFile(home)
      // Skills that come in off are written to the same file, which an operation changes only once.
      const edit = transaction.files.find(({ path }) => path === file)
      const edited = edit?.after ? transaction.contents.get(edit.after) : undefined
      const own = edited ? plan(parseSettings(decodeText(unmask(home, file, edited)))) : alone
      return {
        ...transaction,
        files: [...transaction.files.filter((other) => other !== edit), ...own.files],
        contents: new Map([...transaction.contents, ...own.contents]),
        secrets: { ...transaction.secrets, ...own.secrets },
      }
    },
  }
}
