// `satchel/rtk/`, which the plugin reads and writes too.
import path from 'node:path'
import * as z from 'zod/mini'
import type { RtkFilter, RtkOverview } from '../../../../shared/rtk.ts'
import { SatchelError } from '../../base/errors.ts'
import { readLines } from '../../base/text/json-lines.ts'
import { readOptionalJson } from '../../base/text/json.ts'
import type { Home } from '../../hermes/home.ts'
import { pythonSource } from '../../hermes/python-sources.ts'
import { fileTransaction, type FileWrite } from '../../store/file-changes.ts'
import type { Transaction } from '../../store/transaction.ts'
import { findRtk, INSTALL_COMMAND, requireRtk } from './program.ts'

const RTK_SETTINGS = z.object({
  program: z.catch(z.optional(z.string().check(z.minLength(1))), undefined),
  off: z.catch(z.array(z.string()), []),
})

type RtkSettings = z.output<typeof RTK_SETTINGS>

const CHARACTERS_PER_TOKEN = 4

export const rtkFolder = (home: Home): string => path.join(home.satchel, 'rtk')
export const savingsFile = (home: Home): string => path.join(rtkFolder(home), 'savings.jsonl')
const settingsFile = (home: Home): string => path.join(rtkFolder(home), 'settings.json')

export function readRtkSettings(home: Home): RtkSettings {
  return RTK_SETTINGS.parse(readOptionalJson(settingsFile(home)))
}

function settingsWrite(home: Home, change: Partial<RtkSettings>): FileWrite {
  return {
    path: settingsFile(home),
    data: Buffer.from(`${JSON.stringify({ ...readRtkSettings(home), ...change }, null, 2)}\n`),
  }
}

/** Records where rtk is, since Hermes may run with another PATH. */
export async function programWrite(home: Home, chosen?: string): Promise<FileWrite> {
  return settingsWrite(home, {
    program: await requireRtk({ chosen, recorded: readRtkSettings(home).program }),
  })
}

export function planSwitchFilter(home: Home, id: string, isOn: boolean): Transaction {
  const filters = rtkFilters(home)
  const ids = filters.map((filter) => filter.id)
  const never = filters.find((filter) => filter.id === id)?.never
  if (never && isOn) throw new SatchelError('refused', `The ${id} filter is never used.`, never)
  if (!ids.includes(id))
    throw new SatchelError(
      'bad-input',
      `There is no filter "${id}".`,
      `Choose from: ${ids.join(', ')}`,
    )
  const others = readRtkSettings(home).off.filter((other) => other !== id)
  return fileTransaction(home, `Switch the ${id} filter ${isOn ? 'on' : 'off'}`, [
    settingsWrite(home, { off: isOn ? others : [...others, id] }),
  ])
}

export function rtkFilters(home: Home): RtkFilter[] {
  const table: Pick<RtkFilter, 'id' | 'command' | 'expects' | 'never'>[] = JSON.parse(
    pythonSource('satchel_rtk/filters.json'),
  )
  const { off } = readRtkSettings(home)
  const uses = Map.groupBy(readLines(savingsFile(home)), ({ filter }) => filter)
  return table.map(({ id, command, expects, never }) => {
    const own = uses.get(id) ?? []
    const saved = own.reduce(
      (sum, { before, after }) => sum + (Number(before) - Number(after) || 0),
      0,
    )
    return {
      id,
      command,
      expects,
      never,
      isOn: !never && !off.includes(id),
      uses: own.length,
      tokensSaved: Math.round(saved / CHARACTERS_PER_TOKEN),
    }
  })
}

export async function rtkOverview(home: Home): Promise<RtkOverview> {
  const filters = rtkFilters(home)
  return {
    ...(await findRtk(readRtkSettings(home).program)),
    installCommand: INSTALL_COMMAND,
    filters,
    tokensSaved: filters.reduce((sum, { tokensSaved }) => sum + tokensSaved, 0),
  }
}
