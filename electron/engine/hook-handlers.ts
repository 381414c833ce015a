import type { EngineChannel, Handlers } from '../../shared/ipc.ts'
import type { Task } from '../core/base/task.ts'
import type { Home } from '../core/hermes/home.ts'
import { hookStatus, planInstall, planRemove, proveHook } from '../core/hooks/installer.ts'
import { keepLauncher } from '../core/hooks/launcher.ts'
import { CLI_SCRIPT } from './cli-script.ts'
import type { Proposals } from './proposals.ts'

export function hookHandlers(
  home: Home,
  proposals: Proposals,
): Handlers<EngineChannel & `${'hooks' | 'proposal'}.${string}`, Task> {
  keepLauncher(home, CLI_SCRIPT)
  return {
    'hooks.status': ({ hook }) => hookStatus(home, hook),
    'hooks.prove': ({ hook }, task) => proveHook(home, hook, task),
    'hooks.propose': async ({ hook, action, replaceRivals }, task) =>
      proposals.show(
        action === 'remove'
          ? planRemove(home, hook)
          : await planInstall(home, hook, { ...task, replaceRivals }),
      ),
    async 'proposal.apply'({ id }) {
      const committed = await proposals.apply(id)
      keepLauncher(home, CLI_SCRIPT)
      return committed
    },
  }
}
