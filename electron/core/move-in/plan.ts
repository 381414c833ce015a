// One plan for all that the user chose to bring.
import type { MoveInRequest } from '../../../shared/move-in.ts'
import type { Entry } from '../../../shared/sources.ts'
import { someOf } from '../../../shared/words.ts'
import { SatchelError, toProblem } from '../base/errors.ts'
import type { Home } from '../hermes/home.ts'
import { freeName } from '../requests/imports.ts'
import { planFromDraft, type PlanOptions } from '../requests/make-plan.ts'
import { withOptions, type Configured } from '../requests/options.ts'
import { knownEntries, type PlanDraft, type PreparedPlan } from '../sync/plan.ts'
import { planEntries, type PlanningContext } from '../sync/planner.ts'
import type { Found } from './finding.ts'
import { planSettings } from './settings.ts'
import { findAll, type SurveyOptions } from './survey.ts'

/** What is here already is passed over. */
export async function planMoveIn(
  home: Home,
  request: MoveInRequest,
  options: PlanOptions & SurveyOptions = {},
): Promise<PreparedPlan> {
  const { found } = await findAll(home, options)
  const gone = request.ids.filter((id) => !found.some(({ belonging }) => belonging.id === id))
  if (gone.length > 0)
    throw new SatchelError(
      'not-found',
      `${someOf(gone)} can no longer be brought over.`,
      'Start Move in again, to see what is there now.',
    )
  const chosen = found.filter(
    ({ belonging: { id, state } }) => state !== 'here' && request.ids.includes(id),
  )
  const prepared = await planFromDraft(home, request, options, (configured, context) =>
    draftEntries(chosen, knownEntries(configured, context.state), context),
  )
  const { plan } = prepared
  try {
    const settings = planSettings(home, chosen)
    return {
      ...prepared,
      plan: { ...plan, settings: settings?.shown },
      withSettings: settings?.addTo,
    }
  } catch (error) {
    if (plan.entries.length === 0) throw error
    const warning = `No server or project is added to Hermes' config. ${toProblem(error).message}`
    return { ...prepared, plan: { ...plan, warnings: [...plan.warnings, warning] } }
  }
}

async function draftEntries(
  chosen: readonly Found[],
  known: readonly Entry[],
  context: PlanningContext,
): Promise<PlanDraft> {
  const entries: Entry[] = []
  const secrets: Configured['secrets'][] = []
  const warnings: string[] = []
  for (const { entry: wanted, isKnown, options = {} } of chosen) {
    if (!wanted) continue
    const name = isKnown
      ? wanted.name
      : freeName(context.cache.home, wanted.name, [...known, ...entries])
    let entry = { ...wanted, name }
    // One at a time, so that an option which the plugin has dropped costs no other.
    for (const [key, value] of Object.entries(options)) {
      try {
        const configured = await withOptions(entry, { [key]: value }, context)
        entry = configured.entry
        secrets.push(configured.secrets)
      } catch (error) {
        context.task.signal?.throwIfAborted()
        if (toProblem(error).code === 'bad-input')
          warnings.push(`${name} does not take the value that Claude Code has for "${key}".`)
      }
    }
    entries.push(entry)
  }
  const names = chosen.map(({ belonging: { kind, name } }) =>
    kind === 'personal' ? 'your own skills' : name,
  )
  return {
    title: `Move in ${someOf(names, 3)}`,
    work: await planEntries(entries, context),
    configEdit: { put: entries },
    secrets: Object.fromEntries(secrets.flatMap((some) => Object.entries(some))),
    warnings,
  }
}
