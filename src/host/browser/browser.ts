import type { Chrome } from '../../cdp/chrome.ts'
import { unlessAborted } from '../../cdp/deadline.ts'
import { Emitter } from '../../cdp/emitter.ts'
import { BrowserError, ignoreGone, messageOf } from '../../cdp/errors.ts'
import { type Install, InstallError } from '../../cdp/launch/installs.ts'
import { LaunchError } from '../../cdp/launch/process.ts'
import type { BrowserState, BrowserStatus } from '../../protocol/status.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { findRunning } from './endpoint.ts'
import { Instance } from './instance.ts'
import { isLaunching, withLaunchLock } from './launch-lock.ts'
import { findOrLaunch, installFor, launchSettings, wouldBeHeadless } from './launcher.ts'
import { Profile } from './profile.ts'
import { TabNames } from './tab-names.ts'

/** With the clean-up after it, a start ends within 15 s. */
const START_MS = 13_500
const ADOPT_MS = 5000
/** DSH cuts its shutdown off after 5 s. */
const UNLOAD_MS = 4000

export type Actor = 'person' | 'model'

/** The state of a workspace's browser. Starts, stops and adoptions take turns, so none sees another half done. */
export class WorkspaceBrowser {
  readonly #workspace: Workspace
  readonly #names: TabNames
  readonly #events = new Emitter<{ change: [BrowserStatus] }>()
  readonly #unwatch: () => void
  #state: BrowserState = 'stopped'
  #instance: Instance | undefined
  #install: Install | undefined
  #problem: BrowserError | undefined
  /** Who closed it last. Until the next start, a browser that someone else runs is not attached to again. */
  #closedBy: Actor | undefined
  #starting: { done: Promise<Chrome>; abort: AbortController } | undefined
  #refreshing: Promise<void> | undefined
  #turn: Promise<unknown> = Promise.resolve()
  #disposed = false

  constructor(workspace: Workspace) {
    this.#workspace = workspace
    this.#names = new TabNames(workspace.paths.home)
    this.#unwatch = workspace.settings.watch((next, previous) => {
      if (launchSettings(next) === launchSettings(previous)) return
      if (this.#state === 'failed') this.#state = 'stopped'
      void this.refresh().then(() => this.#enter(this.#state))
    })
  }

  /** Set while the state is `running`. */
  get chrome(): Chrome | undefined {
    return this.#instance?.chrome
  }

