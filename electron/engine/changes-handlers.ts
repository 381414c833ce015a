import type { EngineChannel, Handlers } from '../../shared/ipc.ts'
import { applyChange } from '../core/actions/run.ts'
import type { LiveHome } from '../core/app/live-home.ts'
import type { Task } from '../core/base/task.ts'
import { planResolve, planRevert, requireUnchanged } from '../core/changes/actions.ts'
import { compareFile, describeChanges, openSkill } from '../core/changes/edited-skill.ts'
import { patchForUpstream } from '../core/changes/patch.ts'
import type { Home } from '../core/hermes/home.ts'

export function changesHandlers(
  home: Home,
  live: LiveHome,
): Handlers<EngineChannel & `changes.${string}`, Task> {
  return {
    'changes.list': async () =>
      (await live.status()).filter(({ state }) => state !== 'clean' && state !== 'unmanaged'),
    'changes.skill': ({ key }) => describeChanges(openSkill(home, key)),
    'changes.file': ({ key, path }) => compareFile(openSkill(home, key), path),
    'changes.patch': ({ key }) => patchForUpstream(openSkill(home, key)),
    'changes.resolve': ({ key, digest, answer }) =>
      applyChange(home, () => planResolve(requireUnchanged(openSkill(home, key), digest), answer)),
    'changes.revert': ({ key, digest, path }) =>
      applyChange(home, () => planRevert(requireUnchanged(openSkill(home, key), digest), path)),
  }
}
