// A README may clone a repository and then install from the clone, which was never made here.
import { attempt } from '../../base/errors.ts'
import { isGitUrl, repositoryName } from '../reference.ts'
import { readArguments, type Flag } from './words.ts'

const BRANCH: Flag = { names: ['-b', '--branch'], takes: 'one' }
/** The others change only how much git downloads, or says. */
const FLAGS: Flag[] = [
  BRANCH,
  { names: ['--depth', '--filter'], takes: 'one' },
  { names: ['--single-branch', '--recursive', '--recurse-submodules', '-q', '--quiet'] },
]

export interface Clone {
  readonly address: string
  readonly folder: string
}

export function readClone([program, verb, ...words]: readonly string[]): Clone | undefined {
  if (program !== 'git' || verb !== 'clone') return undefined
  const given = attempt(() => readArguments(words, FLAGS))
  const [url = '', folder = repositoryName(url)] = given?.operands ?? []
  if (!isGitUrl(url)) return undefined
  const [branch] = given?.values.get(BRANCH) ?? []
  // On a web page, a fragment that is no branch would pass for a heading.
  return { address: branch ? `${url.replace(/(?:\.git)?\/*$/, '.git')}#${branch}` : url, folder }
}

/** Whether `address` is the clone's folder, seen from beside it or from within. */
export function isFolderOf({ folder }: Clone, address = ''): boolean {
  return address !== '' && ['.', bare(folder)].includes(bare(address))
}

function bare(folder: string): string {
  return folder.replace(/^\.[/\\](?=.)|[/\\]+$/g, '')
}
