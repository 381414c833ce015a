import path from 'node:path'
import type { LibrarySkill } from '../../../shared/library.ts'
import { someOf } from '../../../shared/words.ts'
import { editHermesConfig, withList } from '../config/hermes-config.ts'
import type { Home } from '../hermes/home.ts'
import { fileTransaction } from '../store/file-changes.ts'
import type { Transaction } from '../store/transaction.ts'

/** Edits `skills.disabled` in Hermes' config. The skills' files stay as they are. */
export function planSwitch(
  home: Home,
  skills: readonly Pick<LibrarySkill, 'name' | 'directory'>[],
  isOn: boolean,
): Transaction {
  const names = new Set(skills.map(({ name }) => name))
  // Hermes leaves a skill out of its index for its folder's name too.
  const folders = new Set(skills.map(({ directory }) => path.basename(directory)))
  const config = editHermesConfig(home, (fields) =>
    withList(fields, ['skills', 'disabled'], (disabled) =>
      isOn
        ? disabled.filter((name) => !names.has(name.trim()) && !folders.has(name.trim()))
        : [...disabled, ...names.difference(new Set(disabled))],
    ),
  )
  return fileTransaction(home, `${isOn ? 'Enable' : 'Disable'} ${someOf([...names], 3)}`, config)
}
