import type { Protocol } from 'devtools-protocol'
import { CdpConnection } from './connection.ts'
import { orGiveUp, withDeadline } from './deadline.ts'
import { Emitter } from './emitter.ts'
import { BrowserError, ignoreGone } from './errors.ts'
import { FrontTabs } from './front-tabs.ts'
import type { CdpMethod, CdpParams, CdpResult } from './session.ts'
import { Tab } from './tab.ts'

/** For commands that the browser process answers by itself, whatever its pages are doing. */
const REPLY_MS = 10_000
/** How long `tab-opened` listeners can keep a new page from running. */
const HOLD_MS = 2000
const PAGES = [{ type: 'page' }]

export interface ChromeEvents {
  /** A new page stays paused until the promises that listeners return have settled, for two seconds at most. */
  'tab-opened': [Tab]
  'tab-changed': [Tab]
  'tab-closed': [Tab]
  closed: []
}

export interface ChromeOptions {
  wsUrl: string
  headless: boolean
  /** Gives a target its short id, such as `t3`. */
  nameTab(targetId: string): string
}

/** One connected browser and its tabs. It depends on no page answering, so a stuck tab cannot block it. */
export class Chrome extends Emitter<ChromeEvents> {
  readonly wsUrl: string
  readonly port: number
  readonly headless: boolean
  readonly connection: CdpConnection
  readonly #nameTab: (targetId: string) => string
  readonly #tabs = new Map<string, Tab>()
  readonly #front = new FrontTabs(this)
  readonly #released = new WeakMap<Tab, Promise<void>>()

  static async connect(options: ChromeOptions): Promise<Chrome> {
    const chrome = new Chrome(await CdpConnection.open(options.wsUrl), options)
    try {
      await Promise.all([
        chrome.send('Target.setDiscoverTargets', { discover: true, filter: PAGES }),
        chrome.send('Target.setAutoAttach', {
          autoAttach: true,
          waitForDebuggerOnStart: true,
          flatten: true,
          filter: PAGES,
        }),
      ])
      return chrome
    } catch (error) {
      chrome.connection.close()
      throw error
    }
  }

  private constructor(connection: CdpConnection, { wsUrl, headless, nameTab }: ChromeOptions) {
    super()
    this.connection = connection
    this.wsUrl = wsUrl
    this.port = Number(new URL(wsUrl).port)
    this.headless = headless
    this.#nameTab = nameTab
    connection.root.on('Target.attachedToTarget', (event) => this.#attached(event))
    connection.root.on('Target.targetInfoChanged', ({ targetInfo }) => this.#update(targetInfo))
    connection.root.on('detached', () => this.emit('closed'))
  }

  get closed(): boolean {
    return this.connection.root.detached
  }

  /** A command for the browser itself, with a deadline and coded errors for a browser that has gone or hangs. */
  async send<Method extends CdpMethod>(method: Method, ...params: CdpParams<Method>): Promise<CdpResult<Method>> {
    const late = (): Error =>
      new BrowserError('browser-error', 'the browser does not answer', 'Close it and start it again.')
    try {
      return await withDeadline(this.connection.root.send(method, ...params), REPLY_MS, late)
    } catch (cause) {
      if (!this.closed) throw cause
      throw new BrowserError('browser-not-running', 'the browser has closed', 'Start it again.', { cause })
    }
  }

  /** Oldest first. */
  tabs(): Tab[] {
    return [...this.#tabs.values()]
  }

  tab(id: string): Tab | undefined {
    return this.tabs().find((tab) => tab.id === id)
  }

  tabOfTarget(targetId: string): Tab | undefined {
    return this.#tabs.get(targetId)
  }

  /** Chrome does not announce every change of title, so whoever shows titles asks first. */
  async refreshTabs(): Promise<void> {
    const { targetInfos } = await this.send('Target.getTargets', { filter: PAGES })
    for (const info of targetInfos) this.#update(info)
  }

  /** The tab that is in front in each window, minimised or not. No event tells of a change. */
  async frontTabs(): Promise<Set<Tab>> {
    const front = await this.#front.targetIds()
    return new Set(this.tabs().filter((tab) => front.includes(tab.targetId)))
  }

  /** A blank tab in the background. */
  async openTab(): Promise<Tab> {
    const { targetId } = await this.send('Target.createTarget', { url: 'about:blank', background: true })
    const tab = this.#tabs.get(targetId)
    if (!tab) throw new BrowserError('tab-not-found', 'the new tab closed at once', 'Try again.')
    await this.#released.get(tab)
    return tab
  }

  #update(info: Protocol.Target.TargetInfo): void {
    this.#tabs.get(info.targetId)?.update(info)
  }

  #attached({ sessionId, targetInfo, waitingForDebugger }: Protocol.Target.AttachedToTargetEvent): void {
    const { targetId, openerId, url } = targetInfo
    if (this.#tabs.has(targetId)) return
    const session = this.connection.session(sessionId)
    const resume = (): void => {
      if (waitingForDebugger) session.send('Runtime.runIfWaitingForDebugger').catch(ignoreGone)
    }
    if (targetInfo.type !== 'page' || targetInfo.subtype || url.startsWith('devtools://')) {
      resume()
      return
    }
    const tab = new Tab(this, this.#nameTab(targetId), targetInfo, session, this.#tabs.get(openerId ?? ''))
    this.#tabs.set(targetId, tab)
    session.on('Page.loadEventFired', () => this.refreshTabs().catch(ignoreGone))
    tab.on('changed', () => this.emit('tab-changed', tab))
    tab.on('closed', () => {
      this.#tabs.delete(targetId)
      this.emit('tab-closed', tab)
    })
    this.#released.set(tab, orGiveUp(this.emitAndWait('tab-opened', tab), HOLD_MS).then(resume))
  }
}
