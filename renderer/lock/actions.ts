import { runChange } from '../app/run-change.ts'
import { announcing } from '../history/announce.ts'
import { startJob } from '../plan/store.ts'

export function setLock(isOn: boolean): Promise<boolean> {
  const onDone = announcing(isOn ? 'Locked the plugins as they are' : 'Removed the lock')
  return runChange('lock.set', { isOn }, { onDone })
}

/** The plan shows where edits are kept. */
export function installLock(): Promise<void> {
  return startJob({
    request: { type: 'frozen', keepEdits: true },
    title: 'Install what the lock has',
    verb: 'Install',
    doneMessage: 'Installed what the lock has',
  })
}
