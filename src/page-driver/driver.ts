import type { Page } from 'playwright-core'
import { withDeadline } from '../cdp/deadline.ts'
import { ignoreGone } from '../cdp/errors.ts'
import { CdpError, type CdpSession } from '../cdp/session.ts'
import type { Tab } from '../cdp/tab.ts'
import type { Tracking } from './acting/tracking.ts'
import type { PageElement } from './element.ts'
import { ANSWER_MS, DocumentGone, Frame, unresponsive } from './frame.ts'
import { Navigation } from './navigation.ts'
import { PageLog } from './page-log.ts'
import { linkPlaywright, type PlaywrightLink } from './playwright.ts'
import { Refs, type SeenLine } from './refs.ts'
import { prepareDiscovery } from './seeing/discovery.ts'
import { Sight } from './seeing/sight.ts'
import { findTarget } from './targets.ts'
import type { DriverPolicy, Target } from './types.ts'

const MAX_SIGHTS = 16

/** Sees and acts on one tab. Playwright sends the input, and an agent in each frame does the seeing. */
export class PageDriver {
  readonly tab: Tab
  readonly page: Page
  readonly refs: Refs
  readonly navigation: Navigation
  readonly log = new PageLog()
  /** The top document, if it has been opened. */
  knownTop: Frame | undefined
  readonly #policy: DriverPolicy
  readonly #link: PlaywrightLink
  readonly #frameSessions = new Map<string, Promise<CdpSession>>()
  readonly #sights = new Map<string, Sight>()
  #opening: Promise<Frame> | undefined
  #parked: Tracking | undefined

  static async attach(tab: Tab, policy: DriverPolicy): Promise<PageDriver> {
    const navigation = new Navigation(tab)
    const link = linkPlaywright(tab)
    try {
      return new PageDriver(tab, policy, navigation, link, await withDeadline(link.page, ANSWER_MS, unresponsive))
    } catch (error) {
      navigation.stop()
      link.close()
      throw error
    }
  }

  private constructor(tab: Tab, policy: DriverPolicy, navigation: Navigation, link: PlaywrightLink, page: Page) {
    this.tab = tab
    this.page = page
    this.refs = new Refs(policy)
    this.navigation = navigation
    this.#policy = policy
    this.#link = link
    this.log.follow(page, link.events, tab.targetId, policy.mayRead)
    navigation.on('committed', () => this.#forgetDocument())
  }

  /** The document that the tab shows now. */
  async top(): Promise<Frame> {
    if (this.knownTop && !this.knownTop.gone) return this.knownTop
    this.#opening ??= this.#openTop().finally(() => {
      this.#opening = undefined
    })
    return withDeadline(this.#opening, ANSWER_MS, unresponsive)
  }

  /** Finds the one element that a target means, or throws. */
  inspect(target: Target, options?: { fieldsFirst?: boolean; signal?: AbortSignal }): Promise<PageElement> {
    return findTarget(this, target, options)
  }

  sightOf(viewer: string): Sight {
    const sight = this.#sights.get(viewer) ?? new Sight(this)
    this.#sights.delete(viewer)
    this.#sights.set(viewer, sight)
    if (this.#sights.size > MAX_SIGHTS) this.#sights.delete(this.#sights.keys().next().value as string)
    return sight
  }

  render(lines: SeenLine[]): string[] {
    return lines.map((line) => this.refs.render(line))
  }

  /** Keeps an action's tracker for the answer to the dialog that it opened. If the person answers, it just goes. */
  park(tracking: Tracking): void {
    this.#parked = tracking
    const off = this.tab.on('dialog-closed', () => {
      off()
      if (this.#parked === tracking) this.takeParkedTracking()?.remove()
    })
  }

  takeParkedTracking(): Tracking | undefined {
    const parked = this.#parked
    this.#parked = undefined
    return parked
  }

  dispose(): void {
    this.navigation.stop()
    this.#link.close()
    this.takeParkedTracking()?.remove()
    const { root } = this.tab.chrome.connection
    for (const session of this.#frameSessions.values()) {
      session.then(({ id }) => root.send('Target.detachFromTarget', { sessionId: id })).catch(ignoreGone)
    }
  }

  async #openTop(attempts = 3): Promise<Frame> {
    const { commits } = this.navigation
    const surroundings = { policy: this.#policy, sessionOf: (frameId: string) => this.#sessionOf(frameId) }
    const frame = await Frame.open(this.tab.session, this.tab.targetId, surroundings).catch((error) => {
      if (!(error instanceof CdpError)) throw error
    })
    if (frame && commits === this.navigation.commits) {
      this.knownTop = frame
      prepareDiscovery(frame)

      return frame
    }
    if (attempts === 1) throw new DocumentGone()
    return this.#openTop(attempts - 1)
  }

  #forgetDocument(): void {
    if (this.knownTop) this.knownTop.gone = true
    this.knownTop = undefined
    this.refs.clear()
    this.log.forgetOpenRequests()
  }

  #sessionOf(frameId: string): Promise<CdpSession> {
    const known = this.#frameSessions.get(frameId)
    if (known) return known
    const { connection } = this.tab.chrome
    const forget = (): boolean => this.#frameSessions.delete(frameId)
    const attached = connection.root
      .send('Target.attachToTarget', { targetId: frameId, flatten: true })
      .then(({ sessionId }) => {
        const session = connection.session(sessionId)
        session.on('detached', forget)
        // Scripts for new documents run only while this is on.
        session.send('Page.enable').catch(ignoreGone)
        return session
      })
    attached.catch(forget)
    this.#frameSessions.set(frameId, attached)
    return attached
  }
}
