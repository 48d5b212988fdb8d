import type { Protocol } from 'devtools-protocol'
import { CdpConnection } from './connection.ts'
import { orGiveUp, withDeadline } from './deadline.ts'
import { Emitter } from './emitter.ts'
import { BrowserError, ignoreGone } from './errors.ts'
import { FrontTabs } from './front-tabs.ts'
import { Quiet } from './quiet/quiet.ts'
import { USHER_URL } from './quiet/usher.ts'
import type { CdpMethod, CdpParams, CdpResult, CdpSession } from './session.ts'
import { Tab } from './tab.ts'

/** For commands that the browser process answers by itself, whatever its pages are doing. */
const REPLY_MS = 10_000
/** How long `tab-opened` listeners can keep a new page from running. */
const HOLD_MS = 2000
const LEAVE_MS = 500
const DISCARD_MS = 300
const PAGES = [{ type: 'page' }]
/** Parts of the browser that call themselves pages: the developer tools, and the list that Edge shows at a download. */
const NOT_A_TAB = /^(devtools:\/\/|edge:\/\/downloads-hub\/)/

type Attached = Protocol.Target.AttachedToTargetEvent

interface Purpose {
  opener?: Tab
  isUsher?: boolean
  replaces?: Tab
}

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
  readonly quiet: Quiet
  readonly #nameTab: (targetId: string) => string
  readonly #tabs = new Map<string, Tab>()
  readonly #front = new FrontTabs(this)
  readonly #released = new WeakMap<Tab, Promise<void>>()
  /** Session ids by target id. */
  readonly #ushers = new Map<string, string>()
  readonly #announced = new Map<string, Attached>()
  #creating = 0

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
    this.quiet = new Quiet(this, this.#front)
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
    return new Set(this.tabs().filter((tab) => front.includes(tab.targetId) || tab === this.quiet.covered))
  }

  /** A blank tab in the background. With an `opener` it counts as that tab's popup. */
  async openTab(opener?: Tab): Promise<Tab> {
    const tab = this.#tabs.get(await this.#create('about:blank', { opener }))
    if (!tab) throw new BrowserError('tab-not-found', 'the new tab closed at once', 'Try again.')
    await this.#released.get(tab)
    // Focus emulation and a navigation that both reach a renderer before it has started can crash it.
    await orGiveUp(tab.session.send('Page.getFrameTree').catch(ignoreGone), REPLY_MS)
    return tab
  }

  /** Opens a page of our own, which is not one of the tabs. */
  async openUsher(url = USHER_URL): Promise<CdpSession> {
    const targetId = await this.#create(url, { isUsher: true })
    return this.connection.session(this.#ushers.get(targetId) ?? '')
  }

  /** Also those that a killed host left behind. */
  async closeUshers(): Promise<void> {
    await Promise.allSettled([...this.#ushers.keys()].map((targetId) => this.send('Target.closeTarget', { targetId })))
  }

  /** Leaves the browser running, with nothing of ours in it. */
  async disconnect(): Promise<void> {
    await orGiveUp(this.closeUshers(), LEAVE_MS)
    this.connection.close()
  }

  /** Chrome announces a target before it says that it is the one we asked for, so announcements wait for the reply. */
  async #create(url: string, purpose: Purpose): Promise<string> {
    this.#creating++
    try {
      const { targetId } = await this.send('Target.createTarget', { url, background: true })
      const event = this.#announced.get(targetId)
      this.#announced.delete(targetId)
      if (event) this.#admit(event, purpose)
      return targetId
    } finally {
      if (--this.#creating === 0) {
        const others = [...this.#announced.values()]
        this.#announced.clear()
        for (const event of others) void this.#attached(event)
      }
    }
  }

  #update(info: Protocol.Target.TargetInfo): void {
    const tab = this.#tabs.get(info.targetId)
    if (tab && NOT_A_TAB.test(info.url)) {
      // It had no address yet when it was announced.
      this.send('Target.detachFromTarget', { sessionId: tab.session.id }).catch(ignoreGone)
    } else tab?.update(info)
    const sessionId = this.#ushers.get(info.targetId)
    if (!sessionId || !/^https?:/.test(info.url)) return
    // The person typed an address into it, which makes it theirs.
    this.#ushers.delete(info.targetId)
    this.#admit({ sessionId, targetInfo: info, waitingForDebugger: false })
  }

  async #attached(event: Attached): Promise<void> {
    const { targetId, url, title } = event.targetInfo
    if (this.#tabs.has(targetId) || this.#ushers.has(targetId)) return
    if (this.#creating > 0) {
      this.#announced.set(targetId, event)
      return
    }
    // A new page has no title yet. One that has stands in for a discarded tab, which closes a moment later.
    const twins = event.waitingForDebugger && title ? this.tabs().filter((tab) => tab.url === url) : []
    const closing = twins.map((twin) => twin.next('closed').then(() => twin))
    this.#admit(event, { replaces: twins.length > 0 ? await orGiveUp(Promise.race(closing), DISCARD_MS) : undefined })
  }

  #admit({ sessionId, targetInfo, waitingForDebugger }: Attached, { opener, isUsher, replaces }: Purpose = {}): void {
    const { targetId, openerId = '', url, subtype } = targetInfo
    const session = this.connection.session(sessionId)
    const resume = (): void => {
      if (waitingForDebugger) session.send('Runtime.runIfWaitingForDebugger').catch(ignoreGone)
    }
    if (session.detached || targetInfo.type !== 'page' || subtype || NOT_A_TAB.test(url)) {
      resume()
    } else if (isUsher || url === USHER_URL) {
      this.#ushers.set(targetId, sessionId)
      session.on('detached', () => this.#ushers.delete(targetId))
      resume()
    } else {
      const id = replaces?.id ?? this.#nameTab(targetId)
      const tab = new Tab(this, id, targetInfo, session, opener ?? this.#tabs.get(openerId))
      if (replaces) replaces.replacement = tab
      this.#add(tab)
      if (tab.opener && !opener) this.quiet.putBack(tab.opener, tab)
      this.#released.set(tab, orGiveUp(this.emitAndWait('tab-opened', tab), HOLD_MS).then(resume))
    }
  }

  #add(tab: Tab): void {
    this.#tabs.set(tab.targetId, tab)
    tab.session.on('Page.loadEventFired', () => this.refreshTabs().catch(ignoreGone))
    tab.on('dialog', () => this.quiet.putBack(tab, tab))
    tab.on('changed', () => this.emit('tab-changed', tab))
    tab.on('closed', () => {
      this.#tabs.delete(tab.targetId)
      this.emit('tab-closed', tab)
    })
  }
}
