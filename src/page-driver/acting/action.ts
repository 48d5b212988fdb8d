import type { Page } from 'playwright-core'
import { abortError, withDeadline } from '../../cdp/deadline.ts'
import { ignoreGone } from '../../cdp/errors.ts'
import type { CdpSession } from '../../cdp/session.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { PageDriver } from '../driver.ts'
import { ANSWER_MS, type Frame, unresponsive } from '../frame.ts'
import type { Sight } from '../seeing/sight.ts'
import { type Settled, type SettleOptions, settle } from './settling.ts'
import { Tracking } from './tracking.ts'

/** One thing done to a page, from just before its first input until its effects have been seen. */
export class Action {
  readonly driver: PageDriver
  readonly sight: Sight
  readonly signal: AbortSignal
  /** Tabs that the page opened meanwhile. */
  readonly popups: Tab[] = []
  readonly beganAt = performance.now()
  readonly logNumber: number
  readonly commits: number
  settled: Settled = { flashes: [], scrolled: false }
  /** The page asked for a file, and no dialog was shown. */
  choseFile = false
  /** Its purpose is to bring another part of the page into view. */
  scrolls = false
  /** The page looks as it did before. */
  changedNothing = false
  /** Set once anything has been sent to the page. */
  started = false
  readonly #tracking: Tracking
  readonly #frames = new Set<Frame>()
  readonly #intercepted = new Set<CdpSession>()
  readonly #cleanUps: (() => void)[] = []
  #unsettled = false
  #watched = false

  constructor(driver: PageDriver, sight: Sight, signal: AbortSignal) {
    this.driver = driver
    this.sight = sight
    this.signal = signal
    this.logNumber = driver.log.latest
    this.commits = driver.navigation.commits
    this.#tracking = driver.takeParkedTracking() ?? new Tracking()
    driver.log.acting = true
    const { tab } = driver
    this.#cleanUps.push(
      tab.chrome.on('tab-opened', (opened) => void (opened.opener === tab && this.popups.push(opened))),
    )
  }

  /** Notes how the page stands and starts to follow what happens in it. Call before the first input to an element. */
  async watch(element?: { frame: Frame; scrolledTo?: boolean }): Promise<void> {
    this.#watched = true
    const top = await this.driver.top()
    // What is set up after the call has ended would never be undone.
    if (this.signal.aborted) throw abortError(this.signal)
    const frames = [top, ...(element ? [element.frame] : [])].filter((frame) => !this.#frames.has(frame))

    const baseline = this.#frames.size === 0 ? this.sight.ensureBaseline(element?.scrolledTo ?? false) : undefined
    for (const frame of frames) this.#frames.add(frame)
    const installs = [...new Set(frames)].map((frame) => [
      frame.call('beginAction'),
      this.#tracking.install(frame.session, frame.parent !== undefined),
    ])
    await Promise.all([baseline, ...installs.flat(), this.#holdBackFileChooser(element?.frame ?? top)])
  }

  /** Follows the top frame's work, in this document and the next, without noting how the page stands. */
  async track(): Promise<void> {
    await this.#tracking.install(this.driver.tab.session, false)
  }

  /** Sends input, unless the call has ended meanwhile: what a dialog or a cancellation cut short must not go on later. */
  async input<T>(send: (page: Page) => Promise<T>): Promise<T> {
    if (this.signal.aborted) throw abortError(this.signal)
    this.noteInput()
    return withDeadline(send(this.driver.page), ANSWER_MS, unresponsive)
  }

  /** For input that reached the page in another way, such as the answer to a dialog. */
  noteInput(): void {
    this.started = true
    this.#unsettled = true
  }

  /** As `input`, for presses and keys, which could bring the window to the front. */
  quietInput<T>(send: (page: Page) => Promise<T>): Promise<T> {
    return this.input((page) => this.driver.tab.quietly(() => send(page)))
  }

  /** Waits for the effects of the input since the last call, if there was any; with `fresh`, for all that the page does. */
  async settle(options: Partial<Pick<SettleOptions, 'fresh' | 'wide' | 'typed' | 'logNumber'>> = {}): Promise<void> {
    if (!this.#unsettled && !options.fresh) return
    this.#watched = true
    const { signal, commits, logNumber } = this
    const { token } = this.#tracking
    const now = await settle(this.driver, { token, signal, commits, logNumber, frames: [...this.#frames], ...options })
    signal.throwIfAborted()
    const { flashes, scrolled } = this.settled
    this.settled = {
      busy: now.busy,
      flashes: [...new Set([...flashes, ...now.flashes])],
      scrolled: scrolled || now.scrolled,
    }
    this.#unsettled = false
  }

  get navigated(): boolean {
    return this.driver.navigation.commits !== this.commits
  }

  /** Leaves the page as it was found. Behind a dialog the tracker stays, to follow what the answer sets off. */
  end(): void {
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp()
    this.driver.log.acting = false
    if (this.driver.tab.dialog) {
      this.driver.park(this.#tracking)
      return
    }
    this.#tracking.remove()
    if (!this.#watched) return
    const top = this.driver.knownTop
    for (const frame of new Set([...this.#frames, ...(top ? [top] : [])]))
      frame.call('endAction', this.started).catch(ignoreGone)
  }

  /** Chrome then shows no file dialog, which would come up in front of the person. A press empowers the outer frames too. */
  async #holdBackFileChooser({ session, parent }: Frame): Promise<void> {
    const outer = parent && this.#holdBackFileChooser(parent.frame)
    if (this.#intercepted.has(session)) return outer
    this.#intercepted.add(session)
    const intercept = (enabled: boolean): Promise<unknown> =>
      session.send('Page.setInterceptFileChooserDialog', { enabled }).catch(ignoreGone)
    const off = session.on('Page.fileChooserOpened', () => {
      this.choseFile = true
    })
    this.#cleanUps.push(off, () => void intercept(false))
    await Promise.all([outer, withDeadline(intercept(true), ANSWER_MS, unresponsive)])
  }
}
