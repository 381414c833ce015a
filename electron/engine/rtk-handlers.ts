import type { EngineChannel, Handlers } from '../../shared/ipc.ts'
import { applyChange } from '../core/actions/run.ts'
import type { Task } from '../core/base/task.ts'
import type { Home } from '../core/hermes/home.ts'
import { previewRtk } from '../core/hooks/rtk/preview.ts'
import { planSwitchFilter, programWrite, rtkOverview } from '../core/hooks/rtk/settings.ts'
import { fileTransaction } from '../core/store/file-changes.ts'

export function rtkHandlers(home: Home): Handlers<EngineChannel & `rtk.${string}`, Task> {
  return {
    'rtk.overview': () => rtkOverview(home),
    'rtk.choose': ({ program }) =>
      applyChange(home, async () =>
        fileTransaction(home, 'Choose the rtk program', [await programWrite(home, program)]),
      ),
    'rtk.switch': ({ filter, isOn }) =>
      applyChange(home, () => planSwitchFilter(home, filter, isOn)),
    'rtk.samples': async () =>
      (await import('../core/hooks/rtk/samples.json', { with: { type: 'json' } })).default,
    'rtk.preview': async (one, task) => (await previewRtk(home, [one], task))[0] ?? {},
  }
}
