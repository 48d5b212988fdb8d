import type { Chrome } from '../chrome.ts'
import { orGiveUp } from '../deadline.ts'
import { ignoreGone } from '../errors.ts'
import { inPageScript } from '../in-page-script.ts'
import type { CdpSession } from '../session.ts'
import type * as UsherApi from './usher.entry.ts'

/** A small file of the bookmark manager, whose origin may arrange tabs. */
export const USHER_URL = 'chrome://bookmarks/strings.m.js'
const OPEN_MS = 3000
const CALL_MS = 1000
const IDLE_MS = 120_000

type Api = typeof UsherApi

/**
 * A tab of our own, never listed, that does what CDP cannot: tell whether a window has the focus, and change its front
 * tab without raising it. It opens at the first call and closes when idle. In a browser that has no such page, and
 * whenever a call fails, the answer is `undefined`.
 */
export class Usher {
  readonly #chrome: Chrome
  #page: Promise<CdpSession | undefined> | undefined
  #idle: NodeJS.Timeout | undefined

  constructor(chrome: Chrome) {
    this.#chrome = chrome
    chrome.on('closed', () => clearTimeout(this.#idle))
  }

  async call<Name extends keyof Api>(
    name: Name,
    ...args: Parameters<Api[Name]>
  ): Promise<Awaited<ReturnType<Api[Name]>> | undefined> {
    if (this.#chrome.closed) return undefined
    clearTimeout(this.#idle)
    this.#idle = setTimeout(() => this.#chrome.closeUshers(), IDLE_MS).unref()
    this.#page ??= this.#open().catch(ignoreGone)
    const session = await this.#page
    const expression = `api.${name}(...${JSON.stringify(args)})`
    const reply = session?.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true })
    const answer = reply && (await orGiveUp(reply, CALL_MS).catch(ignoreGone))
    return answer?.exceptionDetails ? undefined : answer?.result.value
  }

  async #open(): Promise<CdpSession | undefined> {
    const session = await this.#chrome.openUsher()
    const opened = await orGiveUp(start(session), OPEN_MS).catch(ignoreGone)
    if (!opened) await this.#chrome.closeUshers()
    // A page that lacks the APIs is not tried again.
    if (opened === false) return undefined
    const reopenNextTime = (): void => {
      this.#page = undefined
    }
    if (!opened || session.detached) reopenNextTime()
    else session.on('detached', reopenNextTime)
    return opened && session
  }
}

async function start(session: CdpSession): Promise<boolean> {
  const loaded = new Promise((resolve) => session.on('Page.loadEventFired', resolve))
  await session.send('Page.enable')
  const state = await session.send('Runtime.evaluate', {
    expression: `location.protocol !== 'about:' && document.readyState === 'complete'`,
  })
  if (!state.result.value) await loaded
  const { exceptionDetails } = await session.send('Runtime.evaluate', {
    expression: `${inPageScript('usher')};api.open()`,
  })
  return !exceptionDetails
}
