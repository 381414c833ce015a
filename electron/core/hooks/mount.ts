// Whether Hermes sees a home from elsewhere, as in a container. Only what it has left there can tell.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { attempt } from '../base/errors.ts'
import { realLocation, toSlashes } from '../base/paths.ts'
import { asText, readOptionalJson } from '../base/text/json.ts'
import { rootOf, type Home } from '../hermes/home.ts'

/** Where Hermes' own image has the home, and what it writes there each time it starts. */
const IMAGE_HOME = '/opt/data'
const IMAGE_LOG = 'logs/container-boot.log'

type Reporter = 'composer' | 'rtk'

export interface Mount {
  /** The home's path as Hermes sees it. It may be the same. */
  readonly seenAs: string
  /** The file that tells of it. */
  readonly sign: string
  /** Why a plugin cannot work there, in its own words. */
  readonly problems: Readonly<Partial<Record<Reporter, string>>>
}

/** A plugin writes it while the paths that Satchel recorded do not hold, and deletes it once they do. */
export function noteFile(home: Home, reporter: Reporter): string {
  return path.join(home.satchel, 'elsewhere', `${reporter}.json`)
}

/** The copy of the command line that the composer falls back on. */
export function carriedEngineFolder(home: Home): string {
  return path.join(home.satchel, 'bin', 'engine')
}

export function readMount(home: Home): Mount | undefined {
  const [composer, rtk] = [readNote(home, 'composer'), readNote(home, 'rtk')]
  const found = composer ?? rtk ?? inHermesImage(home)
  return found && { ...found, problems: { composer: composer?.problem, rtk: rtk?.problem } }
}

type Sign = Pick<Mount, 'seenAs' | 'sign'>

function readNote(home: Home, reporter: Reporter): (Sign & { problem?: string }) | undefined {
  const sign = noteFile(home, reporter)
  const note = readOptionalJson(sign)
  const [seenAs, lacks] = [asText(note.home), asText(note.lacks)]
  if (!seenAs) return undefined
  // What is missing on both sides was only moved or deleted.
  const isElsewhere = !isHere(home, seenAs) || (lacks !== undefined && existsSync(lacks))
  return isElsewhere ? { seenAs, sign, problem: asText(note.problem) } : undefined
}

function inHermesImage(home: Home): Sign | undefined {
  const root = rootOf(home.root)
  const sign = path.join(root, IMAGE_LOG)
  const seenAs = path.posix.join(IMAGE_HOME, toSlashes(path.relative(root, home.root)))
  return existsSync(sign) && !isHere(home, seenAs) ? { seenAs, sign } : undefined
}

function isHere(home: Home, folder: string): boolean {
  return attempt(() => realLocation(folder)) === realLocation(home.root)
}
