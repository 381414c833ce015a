// The two writes that bundled skills need besides an operation's own.
import { someOf } from '../../../../shared/words.ts'
import { attempt, changedMeanwhile, toProblem } from '../../base/errors.ts'
import { readIfExists, replaceFile } from '../../base/files.ts'
import { twice } from '../../base/patience.ts'
import {
  bundledManifestFile,
  bundledManifestText,
  parseBundledManifest,
} from '../../hermes/bundled-manifest.ts'
import type { Home } from '../../hermes/home.ts'
import { appendToJournal, type CommitRecord } from '../journal.ts'
import { Objects } from '../objects.ts'
import type { Operation, State } from '../records.ts'
import { Survey, type SurveyInput } from './survey.ts'

/**
 * For the holder of the lock, at each look: keeps the versions of bundled skills while they can
 * still be had. That is no operation, so History does not list it and no plan goes stale by it.
 */
export function recordBundled(input: SurveyInput): State {
  const { home, database } = input
  const survey = new Survey(input)
  const { stamp, skills } = survey.shipment ?? {}
  const isNewShipment = skills && (!stamp || stamp !== database.shipmentStamp())
  // Hermes may copy these in, and be upgraded again, before the next look.
  for (const skill of isNewShipment ? skills.values() : [])
    attempt(() => survey.learn(skill.version()))

  const objects = new Objects(home)
  for (const [hash, data] of survey.contents) objects.put(hash, data)
  if (survey.news.size > 0) {
    const marks = [...survey.news.values()]
    appendToJournal(home, { type: 'adopt', entries: [], items: [], marks })
    database.catchUp()
  }
  if (isNewShipment && stamp) database.stampShipment(stamp)
  return survey.state
}

/** Brings Hermes' manifest in line with what is in effect of an operation. Gives what went wrong. */
export function settleBundled(home: Home, { marks }: Operation, record: CommitRecord): string[] {
  const lines = marks.flatMap(({ before, after }, position) => {
    const [old, latest] = [before, after].map((one) => (one?.type === 'bundled' ? one : undefined))
    const name = (latest ?? old)?.name
    const isChange = old?.listed !== latest?.listed && !record.dropped?.marks.includes(position)
    return name !== undefined && isChange ? [{ name, listed: latest?.listed }] : []
  })
  if (lines.length === 0) return []

  const file = bundledManifestFile(home)
  try {
    twice(() => {
      const original = readIfExists(file)
      const manifest = parseBundledManifest(original)
      for (const { name, listed } of lines)
        if (listed === undefined) manifest.delete(name)
        else manifest.set(name, listed)
      const check = (): void => {
        if (readIfExists(file)?.toString() !== original?.toString()) throw changedMeanwhile(file)
      }
      replaceFile(file, bundledManifestText(manifest), { check, isUnderLock: true })
    })
    return []
  } catch (error) {
    const { message } = toProblem(error, file)
    const names = someOf(lines.map(({ name }) => name))
    return [
      `Hermes' manifest could not be rewritten, so edits to ${names} are measured from the same version as before. ${message}`,
    ]
  }
}
