import { homedir } from 'node:os'
import { app, nativeTheme } from 'electron'
import type { Theme } from '../../shared/homes.ts'
import type { AppEvent, Session } from '../../shared/ipc.ts'
import type { Problem } from '../../shared/problem.ts'
import { isRemoteAddress, type RemoteHome } from '../../shared/remote.ts'
import { attempt, SatchelError, toProblem } from '../core/base/errors.ts'
import { isFolder } from '../core/base/paths.ts'
import { asFields, asText } from '../core/base/text/json.ts'
import { findHomes, homeAt } from '../core/hermes/home.ts'
import { describeAddress, parseAddress } from '../core/remote/address.ts'
import type { Sighting } from '../core/remote/far-engine.ts'
import { createDemo, demoFolder } from './demo.ts'
import { EngineClient } from './engine-client.ts'
import { lookFromHere } from './far-look.ts'
import { forgetLastLibrary } from './last-library.ts'
import { LocalConnection } from './local-connection.ts'
import { readPreferences, updatePreferences } from './preferences.ts'
import { RemoteConnection } from './remote-connection.ts'
import { loginShellVariables } from './system-settings.ts'

/** Which Hermes home is open, and the engine that serves it. */
export class Workspace {
  readonly #emit: (event: AppEvent) => void
  readonly #stopping = new Set<Promise<void>>()
  #home?: string
  #engine?: EngineClient
  #hasUserChosen = false
  #refusal?: Problem

  constructor(emit: (event: AppEvent) => void) {
    this.#emit = emit
    const { home, theme } = readPreferences()
    nativeTheme.themeSource = theme
    // A home named at launch is taken literally. On the very first run the user confirms it.
    const named = app.commandLine.getSwitchValue('hermes-home') || (home && process.env.HERMES_HOME)
    const found = named ? this.#findNamed(named) : home && attempt(() => findHome(home))
    if (found) this.#switchTo(found)
    void this.#followShellHome(!named && this.#home !== undefined)
  }

