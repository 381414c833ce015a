// Says why Hermes will not load a skill or will misread it, and mends what can be mended.
import path from 'node:path'
import { SEVERITIES, type DoctorFinding, type TrialCounts } from '../../../shared/doctor.ts'
import type { LibrarySkill } from '../../../shared/library.ts'
import { compareText } from '../../../shared/words.ts'
import { inBatches } from '../base/batches.ts'
import { attempt, SatchelError, toProblem } from '../base/errors.ts'
import { sha256 } from '../base/hash.ts'
import { readPlainFile } from '../base/read-file.ts'
import { stampOf } from '../base/stamp.ts'
import { hermesVariables, readHermesConfig, type Variables } from '../hermes/config.ts'
import { hermesFacts, type HermesFacts } from '../hermes/facts.ts'
import type { Home } from '../hermes/home.ts'
import { loadEverySkill } from '../hermes/load-check.ts'
import { SKILL_FILE } from '../hermes/rules.ts'
import type { HermesView } from '../hermes/view.ts'
import { Library } from '../library/library.ts'
import type { ObserveOptions } from '../store/observe.ts'
import type { Transaction } from '../store/transaction.ts'
import { configFaults } from './config-faults.ts'
import { doubleFaults } from './doubles.ts'
import type { Sketch } from './duplicates.ts'
import { extensionFaults } from './extension-faults.ts'
import type { Fault, PlacedFault } from './fault.ts'
import { planFixes } from './fixes.ts'
import { bundledFaults, hookFaults, programFaults, walkFaults } from './home-faults.ts'
import { misnamedFaults } from './misnamed-files.ts'
import { mountFaults } from './mount-faults.ts'
import { NameClashes } from './name-clashes.ts'
import { unmetNeeds } from './needs.ts'
import { pluginFaults } from './plugin-faults.ts'
import { examineText, type Reading } from './reading.ts'
import { referenceFaults } from './reference-faults.ts'
import { repeatFaults } from './repeat-faults.ts'
import { withRisks } from './risks.ts'
import { scriptFaults } from './script-faults.ts'
import { SlashCommands } from './slash-commands.ts'
import { storeFaults } from './store-faults.ts'
import { takenFaults } from './taken-names.ts'
import { Trial } from './trial.ts'

/** What every skill is examined against. */
interface Surroundings {
  readonly view: HermesView
  readonly names: NameClashes
  readonly commands: SlashCommands
  readonly variables: Variables
  readonly facts: HermesFacts
}

interface Examined {
  readonly skill: LibrarySkill
  readonly faults: readonly Fault[]
  /** Only for a skill that is to be compared with the others. */
  readonly sketch?: Sketch
}

/** Keep one around: it reads again only the files that changed. */
export class Doctor {
  readonly #home: Home
  readonly #library: Library
  /** Only of files without faults. */
  readonly #readings = new Map<string, Reading & { readonly stamp: string }>()
  #trial?: Trial

  constructor(home: Home, library = new Library(home)) {
    this.#home = home
    this.#library = library
  }

  async examine(task: ObserveOptions = {}): Promise<DoctorFinding[]> {
    const { faults, folders } = await this.#faults(task)
    return faults.map((fault) => ({
      id: idOf(fault),
      code: fault.code,
      severity: fault.severity,
      name: fault.name,
      path: fault.path,
      message: fault.message,
      fix: fault.fix,
      advice: fault.advice,
      isSkill: folders.has(fault.path),
      isSafe: isSafe(fault),
      alternative: withAlternative(fault)
        .slice(1)
        .map((one) => ({ id: idOf(one), fix: one.fix ?? '' }))[0],
      risk: fault.risk,
      others: fault.others,
      hermesSays: fault.hermesSays,
    }))
  }

