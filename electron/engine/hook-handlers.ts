import type { EngineChannel, Handlers } from '../../shared/ipc.ts'
import { refreshCarriedEngine } from '../core/app/carried-engine.ts'
import type { Task } from '../core/base/task.ts'
import { readOnDemandState } from '../core/compose/on-demand-state.ts'
import type { Home } from '../core/hermes/home.ts'
import { hookStatus, planInstall, planRemove, proveHook } from '../core/hooks/installer.ts'
import { refreshLauncher } from '../core/hooks/launcher.ts'
import { CLI_SCRIPT } from './cli-script.ts'
import type { OnScreen } from './on-screen.ts'

export function hookHandlers(
  home: Home,
  onScreen: OnScreen,
): Handlers<EngineChannel & `${'hooks' | 'proposal'}.${string}`, Task> {
  refreshLauncher(home, CLI_SCRIPT)
  void refreshCarriedEngine(home)
  return {
    'hooks.status': ({ hook }) => hookStatus(home, hook),
    'hooks.onDemand': () => readOnDemandState(home),
    'hooks.prove': ({ hook }, task) => proveHook(home, hook, task),
    'hooks.propose': ({ hook, action, replaceRivals }, task) =>
      onScreen.propose(
        (now) =>
          action === 'remove'
            ? planRemove(home, hook)
            : planInstall(home, hook, { ...now, replaceRivals }),
        task,
      ),
    async 'proposal.apply'({ id }, task) {
      const committed = await onScreen.apply(id, [], task)
      refreshLauncher(home, CLI_SCRIPT)
      await refreshCarriedEngine(home, task)
      return committed
    },
  }
}
