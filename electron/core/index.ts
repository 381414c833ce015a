// What the package exports to other programs.
export type * from '../../shared/plan.ts'
export type * from '../../shared/problem.ts'
export type * from '../../shared/sources.ts'
export { SatchelError } from './errors.ts'
export { resolveHome, type Home } from './hermes/home.ts'
export { applyPlan as apply, type ApplyOptions } from './sync/apply.ts'
export { makePlan as plan, type PlanOptions, type PreparedPlan } from './sync/plan.ts'
