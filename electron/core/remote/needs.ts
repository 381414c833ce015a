// What the engine needs on another machine, and how to get it there.
import { SatchelError } from '../base/errors.ts'
import { machineOf, type Address } from './address.ts'
import { MARK } from './lines.ts'
import { quote } from './transport.ts'

/** A shell without a terminal reads no profile, and so lacks these on its PATH. */
const NODE_PLACES = [
  '"${HERMES_HOME:-$HOME/.hermes}"/node/bin',
  '"$HOME"/.hermes/node/bin',
  '"$HOME"/.local/bin',
  '"${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin',
  '"$HOME"/.config/nvm/versions/node/*/bin',
  '"${FNM_DIR:-$HOME/.local/share/fnm}"/node-versions/*/installation/bin',
  '"$HOME"/.fnm/node-versions/*/installation/bin',
  '"$HOME/Library/Application Support"/fnm/node-versions/*/installation/bin',
  '"$HOME"/.volta/tools/image/node/*/bin',
  '"$HOME"/.local/share/mise/installs/node/*/bin',
  '"$HOME"/.asdf/installs/nodejs/*/bin',
  '/home/linuxbrew/.linuxbrew/bin',
]

const NEW_ENOUGH = 'v22.1[89].*|v22.[2-9][0-9].*|v2[3-9].*|v[3-9][0-9].*'

/** On macOS that PATH lacks even Homebrew. */
export const WIDEN_PATH = '[ -d /System/Library ] && PATH=$PATH:/opt/homebrew/bin:/usr/local/bin'

/** Becomes the first Node that will do, with these arguments. Otherwise it tells what is lacking. */
export function nodeScript(args: readonly string[]): string {
  return `${WIDEN_PATH}
git=false; git --version >/dev/null 2>&1 </dev/null && git=true
lacks=node; old=
for node in node ${NODE_PLACES.map((folder) => `${folder}/node`).join(' ')}; do
  version=$("$node" --version 2>/dev/null </dev/null)
  case $version in
    ${NEW_ENOUGH}) $git && exec "$node" ${args.map(quote).join(' ')}; lacks=; break;;
    v*) old=\${old:-$version};;
  esac
done
$git || lacks="$lacks git"
for installer in apt-get dnf yum apk pacman zypper brew sw_vers ''; do
  command -v "$installer" >/dev/null 2>&1 && break
done
printf '${MARK}{"lacks":"%s","old":"%s","installer":"%s"}\\n' "$lacks" "$old" "$installer"`
}

export interface Lacking {
  readonly lacks: string
  readonly old: string
  readonly installer: string
}

const GIT_COMMANDS = new Map([
  ['apt-get', 'sudo apt-get install git'],
  ['dnf', 'sudo dnf install git'],
  ['yum', 'sudo yum install git'],
  ['apk', 'apk add git'],
  ['pacman', 'sudo pacman -S git'],
  ['zypper', 'sudo zypper install git'],
  ['brew', 'brew install git'],
  ['sw_vers', 'xcode-select --install'],
])

/** Only where the system's own package is new enough. */
const NODE_COMMANDS = new Map([
  ['apk', 'apk add nodejs'],
  ['pacman', 'sudo pacman -S nodejs'],
  ['brew', 'brew install node'],
])

export function explainLack(address: Address, { lacks, old, installer }: Lacking): SatchelError {
  const [lacksNode, lacksGit] = [lacks.includes('node'), lacks.includes('git')]
  const [node, git] = [NODE_COMMANDS.get(installer), GIT_COMMANDS.get(installer)]
  const has = [lacksNode && (old ? `only Node ${old.slice(1)}` : 'no Node'), lacksGit && 'no git']
  const needs = [lacksNode && 'Node 22.18 or later', lacksGit && 'git']
  const steps = [
    lacksNode &&
      (node
        ? `Install Node there with: ${node}`
        : 'Install Node 24 there, from https://nodejs.org/en/download or with: nvm install 24'),
    lacksGit && (git ? `Install git there with: ${git}` : 'Install the package git there.'),
  ]
  return new SatchelError(
    lacksNode ? 'not-found' : 'git-missing',
    `${machineOf(address)} has ${has.filter(Boolean).join(' and ')}, and Satchel needs ${needs.filter(Boolean).join(' and ')} there.`,
    steps.filter(Boolean).join('\n'),
  )
}
