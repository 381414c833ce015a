import { _electron, type ElectronApplication } from '@playwright/test'
import { findElectron } from '../scripts/setup/electron.ts'
import { ROOT } from '../scripts/setup/paths.ts'
import { electronFlags } from '../scripts/setup/system.ts'

/** Starts the built app, or the packaged one that `program` names. */
export function launchApp(
  dataFolder: string,
  home?: string,
  program?: string,
): Promise<ElectronApplication> {
  return _electron.launch({
    executablePath: program ?? findElectron(),
    args: [
      ...(program ? [] : [ROOT]),
      ...electronFlags(),
      `--user-data-dir=${dataFolder}`,
      ...(home ? [`--hermes-home=${home}`] : []),
    ],
    colorScheme: null,
  })
}
