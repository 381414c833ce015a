import { homedir } from 'node:os'
import { app, nativeTheme } from 'electron'
import type { Theme } from '../../shared/homes.ts'
import type { AppEvent, Session } from '../../shared/ipc.ts'
import { SatchelError } from '../core/errors.ts'
import { findHomes, homeAt } from '../core/hermes/home.ts'
import { isFolder } from '../core/paths.ts'
import { asFields, asText } from '../core/text/json.ts'
import { createDemo, demoFolder } from './demo.ts'
import { EngineClient } from './engine-client.ts'
import { readPreferences, updatePreferences } from './preferences.ts'

/** Which Hermes home is open, and the engine that serves it. */
export class Workspace {
  readonly #emit: (event: AppEvent) => void
  #engine?: EngineClient

  constructor(emit: (event: AppEvent) => void) {
    this.#emit = emit
    const { home, theme } = readPreferences()
    nativeTheme.themeSource = theme
    // A home named at launch is taken literally. On the very first run the user confirms it.
    const named = app.commandLine.getSwitchValue('hermes-home') || (home && process.env.HERMES_HOME)
    const wanted = named || home
    if (wanted && isFolder(homeAt(wanted).root))
      this.#engine = new EngineClient(homeAt(wanted).root, emit)
  }

  get engine(): EngineClient {
    if (this.#engine) return this.#engine
    throw new SatchelError('bad-input', 'No Hermes home is open.', 'Choose one first.')
  }

  session(): Session {
    const home = this.#engine?.home ?? null
    const { editor, checksForUpdates } = readPreferences()
    const homes = [...findHomes(), ...(home ? findHomes(home) : [])]
    return {
      home,
      homes: [...new Map(homes.map((one) => [one.path, one])).values()].filter(
        ({ path }) => path !== demoFolder('home'),
      ),
      sampleSource: home === demoFolder('home') ? demoFolder('marketplace') : undefined,
      userFolder: homedir(),
      editor,
      checksForUpdates,
      theme: nativeTheme.themeSource,
      version: app.getVersion(),
    }
  }

  openHome(folder: string): Session {
    const { root } = homeAt(folder)
    if (!isFolder(root))
      throw new SatchelError('not-found', `There is no folder ${root}.`, 'Choose another.')
    updatePreferences({ home: root })
    this.#engine?.stop()
    this.#engine = new EngineClient(root, this.#emit)
    return this.session()
  }

  /** For a second start of the app, which may name a home. */
  openFromOutside(data: unknown): void {
    const home = asText(asFields(data).home)
    if (!home || homeAt(home).root === this.#engine?.home || !isFolder(homeAt(home).root)) return
    this.openHome(home)
    this.#emit({ type: 'session-changed' })
  }

  cancelTasks(): void {
    this.#engine?.cancelAll()
  }

  openDemo(): Session {
    createDemo()
    return this.openHome(demoFolder('home'))
  }

  setTheme(theme: Theme): Session {
    updatePreferences({ theme })
    nativeTheme.themeSource = theme
    return this.session()
  }
}
