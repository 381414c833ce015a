import { Readable, Writable } from 'node:stream'
import { send, type OutputName, type OutputTraits, type Start } from './messages.ts'

/** The standard streams of the user's own process, as the far side has them. */
export class LentStreams {
  readonly #wire: Writable
  readonly #shownAs = new Map<string, string>()
  readonly #input = new Readable({ read: () => this.#askForInput() })
  #hasAsked = false

  constructor(wire: Writable) {
    this.#wire = wire
  }

  /** From now on, whatever reads, prints or looks for a terminal does as on the user's computer. */
  install({ isInputTTY, outputs }: Start): void {
    const setRawMode = (isOn: boolean): void => send(this.#wire, { type: 'raw-mode', isOn })
    Object.defineProperties(process, {
      stdin: { value: Object.assign(this.#input, { isTTY: isInputTTY, setRawMode }) },
      stdout: { value: this.#output('stdout', outputs.stdout) },
      stderr: { value: this.#output('stderr', outputs.stderr) },
    })
  }

  /** Null is the end. */
  feed(base64: string | null): void {
    this.#input.push(base64 === null ? null : Buffer.from(base64, 'base64'))
  }

  /** For a path that only stands in for one of the user's. */
  showAs(there: string, here: string): void {
    this.#shownAs.set(there, here)
  }

  #askForInput(): void {
    if (!this.#hasAsked) send(this.#wire, { type: 'read' })
    this.#hasAsked = true
  }

  #output(name: OutputName, { colorDepth, ...traits }: OutputTraits): Writable {
    const write = (data: Buffer, _: string, done: () => void): void => {
      send(this.#wire, { type: 'output', name, text: this.#withUsersPaths(data.toString()) })
      done()
    }
    return Object.assign(new Writable({ write }), traits, { getColorDepth: () => colorDepth })
  }

  #withUsersPaths(text: string): string {
    // A path of Windows would break JSON as it stands.
    const spell = (path: string): string =>
      /^[[{]\n/.test(text) ? JSON.stringify(path).slice(1, -1) : path
    return this.#shownAs
      .entries()
      .reduce((whole, [there, here]) => whole.split(spell(there)).join(spell(here)), text)
  }
}
