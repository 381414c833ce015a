import type { EngineChannel, Handlers } from '../../shared/ipc.ts'
import { failuresOf } from '../../shared/plan.ts'
import { compareText } from '../../shared/words.ts'
import { plain } from '../core/actions/prepared.ts'
import { run } from '../core/actions/run.ts'
import type { LiveHome } from '../core/app/live-home.ts'
import type { Task } from '../core/base/task.ts'
import { readBudget } from '../core/budget/budget.ts'
import { reachOf } from '../core/budget/reach.ts'
import { checkDraft } from '../core/doctor/draft.ts'
import { readArchive } from '../core/hermes/archive.ts'
import { configFault } from '../core/hermes/config.ts'
import type { Home } from '../core/hermes/home.ts'
import { pickSkills } from '../core/hermes/skill-lookup.ts'
import { planDraft } from '../core/library/edit.ts'
import type { Library } from '../core/library/library.ts'
import { checkManaging, planManaging } from '../core/library/manage/manage.ts'
import { planModes } from '../core/library/modes.ts'
import { otherHome, planCopy } from '../core/library/profile-copy.ts'
import { listSkillFiles, readSkillFile } from '../core/library/skill-files.ts'
import { searchTexts } from '../core/library/text-search.ts'
import { readNewPluginMode } from '../core/requests/plugin-modes.ts'
import { modesFault } from '../core/store/modes.ts'
import { changeModes } from './mode-change.ts'
import type { OnScreen } from './on-screen.ts'
import { countInWorker } from './token-counter.ts'

export function libraryHandlers(
  home: Home,
  library: Library,
  live: LiveHome,
  onScreen: OnScreen,
): Handlers<EngineChannel & `${'library' | 'modes'}.${string}`, Task> {
  return {
    'library.list': () =>
      live
        .skills()
        .map((skill) => [skill.name.toLowerCase(), skill] as const)
        .toSorted(([a], [b]) => compareText(a, b))
        .map(([, skill]) => skill),
    'library.configFault': () => configFault(home) ?? null,
    'library.files': ({ directory }) => listSkillFiles(library.require(directory)),
    'library.read': ({ directory, file }) => readSkillFile(library.require(directory), file),
    'library.check': (draft) =>
      checkDraft(home, library.view.namespace, {
        ...draft,
        directory: draft.directory && library.require(draft.directory),
      }),
    async 'library.save'(draft) {
      if (draft.directory) library.require(draft.directory)
      const { view, outcome } = await run(
        home,
        plain(() => planDraft(home, library.look().namespace, draft)),
      )
      const notices = [...(outcome.notices ?? []), ...(view.notes ?? [])]
      return { ...outcome, notices, directory: view.directory }
    },
    async 'library.copy'({ skills, profile }, task) {
      const to = otherHome(home, profile)
      const plan = plain(() => planCopy(home, to, pickSkills(home, library.list(), skills)))
      const { view, outcome } = await run(to, plan, task)
      const problems = outcome.missed.map(({ key, problem }) => `${key}: ${problem.message}`)
      const copied = view.skills.length - failuresOf(outcome).size
      return { copied, notes: [...problems, ...(view.notes ?? [])] }
    },
    'library.searchTexts': ({ query }, { signal }) =>
      searchTexts([...library.view.skills.keys()], query, signal),
    'library.propose': ({ request }, task) =>
      onScreen.propose((now) => planManaging(home, request, now), task),
    'library.checkRequest': ({ request }) => checkManaging(home, request),
    'library.archive': () => readArchive(home),
    'library.budget': () => readBudget(home, library.list(), countInWorker),
    'modes.reach': ({ directory }) =>
      directory ? reachOf(home, live.currentSkills(), directory) : 'hint',
    'modes.fault': () => modesFault(home) ?? null,
    'modes.default': () => readNewPluginMode(home, () => library.view),
    async 'modes.set'({ choices, title }) {
      const { notes, ...done } = await changeModes(home, () =>
        planModes(home, library, choices, title),
      )
      return { ...done, notices: [...(done.notices ?? []), ...notes] }
    },
  }
}
