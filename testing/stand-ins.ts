// Programs in the place of docker and wsl, which take the same arguments and run the command here.
import path from 'node:path'
import { writeFiles } from './files.ts'
import type { Sandbox } from './sandbox.ts'

const DOCKER = `[ "$1 $2" = 'exec -i' ] || exit 64; shift 2
[ "$1" = --user ] && shift 2
case $1 in
  hermes) shift; exec "$@";;
  stopped) echo 'Error response from daemon: container 4f2a is not running' >&2;;
  *) echo "Error response from daemon: No such container: $1" >&2;;
esac
exit 1`

const WSL = `if [ "$1" = --distribution ]; then
  [ "$2" = Ubuntu ] || { printf 'There is no distribution with the supplied name.\\r\\n'; exit 255; }
  shift 2
fi
[ "$1" = --user ] && shift 2
[ "$1" = --exec ] || exit 64; shift; exec "$@"`

/** First on PATH until it is disposed. Each call's first arguments go to `stand-ins/calls`. */
export function standIns(box: Sandbox): Disposable {
  const [folder, before] = [box.path('stand-ins'), process.env.PATH]
  // Neither hands on this computer's variables.
  const program = (script: string) => ({
    executable: `#!/bin/sh\nunset HERMES_HOME\necho "$1 $2 $3 $4 $5" >> '${folder}/calls'\n${script}\n`,
  })
  writeFiles(folder, { docker: program(DOCKER), wsl: program(WSL) })
  process.env.PATH = [folder, path.dirname(process.execPath), before].join(path.delimiter)
  return { [Symbol.dispose]: () => void (process.env.PATH = before) }
}