  /** Has the real Hermes load every skill. What fails is among the findings from then on. */
  async tryInHermes(task: ObserveOptions = {}): Promise<TrialCounts> {
    const { loaded, failures } = await loadEverySkill(this.#home, task)
    this.#trial = new Trial(failures, (await this.#faults(task)).faults)
    return { loaded, failed: failures.length }
  }

  /** Without `ids`, every safe fix. */
  async planFixes(ids: readonly string[] = [], task: ObserveOptions = {}): Promise<Transaction> {
    const { faults } = await this.#faults(task)
    const byId = new Map(faults.flatMap(withAlternative).map((fault) => [idOf(fault), fault]))
    const chosen =
      ids.length > 0 ? ids.map((id) => requireFixable(byId.get(id), id)) : faults.filter(isSafe)
    return planFixes(this.#home, chosen, task)
  }

  async #faults(task: ObserveOptions): Promise<{ faults: PlacedFault[]; folders: Set<string> }> {
    const home = this.#home
    // First, since finishing an interrupted change alters what there is to examine.
    const inStore = await storeFaults(home, task)
    // Without the config, nothing tells which skills Hermes sees.
    if (!attempt(() => readHermesConfig(home)))
      return { faults: [...inStore, ...configFaults(home)], folders: new Set() }
    const skills = this.#library.list()
    const { view } = this.#library
    const taken = takenFaults(home)
    const names = new NameClashes(home, view, skills, taken)
    const facts = hermesFacts(home)
    const commands = new SlashCommands(view, names, facts)
    const surroundings = { view, names, commands, facts, variables: hermesVariables(home) }
    const examined: Examined[] = []
    for await (const batch of inBatches(skills, { ...task, message: 'Examining skills' }))
      examined.push(...batch.map((skill) => this.#examineSkill(skill, surroundings)))

    const ofSkills = examined
      .flatMap(placed)
      .filter((one) => !(one.code === 'no-slash-command' && taken.has(one.path)))
    const doubles = doubleFaults(home, view)
    const doubled = new Set(doubles.map(({ name }) => name))
    const isSingle = ({ name }: PlacedFault): boolean => !doubled.has(name)
    const clashes = names.clashes().filter(isSingle)
    const told = new Set(clashes.map(({ step }) => step))
    const faults = [
      ...inStore,
      ...configFaults(home),
      ...programFaults(home),
      ...hookFaults(home),
      ...mountFaults(home),
      ...bundledFaults(home),
      ...referenceFaults(home, view),
      ...extensionFaults(home),
      ...walkFaults(home, view),
      ...misnamedFaults(home, view),
      ...ofSkills,
      ...pluginFaults(home, view, ofSkills),
      ...repeatFaults(home, examined).filter(isSingle),
      ...doubles,
      ...clashes,
      ...[...taken.values()].filter(({ step }) => !told.has(step)),
    ]
    const rank = ({ severity }: Fault): number => SEVERITIES.indexOf(severity)
    return {
      faults: (
        await withRisks(home, view, skills, this.#trial?.addTo(faults) ?? faults, task)
      ).toSorted((a, b) => rank(a) - rank(b) || compareText(a.path, b.path)),
      folders: new Set(skills.map(({ directory }) => directory)),
    }
  }

  #examineSkill(skill: LibrarySkill, surroundings: Surroundings): Examined {
    const { view, names, commands, variables, facts } = surroundings
    if (names.isHidden(skill)) return { skill, faults: [names.hiddenCopy(skill) ?? []].flat() }
    if (skill.isDisabled) return { skill, faults: [] }
    const { directory, name, origin, uses } = skill
    const { faults, needs, sketch, isForUser = false } = this.#read(directory, surroundings)
    // Hermes comes with skills for other systems and for services that few have. That is no fault.
    const isStock =
      uses === 0 &&
      origin.type !== 'plugin' &&
      (origin.type === 'bundled' || facts.bundledSkills.has(name))
    if (isStock) return { skill, faults: faults.filter(({ severity }) => severity !== 'info') }
    if (faults.some(({ code }) => code === 'other-platform')) return { skill, faults }
    const unmet = needs ? unmetNeeds(directory, needs, variables, facts) : []
    const others = [...scriptFaults(directory, view), ...commands.faults(skill, isForUser)]
    return { skill, faults: [...faults, ...unmet, ...others], sketch }
  }

  #read(directory: string, { view, names }: Surroundings): Reading {
    const file = path.join(directory, SKILL_FILE)
    const [stamp, known] = [stampOf(file), this.#readings.get(directory)]
    if (known?.stamp === stamp) return known
    // A dead link in its place has a finding of its own.
    if (!stamp) return { faults: [] }
    let data: Buffer
    try {
      data = readPlainFile(file)
    } catch (error) {
      const { message, hint: advice } = toProblem(error)
      return {
        faults: [{ code: 'unreadable', severity: 'error', message, advice, fix: null }],
      }
    }
    const reading = { stamp, ...examineText(directory, data, view, names) }
    if (reading.faults.length === 0) this.#readings.set(directory, structuredClone(reading))
    return reading
  }
}

function placed({ skill: { directory, name }, faults }: Examined): PlacedFault[] {
  return faults.map((fault) => ({ ...fault, path: directory, name }))
}

function idOf({ code, path: place, message }: PlacedFault): string {
  return sha256(`${code} ${place} ${message}`).slice(0, 8)
}

/** Its second way out is a fault of its own, with another id. */
function withAlternative(fault: PlacedFault): PlacedFault[] {
  const { code, severity, path: place, name, message, alternative } = fault
  if (!alternative) return [fault]
  return [
    fault,
    { code, severity, path: place, name, message: `${message} ${alternative.fix}`, ...alternative },
  ]
}

function isSafe({ fix, isChoice, risk }: Fault): boolean {
  return fix !== null && !isChoice && !risk
}

function requireFixable(fault: PlacedFault | undefined, id: string): PlacedFault {
  if (fault?.fix) return fault
  throw new SatchelError(
    'not-found',
    fault ? `Satchel has no fix for ${id}.` : `There is no finding ${id}.`,
    fault?.advice ?? 'It may have been mended. Look again.',
  )
}