  /** Where the logins are kept, which a relative `userDataDir` puts inside the workspace. */
  get profileDir(): string {
    return new Profile(this.#workspace).dir
  }

  status(): BrowserStatus {
    const settings = this.#workspace.settings.get()
    const found = this.#instance?.found
    const problem = this.#problem
    return {
      state: this.#state,
      port: found?.port ?? null,
      pid: this.#instance?.pid ?? null,
      endpoint: found ? `http://127.0.0.1:${found.port}` : null,
      headless: found?.headless ?? wouldBeHeadless(settings),
      attached: found?.owned === false,
      closedByPerson: this.#closedBy === 'person',
      restartNeeded: found?.endpoint !== undefined && found.endpoint.startedWith !== launchSettings(settings),
      executable: found ? this.#instance?.install : this.#install,
      problem: problem && {
        code: problem.code,
        message: `${problem.seen}. ${problem.next}`,
        chinese: problem.chinese,
        candidates: problem instanceof InstallError ? problem.candidates : [],
      },
    }
  }

  onChange(listener: (status: BrowserStatus) => void): () => void {
    return this.#events.on('change', listener)
  }

  /** Adopts a browser that runs already, or looks again for one to start. Starts no process, and never rejects. */
  async refresh(): Promise<BrowserStatus> {
    if (this.#state === 'stopped' || this.#state === 'failed') {
      this.#refreshing ??= this.#inTurn(async () => {
        await this.#adopt()
        await this.#detect()
        this.#refreshing = undefined
      })
      await this.#refreshing
    }
    return this.status()
  }

  /** The running browser. It is adopted if need be, but never started. */
  async require(): Promise<Chrome> {
    if (!this.chrome) await this.#inTurn(() => this.#adopt())
    if (this.chrome) return this.chrome
    throw this.#notRunning()
  }

  /** For the person a window appears. For the model it stays minimised, and a browser that they closed stays closed. */
  async start(by: Actor): Promise<Chrome> {
    if (this.chrome) return this.chrome
    if (this.#disposed || (by === 'model' && this.#closedBy === 'person')) return this.require()
    this.#closedBy = undefined
    if (!this.#starting) {
      const abort = new AbortController()
      const done = this.#inTurn(() => this.#start(by === 'model', abort)).finally(() => {
        if (this.#starting?.abort === abort) this.#starting = undefined
      })
      this.#starting = { done, abort }
    }
    return this.#starting.done
  }

  async stop(by: Actor): Promise<void> {
    const closedBy = this.#closedBy === 'person' ? 'person' : by
    this.#closedBy = closedBy
    this.#abortStart()
    await this.#inTurn(() => this.#stop(closedBy))
  }

  /** Stops the browser and deletes its profile, with every login. Skills and files in the workspace stay. */
  async deleteData(): Promise<void> {
    const profile = new Profile(this.#workspace)
    await profile.assertDeletable()
    this.#abortStart()
    await this.#inTurn(async () => {
      await this.#stop(this.#closedBy)
      await profile.delete()
      await this.#detect()
    })
  }

  async dispose(): Promise<void> {
    this.#disposed = true
    this.#unwatch()
    this.#abortStart()
    await this.#inTurn(async () => {
      const instance = this.#release('stopped')
      if (this.#workspace.settings.get().instanceOnDshExit === 'close') await instance?.close(UNLOAD_MS)
      await instance?.chrome.disconnect()
    })
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#turn.then(work)
    this.#turn = done.catch(ignoreGone)
    return done
  }

  #enter(state: BrowserState): void {
    this.#state = state
    if (!this.#disposed) this.#events.emit('change', this.status())
  }

  #notRunning(): BrowserError {
    const [seen, next] =
      this.#closedBy === 'person'
        ? [
            'the person closed the browser',
            'It stays closed until they start it: ask them to press Start or send /browser.',
          ]
        : ["this workspace's browser is not running", 'Use navigate or open_tab, which start it.']
    return new BrowserError('browser-not-running', seen, next)
  }

  #abortStart(): void {
    this.#starting?.abort.abort(this.#notRunning())
    this.#starting = undefined
  }

  async #start(quiet: boolean, abort: AbortController): Promise<Chrome> {
    if (this.chrome) return this.chrome
    const { signal } = abort
    const timer = setTimeout(
      () => abort.abort(new LaunchError('the browser did not start in time', '浏览器没有按时启动')),
      START_MS,
    )
    this.#problem = undefined
    this.#enter('starting')
    try {
      signal.throwIfAborted()
      const home = await this.#workspace.ensureFolder('home')
      return this.#run(await withLaunchLock(home, signal, () => this.#open(quiet, signal)))
    } catch (error) {
      const stopped = signal.aborted && !(signal.reason instanceof LaunchError)
      this.#problem = stopped ? undefined : asStartFailure(error)
      this.#enter(stopped ? 'stopped' : 'failed')
      throw this.#problem ?? signal.reason
    } finally {
      clearTimeout(timer)
    }
  }

  async #open(quiet: boolean, signal: AbortSignal): Promise<Instance> {
    const found = await findOrLaunch(this.#workspace, quiet, signal)
    const instance = await Instance.connect(this.#workspace, found, this.#names, signal)
    try {
      // A workspace that is read-only or gone can still browse.
      const folder = this.#workspace.ensureFolder('local').catch(ignoreGone)
      await unlessAborted(Promise.all([instance.register(), instance.ensureTab(quiet), folder]), signal)
      await unlessAborted(instance.keepSessionCookies(), signal)
      return instance
    } catch (error) {
      if (found.launchedAs) await instance.close(0)
      await instance.chrome.disconnect()
      throw error
    }
  }

  async #adopt(): Promise<void> {
    const { home } = this.#workspace.paths
    if (this.chrome || this.#disposed) return
    let instance: Instance | undefined
    try {
      const found = await findRunning(this.#workspace)
      if (!found || (!found.owned && this.#closedBy) || (await isLaunching(home))) return
      instance = await Instance.connect(this.#workspace, found, this.#names, AbortSignal.timeout(ADOPT_MS))
      await instance.register()
      // With no tab, the person closed its last window while no host was there to see it.
      if (instance.chrome.tabs().length === 0) await instance.close()
      else this.#run(instance)
    } catch (error) {
      await instance?.chrome.disconnect()
      this.#workspace.log.warn(`the running browser could not be adopted: ${messageOf(error)}`)
    }
  }

  async #detect(): Promise<void> {
    if (this.chrome) return
    const before = JSON.stringify(this.status())
    try {
      this.#install = await installFor(this.#workspace, false)
      if (this.#state !== 'failed' || isMended(this.#problem, this.#install)) {
        this.#problem = undefined
        this.#state = 'stopped'
      }
    } catch (error) {
      this.#install = undefined
      this.#problem = asStartFailure(error)
    }
    if (JSON.stringify(this.status()) !== before) this.#enter(this.#state)
  }

  #run(instance: Instance): Chrome {
    const { chrome } = instance
    if (chrome.closed) throw new LaunchError('the browser closed as soon as it had started', '浏览器刚启动就退出了')
    const ended = (by: Actor | undefined): void => {
      if (this.#instance !== instance) return
      this.#closedBy = by
      this.#release('stopped')
      // On macOS, and after a quiet start, the process outlives its last window.
      void this.#inTurn(() => instance.close())
    }
    // When the person closes the window the tabs go first. In a crash the connection does.
    chrome.on('tab-closed', () => !chrome.closed && chrome.tabs().length === 0 && ended('person'))
    chrome.on('closed', () => ended(undefined))
    this.#instance = instance
    this.#problem = undefined
    this.#closedBy = undefined
    this.#enter('running')
    return chrome
  }

  async #stop(by: Actor | undefined): Promise<void> {
    await this.#adopt()
    this.#closedBy = by
    this.#problem = undefined
    if (this.#instance) await this.#release('stopping')?.close()
    this.#enter('stopped')
  }

  #release(state: BrowserState): Instance | undefined {
    const instance = this.#instance
    this.#instance = undefined
    this.#enter(state)
    return instance
  }
}

/** What only a launch can show stays on show until the next one. On Linux that includes the version. */
function isMended(problem: BrowserError | undefined, { version }: Install): boolean {
  return problem instanceof InstallError && (problem.code !== 'chrome-version-unsupported' || version !== undefined)
}

function asStartFailure(error: unknown): BrowserError {
  return error instanceof BrowserError && error.code.startsWith('chrome-') ? error : new LaunchError(messageOf(error))
}
