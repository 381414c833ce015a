// Imports that `npx skills` or Hermes' hub has installed once more.
import { attempt } from '../base/errors.ts'
import { fileIn, isSameTree } from '../base/tree.ts'
import type { Home } from '../hermes/home.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import type { HermesView, ListedSkill } from '../hermes/view.ts'
import { fileTransaction } from '../store/file-changes.ts'
import { directoryOf } from '../store/place.ts'
import type { ItemRecord } from '../store/records.ts'
import { readTree } from '../store/skill-folder.ts'
import { readState } from '../store/state.ts'
import { Copies, isSameAddress, type Copy } from '../sync/adoption/copies.ts'
import type { PlacedFault } from './fault.ts'

export function doubleFaults(home: Home, view: HermesView): PlacedFault[] {
  const inHome = view.skills
    .values()
    .filter(({ source, key, owner }) => source.role === 'home' && key === owner)
  const namesakes = [...Map.groupBy(inHome, ({ name }) => name).values()].filter(
    ({ length }) => length > 1,
  )
  if (namesakes.length === 0) return []
  const [{ items }, copies] = [readState(home), new Copies(home)]
  return namesakes.flatMap((skills) => {
    const [record] = skills.flatMap(({ key }) => items.get(key) ?? [])
    if (!record) return []
    return skills
      .filter(({ key }) => !items.has(key))
      .flatMap(
        (skill) => attempt(() => doubleOf(home, record, skill, copies.describe(skill))) ?? [],
      )
  })
}

function doubleOf(
  home: Home,
  record: ItemRecord,
  { name, directory }: ListedSkill,
  { form, key, folder, hub, recorded }: Copy,
): PlacedFault | undefined {
  if (form !== 'link' && form !== 'folder') return undefined
  const imported = directoryOf(home, record.key)
  const [theirs, ours] = [readTree(folder, null), readTree(imported, record)]
  const isRecorded = recorded && isSameAddress(recorded.address, record.address ?? '')
  const isSameText = fileIn(theirs, SKILL_FILE)?.hash === record.originHash
  if (!isRecorded && !(form === 'link' && isSameText)) return undefined

  const installer = hub ? "Hermes' hub" : '"npx skills"'
  const what = form === 'link' ? 'link' : 'copy'
  return {
    code: 'installed-twice',
    severity: 'error',
    path: directory,
    name,
    others: [imported],
    message: `Hermes has ${name} twice: as the import ${record.key}, and as the ${what} ${key}${isRecorded ? `, which ${installer} has put there, and may again at its next update` : ''}.`,
    fix:
      form === 'link'
        ? `Remove the link. ${folder} stays as it is.`
        : 'Remove the copy. History keeps it.',
    advice: hub && `Run "hermes skills uninstall ${hub.name}", so that the hub forgets it too.`,
    isChoice: form === 'folder' && ![ours, record.base].some((tree) => isSameTree(tree, theirs)),
    plan: () => {
      const before = { key, tree: readTree(directory, null), record: null }
      const skills = [{ before, after: { ...before, tree: null } }]
      return { ...fileTransaction(home, `Remove the second ${name}`, []), skills }
    },
  }
}
