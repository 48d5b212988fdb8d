import type { Chrome } from './chrome.ts'
import { askDebugPort } from './debug-port.ts'
import { ignoreGone } from './errors.ts'

/** Finds the page in front in each window. Chrome says so of its "tab" targets, each of which wraps one page target. */
export class FrontTabs {
  readonly #chrome: Chrome
  readonly #pageOfTab = new Map<string, string>()

  constructor(chrome: Chrome) {
    this.#chrome = chrome
    // A tab can be given another page, as when it is discarded.
    chrome.on('tab-closed', () => this.#pageOfTab.clear())
  }

  async targetIds(): Promise<string[]> {
    const { targetInfos } = await this.#chrome.send('Target.getTargets', { filter: [{ type: 'tab' }] })
    if (!targetInfos.some((info) => info.embedderData)) return this.#lastUsed()
    const active = targetInfos.filter((info) => info.embedderData?.tabActive)
    const pages = await Promise.all(
      active.map(({ targetId }) => this.#pageOfTab.get(targetId) ?? this.#findPage(targetId).catch(ignoreGone)),
    )
    return pages.filter((page) => page !== undefined)
  }

  async #findPage(targetId: string): Promise<string | undefined> {
    const { sessionId } = await this.#chrome.send('Target.attachToTarget', { targetId, flatten: true })
    const session = this.#chrome.connection.session(sessionId)
    session.on('Target.attachedToTarget', ({ targetInfo }) => {
      if (!targetInfo.subtype) this.#pageOfTab.set(targetId, targetInfo.targetId)
    })
    await session.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: false, flatten: true })
    await this.#chrome.send('Target.detachFromTarget', { sessionId })
    return this.#pageOfTab.get(targetId)
  }

  /** Older browsers tell only which page was used last, by listing it first. */
  async #lastUsed(): Promise<string[]> {
    const targets = (await askDebugPort(this.#chrome.port, '/json/list')) as { id: string; type: string }[]
    const first = targets.find(({ type }) => type === 'page')
    return first ? [first.id] : []
  }
}
