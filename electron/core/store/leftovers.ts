// What earlier operations have left in staging. It is in no one's way, and is tried at each run.
import { readdirSync } from 'node:fs'
import path from 'node:path'
import type { Problem } from '../../../shared/problem.ts'
import { attempt, ifExists, toProblem } from '../base/errors.ts'
import { isPresent, move, remove, removeEmptyFolders } from '../base/folders.ts'
import { Patience } from '../base/patience.ts'
import type { Task } from '../base/task.ts'
import type { Home } from '../hermes/home.ts'
import type { StateDatabase } from './database.ts'
import { Objects } from './objects.ts'
import type { Operation, Stranded } from './records.ts'
import { describeStranded } from './settlement.ts'
import { Staging, stagingRoot } from './staging.ts'
import { Swap } from './swap.ts'

export interface Leftover {
  readonly folder: string
  /** The skill that some of it belongs to. Without one, it only takes up space. */
  readonly stranded?: Stranded
  readonly problem: Problem
}

/** Puts back, carries on and deletes what it can, and gives what is still there. */
export function clearLeftovers(
  home: Home,
  database: StateDatabase,
  tell?: Task['onWarning'],
): Leftover[] {
  const root = stagingRoot(home)
  const names = attempt(() => readdirSync(root))
  if (!names) return []
  const left = names.flatMap((name): Leftover[] => {
    const staging = new Staging(home, { staging: name })
    try {
      const operation = database.operation(Number.parseInt(name) || 0)
      const isKnown = operation?.staging === name
      const stuck = isKnown ? retryStranded(home, operation, tell) : []
      if (!isKnown) rescue(home, staging, tell)
      if (stuck.length === 0) staging.clear()
      return stuck
    } catch (error) {
      return [{ folder: staging.main, problem: toProblem(error) }]
    }
  })
  removeEmptyFolders(root, home.satchel)
  return left
}

function retryStranded(home: Home, operation: Operation, tell: Task['onWarning']): Leftover[] {
  const context = {
    home,
    operation,
    objects: new Objects(home),
    staging: new Staging(home, operation),
    patience: new Patience(0),
  }
  return (operation.stranded ?? []).flatMap((stranded) => {
    const swap = new Swap(context, stranded.position, stranded.change)
    try {
      if (stranded.kind === 'skill') swap.putBack()
      else swap.carryOver()
      attempt(() => remove(swap.old))
      if (isPresent(swap.setAside))
        tell?.(`Files of ${stranded.key} are set aside in ${swap.setAside}.`)
      return []
    } catch (error) {
      const problem = describeStranded({ ...stranded, problem: toProblem(error) }, swap.old)
      return [{ folder: swap.old, stranded, problem }]
    }
  })
}

/** With its record lost, there is no telling whether a swapped-out folder is stored anywhere else. */
function rescue(home: Home, { folders }: Staging, tell: Task['onWarning']): void {
  const rescued = path.join(home.satchel, 'rescued')
  for (const [index, folder] of folders.entries()) {
    // Journal format 1 had these directly in the root, and did not store all that was in them.
    const old = ['old', 'spent'].includes(path.basename(folder)) ? folder : path.join(folder, 'old')
    if (!ifExists(() => readdirSync(old).length)) continue
    const name = `${new Date().toISOString().replaceAll(':', '-')}-${index}`
    move(old, path.join(rescued, name), rescued, new Patience(0))
    tell?.(`What an earlier change left behind is kept in ${path.join(rescued, name)}.`)
  }
}
