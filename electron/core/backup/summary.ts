import type { BackupSummary } from '../../../shared/backup.ts'
import type { Entry } from '../../../shared/sources.ts'
import { nameOf } from '../base/paths.ts'
import { decodeText } from '../base/text/encoding.ts'
import { parseChecks } from '../config/checks-file.ts'
import { parseConfig } from '../config/parse.ts'
import { parseModes } from '../store/modes.ts'
import { parseSets } from '../store/sets.ts'
import { DOCUMENTS, type Backup } from './format.ts'

export function textOf({ documents }: Backup, part: keyof typeof DOCUMENTS): string {
  return decodeText(documents[part] ?? Buffer.alloc(0))
}

export function entriesOf(backup: Backup): readonly Entry[] {
  return parseConfig(textOf(backup, 'sources'), `The backup's ${DOCUMENTS.sources}`).entries
}

export function summarise(backup: Backup): BackupSummary {
  const { createdAt, home, skills, edits, bundled, off, bundles, servers, secrets, leftOut } =
    backup
  const { modes = null, sets = null } = backup.documents
  const { rules } = parseModes(modes, DOCUMENTS.modes)
  const namesOf = (things: readonly { name: string }[]): string[] => things.map(({ name }) => name)
  return {
    createdAt,
    madeOf: home,
    contents: {
      plugin: namesOf(entriesOf(backup)),
      skill: skills.map(({ key }) => nameOf(key)),
      edit: namesOf([...edits, ...bundled]),
      mode: [...rules.plugins.keys(), ...rules.skills.keys(), ...off],
      set: namesOf(parseSets(sets, DOCUMENTS.sets).sets),
      check: parseChecks(textOf(backup, 'checks'), DOCUMENTS.checks).checks.map(
        (one) => one.request,
      ),
      bundle: namesOf(bundles),
      server: namesOf(servers),
      lock: backup.isLocked ? [DOCUMENTS.lock] : [],
    },
    secrets,
    leftOut,
  }
}
