// Deleting, renaming and moving any skill. Each takes the folders of skills that Hermes lists.
import type { ManageRequest } from '../../../../shared/manage.ts'
import { describeKeeping, type TakenName } from '../../../../shared/names.ts'
import { someOf } from '../../../../shared/words.ts'
import { SatchelError } from '../../base/errors.ts'
import { joinPath, nameOf, parentOf } from '../../base/paths.ts'
import type { Home } from '../../hermes/home.ts'
import { fileTransaction } from '../../store/file-changes.ts'
import { readState } from '../../store/state.ts'
import type { Transaction } from '../../store/transaction.ts'
import { withNamesKept } from '../../sync/naming/taken.ts'
import {
  parseCategory,
  renameFault,
  requireCategory,
  requireNoLink,
  requireVacant,
} from './checks.ts'
import {
  keyIn,
  planRearrangement,
  sceneOf,
  skillsAt,
  type ManageOptions,
  type Scene,
  type Step,
} from './rearrangement.ts'
import { planRestore } from './restore.ts'

export async function planManaging(
  home: Home,
  request: ManageRequest,
  options: ManageOptions = {},
): Promise<Transaction> {
  switch (request.type) {
    case 'delete':
      return planDelete(home, request.skills, options)
    case 'rename':
      return planRename(home, request.skill, request.name, options)
    case 'move':
      return planMove(home, request.skills, request.category, options)
    case 'restore':
      return planRestore(home, request.skills)
  }
}

/** Throws what is wrong with the name or the category, without working out the change. */
export function checkManaging(home: Home, request: ManageRequest): void {
  if (request.type === 'rename') renameSteps(sceneOf(home), request.skill, request.name)
  if (request.type === 'move') moveSteps(sceneOf(home), request.skills, request.category)
}

export async function planDelete(
  home: Home,
  directories: readonly string[],
  options: ManageOptions = {},
): Promise<Transaction> {
  const scene = sceneOf(home)
  const steps = skillsAt(scene, directories).map((one) => ({ ...one, to: null }))
  return planRearrangement(scene, `Delete ${namesOf(steps)}`, steps, options)
}

/** Its folder gets the name too, since Hermes' own tools find a skill by that. */
export async function planRename(
  home: Home,
  directory: string,
  name: string,
  options: ManageOptions = {},
): Promise<Transaction> {
  const scene = sceneOf(home)
  const steps = renameSteps(scene, directory, name)
  const plan = await planRearrangement(scene, `Rename ${namesOf(steps)} to ${name}`, steps, options)
  const { disabled } = scene.view.settings
  const turnsOff = disabled.has(name) && !steps.some(({ from }) => disabled.has(from.name))
  const note = `Hermes' config lists ${name} as disabled, so it is off under that name.`
  return turnsOff ? { ...plan, notes: [...(plan.notes ?? []), note] } : plan
}

/** A skill in an external folder stays in that folder. */
export async function planMove(
  home: Home,
  directories: readonly string[],
  category: string,
  options: ManageOptions = {},
): Promise<Transaction> {
  const scene = sceneOf(home)
  const steps = moveSteps(scene, directories, category)
  const title = `Move ${namesOf(steps)} to ${parseCategory(category) || 'the top level'}`
  return planRearrangement(scene, title, steps, options)
}

/** The usual answer to a name that Hermes has taken. */
export function planGiveWay(
  home: Home,
  { key, name, instead }: TakenName,
  options: ManageOptions = {},
): Promise<Transaction> {
  const title =
    instead.name === name ? `Move ${name} to ${instead.key}` : `Rename ${name} to ${instead.name}`
  return planRearrangement(
    sceneOf(home),
    title,
    [{ from: { key, name }, to: instead, owner: key }],
    options,
  )
}

/** The other answer. */
export function planKeepName(home: Home, taken: TakenName): Transaction {
  const empty = fileTransaction(home, `Let ${taken.name} of ${taken.entry} keep its name`, [])
  return withNamesKept(home, readState(home), { ...empty, notes: [describeKeeping(taken)] }, [
    taken,
  ])
}

function renameSteps(scene: Scene, directory: string, name: string): Step[] {
  return skillsAt(scene, [directory]).map(({ from, owner }) => {
    const to = { name, key: joinPath(parentOf(from.key), name) }
    const isSame = from.name === name && from.key === to.key
    const fault = isSame
      ? `It is called ${name} already.`
      : renameFault(scene, { from, owner }, name)
    if (fault) throw new SatchelError('bad-input', fault, 'Give it another name.')
    requireNoLink(directory, from.name)
    requireVacant(scene, from, to)
    return { from, to, owner }
  })
}

function moveSteps(scene: Scene, directories: readonly string[], text: string): Step[] {
  const [category, skills] = [parseCategory(text), skillsAt(scene, directories)]
  for (const root of new Set(skills.map(({ skill }) => skill.root)))
    requireCategory(scene, root, category)
  const arriving = new Map<string, string>()
  const steps = skills.flatMap(({ skill, from, owner }): Step[] => {
    const to = { ...from, key: keyIn(scene.home, skill.root, joinPath(category, nameOf(from.key))) }
    if (to.key === from.key) return []
    const other = arriving.get(to.key.toLowerCase())
    if (other)
      throw new SatchelError(
        'in-the-way',
        `${other} and ${from.key} would get the same folder.`,
        'Rename one of them first.',
      )
    arriving.set(to.key.toLowerCase(), from.key)
    requireVacant(scene, from, to)
    return [{ from, to, owner }]
  })
  if (steps.length > 0) return steps
  throw new SatchelError(
    'bad-input',
    `${namesOf(skills)} ${skills.length === 1 ? 'is' : 'are'} there already.`,
    'Choose another category.',
  )
}

function namesOf(steps: readonly Pick<Step, 'from'>[]): string {
  return someOf(
    steps.map(({ from }) => from.name),
    3,
  )
}
