import type { Chrome } from '../../cdp/chrome.ts'
import { ignoreGone } from '../../cdp/errors.ts'
import { RequestFence } from '../../cdp/fence.ts'
import type { Tab } from '../../cdp/tab.ts'
import { Control } from '../panel/control.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { blockingRules, isWebUrl } from './url-policy.ts'
import { refusalIn } from './urls.ts'

const MOST_REPORTED = 10

/** Keeps the tabs that a model works in, and their popups and frames, from loading what the URL rules forbid. */
export class Fence {
  readonly #workspace: Workspace
  readonly #unwatch: () => void
  readonly #blocked = new WeakMap<Tab, Set<string>>()
  readonly #followed = new WeakSet<Tab>()
  readonly #bypassingWorkers = new WeakSet<Tab>()
  #requests: RequestFence | undefined

  constructor(workspace: Workspace) {
    this.#workspace = workspace
    this.#unwatch = workspace.settings.watch(() => {
      const driven = this.#requests?.chrome.tabs().filter((tab) => tab.driven) ?? []
      for (const tab of driven) this.guard(tab).catch(ignoreGone)
    })
  }

  /** Call before each step. It sends nothing to Chrome unless the tab is new or the rules have changed. */
  async guard(tab: Tab): Promise<void> {
    if (this.#requests?.chrome !== tab.chrome) this.#requests = this.#fence(tab.chrome)
    this.#cover(tab)
    await this.#requests.watch(this.#suspectUrls())
  }

  /** What was stopped in this tab, its frames and its new popups since the last call. */
  drain(tab: Tab): string[] {
    const urls = [...(this.#blocked.get(tab) ?? [])]
    this.#blocked.delete(tab)
    return urls
  }

  dispose(): void {
    this.#unwatch()
  }

  #fence(chrome: Chrome): RequestFence {
    chrome.on('tab-opened', (tab) => {
      if (tab.driven) this.#cover(tab)
    })
    return new RequestFence(chrome, {
      forbids: (url) => this.#forbids(url),
      covers: (tab) => this.#covers(tab),
      blocked: (tab, url, isTop) => {
        this.#report(tab, url)
        const isNewPopup = isTop && (tab.url === 'about:blank' || tab.url === url)
        if (!tab.opener || !isNewPopup) return
        this.#report(tab.opener, url)
        // It would stay empty for good.
        tab.close().catch(ignoreGone)
      },
    })
  }

  /** With no allow-list, ordinary pages match none of these and are never paused. */
  #suspectUrls(): string[] {
    const lists = this.#workspace.settings.get()
    const ports = this.#workspace.ownPorts()
    const portIsUnspelt = ports.includes(80) || ports.includes(443)
    if (lists.allowedDomains.length > 0 || portIsUnspelt) return ['http*']
    return [...ports.map((port) => `http*:${port}/*`), ...blockingRules(lists).map(({ host }) => `http*${host}*`)]
  }

  /** A sign-in passes through other sites, so a tab in the person's hands is let out, with its popups. */
  #covers(tab: Tab): boolean {
    const isHeld = (each: Tab | undefined): boolean =>
      each !== undefined && (this.#workspace.part(Control).holds(each) || isHeld(each.opener))
    return tab.driven && !isHeld(tab)
  }

  #forbids(address: string): boolean {
    const url = URL.parse(address)
    return url !== null && isWebUrl(url) && refusalIn(this.#workspace, url) !== undefined
  }

  #cover(tab: Tab): void {
    if (!this.#followed.has(tab)) this.#leaveCachedPages(tab)
    const { allowedDomains, blockedDomains } = this.#workspace.settings.get()
    const bypass = allowedDomains.length + blockedDomains.length > 0
    if (bypass === this.#bypassingWorkers.has(tab)) return
    if (bypass) this.#bypassingWorkers.add(tab)
    else this.#bypassingWorkers.delete(tab)
    // A site's service worker answers with no request for us to see. Not awaited: the browser takes note at once,
    // while a paused popup would never reply.
    tab.session.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }).catch(ignoreGone)
    tab.session.send('Network.setBypassServiceWorker', { bypass }).catch(ignoreGone)
  }

  /** The back/forward cache restores a page with no request, so that route can only be undone afterwards. */
  #leaveCachedPages(tab: Tab): void {
    this.#followed.add(tab)
    tab.session.on('Page.frameNavigated', async ({ frame, type }) => {
      if (type !== 'BackForwardCacheRestore' || frame.parentId || !this.#covers(tab) || !this.#forbids(frame.url))
        return
      this.#report(tab, frame.url)
      await tab.session.send('Page.navigate', { url: 'about:blank' }).catch(ignoreGone)
    })
  }

  #report(tab: Tab, address: string): void {
    const { origin, pathname } = new URL(address)
    const urls = this.#blocked.getOrInsertComputed(tab, () => new Set())
    if (urls.size < MOST_REPORTED) urls.add(origin + pathname)
  }
}
