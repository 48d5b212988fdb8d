import type { Protocol } from 'devtools-protocol'
import type { Chrome } from './chrome.ts'
import { ignoreGone } from './errors.ts'
import { holdsFrame } from './fence-frames.ts'
import type { Tab } from './tab.ts'

export interface FenceRules {
  forbids(url: string): boolean
  covers(tab: Tab): boolean
  /** `isTop` is false for a frame. */
  blocked(tab: Tab, url: string, isTop: boolean): void
}

/**
 * Stops forbidden pages and frames before their request is sent. It sits on the browser rather than on each tab, so
 * that it also sees a popup's first request and frames in other processes.
 */
export class RequestFence {
  readonly chrome: Chrome
  readonly #rules: FenceRules
  #watched = ''
  #applied: Promise<unknown> = Promise.resolve()

  constructor(chrome: Chrome, rules: FenceRules) {
    this.chrome = chrome
    this.#rules = rules
    chrome.connection.root.on('Fetch.requestPaused', (event) => this.#decide(event))
  }

  /** Only URLs that match one of these wildcard patterns are paused and judged. */
  async watch(urlPatterns: string[]): Promise<void> {
    const wanted = urlPatterns.join(' ')
    if (wanted !== this.#watched) {
      this.#watched = wanted
      const patterns = urlPatterns.map((urlPattern) => ({ urlPattern, resourceType: 'Document' as const }))
      this.#applied = this.chrome.send('Fetch.enable', { patterns }).catch((error) => {
        this.#watched = ''
        throw error
      })
    }
    await this.#applied
  }

  async #decide({ requestId, frameId, request }: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const { root } = this.chrome.connection
    const tabs = this.#rules.forbids(request.url) ? await this.#coveredOwners(frameId) : []
    if (tabs.length === 0) return void (await root.send('Fetch.continueRequest', { requestId }).catch(ignoreGone))
    for (const tab of tabs) this.#rules.blocked(tab, request.url, tab.targetId === frameId)
    // Unlike the other reasons, this one leaves the current page in place.
    await root.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(ignoreGone)
  }

  /** The covered tab that holds the frame or, if no tab owns up to it, the covered tabs that did not answer. */
  async #coveredOwners(frameId: string): Promise<Tab[]> {
    const { covers } = this.#rules
    const top = this.chrome.tabOfTarget(frameId)
    if (top) return covers(top) ? [top] : []
    const covered = this.chrome.tabs().filter(covers)
    const answers = await Promise.all(covered.map((tab) => holdsFrame(tab, frameId)))
    if (answers.includes(true)) return covered.filter((_, index) => answers[index])
    const silent = covered.filter((_, index) => answers[index] === undefined)
    if (silent.length === 0) return []
    const others = this.chrome.tabs().filter((tab) => !covers(tab))
    return (await Promise.all(others.map((tab) => holdsFrame(tab, frameId)))).includes(true) ? [] : silent
  }
}
