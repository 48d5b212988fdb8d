import { Chrome } from '../../cdp/chrome.ts'
import { orGiveUp, unlessAborted } from '../../cdp/deadline.ts'
import { ignoreGone } from '../../cdp/errors.ts'
import { assertSupported, brandOf, type Install } from '../../cdp/launch/installs.ts'
import { isBrowserProcess, killTree, signsPreferences, thisSystem } from '../../cdp/launch/platform.ts'
import { hasExited } from '../../cdp/launch/process.ts'
import { turnOnSessionRestore } from '../../cdp/preferences.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { type Found, forgetEndpoint, saveEndpoint } from './endpoint.ts'
import { Profile } from './profile.ts'
import type { TabNames } from './tab-names.ts'

const CLOSE_MS = 6500
const KILL_MS = 1000
const FIRST_TAB_MS = 3000

/** One run of a browser, connected. */
export class Instance {
  readonly chrome: Chrome
  readonly found: Found
  /** Known only for a browser that we may close. It comes from the browser itself, never from a file. */
  readonly pid: number | undefined
  readonly #workspace: Workspace

  static async connect(workspace: Workspace, found: Found, names: TabNames, signal: AbortSignal): Promise<Instance> {
    await names.load()
    const connecting = Chrome.connect({ ...found, nameTab: (targetId) => names.nameOf(targetId) })
    try {
      const chrome = await unlessAborted(connecting, signal)
      const pid = found.owned ? ((await unlessAborted(pidOf(chrome), signal)) ?? found.launchedAs) : undefined
      names.keepSaved(chrome)
      return new Instance(workspace, chrome, found, pid)
    } catch (error) {
      connecting.then((chrome) => chrome.connection.close(), ignoreGone)
      await found.kill?.()
      throw error
    }
  }

  private constructor(workspace: Workspace, chrome: Chrome, found: Found, pid: number | undefined) {
    this.#workspace = workspace
    this.chrome = chrome
    this.found = found
    this.pid = pid
  }

  get install(): Install | undefined {
    const path = this.found.endpoint?.executable
    return path === undefined ? undefined : { brand: brandOf(path), path, version: this.found.version }
  }

  /** Checks the version, and completes the record by which a later host finds this browser. */
  async register(): Promise<void> {
    const { endpoint, version, wsUrl, port, launchedAs } = this.found
    assertSupported(this.install ?? { path: `port ${port}`, version })
    if (endpoint && endpoint.wsUrl !== wsUrl) await saveEndpoint(this.#workspace, { ...endpoint, wsUrl, pid: this.pid })
    if (launchedAs && this.install) await new Profile(this.#workspace).tieTo(this.install)
  }

  /** Makes sure that there is a tab. A window that has to be opened for it stays minimised if `quiet`. */
  async ensureTab(quiet: boolean): Promise<void> {
    const { chrome } = this
    if (chrome.tabs().length > 0) return
    const hidden = quiet && !chrome.headless
    if (this.found.launchedAs && !hidden) {
      // The tab from the command line is on its way.
      const opened = new Promise((resolve) => chrome.on('tab-opened', resolve))
      if (await orGiveUp(opened, FIRST_TAB_MS)) return
    }
    await chrome.send('Target.createTarget', {
      url: 'about:blank',
      newWindow: true,
      ...(hidden && { background: true, windowState: 'minimized' }),
    })
  }

  /** Sets what `Profile.prepare` could not write. Call it once there is a tab. */
  async keepSessionCookies(): Promise<void> {
    if (!this.found.launchedAs || !signsPreferences(thisSystem())) return
    if (!(await new Profile(this.#workspace).isOurs())) return
    if ((await turnOnSessionRestore(this.chrome).catch(ignoreGone)) || this.chrome.closed) return
    this.#workspace.log.warn('to keep logins when the window is closed, choose "Continue where you left off" in it')
  }

  /** Closes a browser of ours, and only disconnects from another's. Force comes last: it loses the newest cookies. */
  async close(withinMs = CLOSE_MS): Promise<void> {
    const { pid } = this
    if (this.found.owned) {
      this.chrome.connection.root.send('Browser.close').catch(ignoreGone)
      if (pid !== undefined && !(await hasExited(pid, withinMs))) {
        await killTree(pid, thisSystem())
        await hasExited(pid, KILL_MS)
      }
      await forgetEndpoint(this.#workspace, this.found.port).catch(ignoreGone)
    }
    await this.chrome.disconnect()
  }
}

async function pidOf(chrome: Chrome): Promise<number | undefined> {
  const { processInfo } = await chrome.send('SystemInfo.getProcessInfo')
  const pid = processInfo.find(({ type }) => type === 'browser')?.id
  return pid && (await isBrowserProcess(pid, chrome.port, thisSystem())) ? pid : undefined
}