  get home(): string {
    if (this.#home) return this.#home
    throw new SatchelError('bad-input', 'No Hermes home is open.', 'Choose one first.')
  }

  /** Undefined unless the open home is on this computer. */
  get localHome(): string | undefined {
    return this.#home && !isRemoteAddress(this.#home) ? this.#home : undefined
  }

  get engine(): EngineClient {
    return this.#engine ?? this.#startEngine()
  }

  get remote(): RemoteConnection {
    if (this.#remote) return this.#remote
    throw new SatchelError('bad-input', 'No remote home is open.', 'Choose one first.')
  }

  get #remote(): RemoteConnection | undefined {
    const connection = this.#engine?.connection
    return connection instanceof RemoteConnection ? connection : undefined
  }

  /** That of a home which was left counts until it has finished. */
  get hasEngines(): boolean {
    return this.#engine !== undefined || this.#stopping.size > 0
  }

  async stopEngines(): Promise<void> {
    this.#retireEngine()
    await Promise.all(this.#stopping)
  }

  session(): Session {
    const home = this.#home ?? null
    const { editor, checksForUpdates, remoteHomes } = readPreferences()
    const [far, connection] = [remoteHome(home ?? ''), this.#remote]
    const there = connection?.sighting?.there
    const homes = [...findHomes(), ...(this.localHome ? findHomes(this.localHome) : [])]
    return {
      home,
      homes: [...new Map(homes.map((one) => [one.path, one])).values()].filter(
        ({ path }) => path !== demoFolder('home'),
      ),
      remote: far && {
        ...far,
        connection: connection?.state ?? { state: 'connecting' },
        profiles: connection?.sighting ? profilesBeside(connection.sighting) : [],
      },
      remoteHomes: [...new Set([...remoteHomes, home ?? ''])].flatMap(
        (one) => remoteHome(one) ?? [],
      ),
      sampleSource: home === demoFolder('home') ? demoFolder('marketplace') : undefined,
      userFolder: far ? (there?.userFolder ?? '~') : homedir(),
      editor,
      checksForUpdates,
      theme: nativeTheme.themeSource,
      version: app.getVersion(),
    }
  }

  /** A remote home is open at once, and its connection follows. */
  openHome(folderOrAddress: string): Session {
    return this.#open(findHome(folderOrAddress))
  }

  /** For a machine whose engine has just been seen to. */
  openProvided(sighting: Sighting): Session {
    return this.#open(sighting.look.home.address, sighting)
  }

  forget(address: string): Session {
    const { home, remoteHomes } = readPreferences()
    updatePreferences({
      home: home === address ? undefined : home,
      remoteHomes: remoteHomes.filter((one) => one !== address),
    })
    forgetLastLibrary(address)
    if (address === this.#home && !this.localHome) {
      this.#retireEngine()
      this.#home = undefined
    }
    return this.session()
  }

  /** For a second start of the app, which may name a home. */
  openFromOutside(data: unknown): void {
    const named = asText(asFields(data).home)
    const home = named && this.#findNamed(named)
    if (!home || home === this.#home) return
    this.openHome(home)
    this.#emit({ type: 'session-changed' })
  }

  /** For when the page can hear why the home that was named at a start did not open. */
  reportRefusal(): void {
    if (this.#refusal) this.#emit({ type: 'home-refused', problem: this.#refusal })
    this.#refusal = undefined
  }

  cancel(task: string): void {
    this.#engine?.cancel(task)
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

  #findNamed(named: string): string | undefined {
    try {
      return findHome(named)
    } catch (error) {
      this.#refusal = toProblem(error)
      return undefined
    }
  }

  #open(home: string, seen?: Sighting): Session {
    const { remoteHomes } = readPreferences()
    const isNew = isRemoteAddress(home) && !remoteHomes.includes(home)
    updatePreferences({ home, remoteHomes: isNew ? [...remoteHomes, home] : remoteHomes })
    this.#hasUserChosen = true
    if (home === this.#home) this.#remote?.connect(seen)
    else this.#switchTo(home, seen)
    return this.session()
  }

  #switchTo(home: string, seen?: Sighting): void {
    this.#retireEngine()
    this.#home = home
    this.#startEngine(seen)
  }

  #startEngine(seen?: Sighting): EngineClient {
    const { home, localHome } = this
    this.#engine = new EngineClient(
      (listener) =>
        localHome
          ? new LocalConnection(localHome, listener)
          : new RemoteConnection(parseAddress(home), lookFromHere, listener),
      this.#emit,
    )
    this.#remote?.connect(seen)
    return this.#engine
  }

  #retireEngine(): void {
    if (!this.#engine) return
    const stopping = this.#engine.stop().finally(() => this.#stopping.delete(stopping))
    this.#stopping.add(stopping)
    this.#engine = undefined
  }

  /**
   * The window does not wait for the shell. A home that is new there takes the place of the
   * remembered one, once, so that a later choice of the user's stays.
   */
  async #followShellHome(isRemembered: boolean): Promise<void> {
    const { HERMES_HOME } = await loginShellVariables()
    if (!HERMES_HOME || process.env.HERMES_HOME) return
    process.env.HERMES_HOME = HERMES_HOME
    const shellHome = attempt(() => findHome(HERMES_HOME))
    if (shellHome && shellHome !== readPreferences().shellHome) {
      if (isRemembered && !this.#hasUserChosen) this.openHome(shellHome)
      updatePreferences({ shellHome })
    }
    this.#emit({ type: 'session-changed' })
  }
}

/** Its folder or address, spelled the one way. Throws if there is no such folder. */
function findHome(given: string): string {
  if (isRemoteAddress(given)) return describeAddress(parseAddress(given)).address
  const { root } = homeAt(given)
  if (isFolder(root)) return root
  throw new SatchelError('not-found', `There is no folder ${root}.`, 'Choose another.')
}

/** The other machine names only the folders, so it cannot lead the app to a third. */
function profilesBeside({ address, there }: Sighting): NonNullable<Session['remote']>['profiles'] {
  return there.profiles
    .filter(({ path }) => path.startsWith('/'))
    .map((one) => ({ ...one, address: describeAddress({ ...address, path: one.path }).address }))
}

function remoteHome(home: string): RemoteHome | undefined {
  return attempt(() => describeAddress(parseAddress(home)))
}
