import { setTimeout as sleep } from 'node:timers/promises'
import type { Chrome } from '../chrome.ts'
import { ignoreGone } from '../errors.ts'
import type { FrontTabs } from '../front-tabs.ts'
import { pressRaisesWindow, thisSystem } from '../launch/platform.ts'
import type { Tab } from '../tab.ts'
import { LinkWatch } from './link-watch.ts'
import { Usher } from './usher.ts'

/** A page may open a window for five seconds after an input. */
const CONSEQUENCE_MS = 6000
/** How long the usher stays in front after an input: as briefly as will do where it can be seen. */
const COVER_MS = { visible: 50, minimised: 2000 }
const PLACE_MS = 500
const PLACE_POLL_MS = 10

interface Place {
  windowId: number
  minimised: boolean
}

/** How things stood when an action began. */
interface Posture extends Place {
  /** Undefined where the browser cannot tell. */
  focused: boolean | undefined
}

/**
 * Keeps the window where the person left it. Chrome raises it for three things:
 * - a mouse press in its front tab, so the usher tab steps in front for the length of the input;
 * - a new tab, so links are opened by us, in the background;
 * - `window.open` and some dialogs, which nothing prevents, so the window is put back at once.
 */
export class Quiet {
  readonly #chrome: Chrome
  readonly #front: FrontTabs
  readonly #usher: Usher
  readonly #links = new WeakMap<Tab, LinkWatch>()
  readonly #actions = new WeakMap<Tab, { posture: Promise<Posture | undefined>; until: number }>()
  #inputs = 0
  #covering: Tab | undefined
  #uncoverSoon: NodeJS.Timeout | undefined
  /** Putting back and uncovering, which the next look at the window must wait for. */
  #settled: Promise<unknown> = Promise.resolve()

  constructor(chrome: Chrome, front: FrontTabs) {
    this.#chrome = chrome
    this.#front = front
    this.#usher = new Usher(chrome)
    chrome.on('closed', () => clearTimeout(this.#uncoverSoon))
  }

  /** The tab that the usher stands in front of for the moment. */
  get covered(): Tab | undefined {
    return this.#covering
  }

  /** An action begins in `tab`: what the page does in the next seconds is not the person's doing. Never rejects. */
  async expect(tab: Tab): Promise<Posture | undefined> {
    if (this.#chrome.headless) return undefined
    const posture = this.#settled.then(async () => {
      const [place, focused] = await Promise.all([this.#placeOf(tab), this.#usher.call('look')])
      return place && { ...place, focused: focused && !place.minimised }
    })
    this.#actions.set(tab, { posture, until: Date.now() + CONSEQUENCE_MS })
    return posture
  }

  async around<T>(tab: Tab, input: () => Promise<T>): Promise<T> {
    if (this.#chrome.headless) return input()
    this.#inputs++
    clearTimeout(this.#uncoverSoon)
    const posture = await this.expect(tab)
    const isAway = posture !== undefined && !posture.focused
    const [endWatch] = isAway ? await Promise.all([this.#linksOf(tab).start(), this.#coverIfFront(tab, posture)]) : []
    try {
      return await input()
    } finally {
      this.#actions.set(tab, { posture: Promise.resolve(posture), until: Date.now() + CONSEQUENCE_MS })
      this.#inputs--
      this.#uncoverAfter(posture?.minimised ? COVER_MS.minimised : COVER_MS.visible)
      await endWatch?.()
    }
  }

  /** `raised` has just been opened by `cause`, or is `cause` showing a dialog. */
  putBack(cause: Tab, raised: Tab): void {
    const action = this.#actions.get(cause)
    if (!action || Date.now() > action.until) return
    // A popup's own popups and dialogs follow from the same action.
    this.#actions.set(raised, action)
    const work = action.posture.then((posture) => posture && this.#putBack(posture, raised, raised !== cause))
    this.#settled = Promise.allSettled([this.#settled, work]).then(ignoreGone)
  }

  /** Gives a size to the tabs that have none, without raising the window. */
  async sizeTabs(): Promise<void> {
    await this.#usher.call('sizeTabs')
  }

  async #putBack(before: Posture, raised: Tab, isNew: boolean): Promise<void> {
    const isPersonHere = before.focused === undefined ? !before.minimised : await this.#usher.call('isPersonHere')
    if (isPersonHere !== false) return
    if (!isNew && !(await this.#dialogRaises(raised, before))) return
    // A popup is announced a moment before it is given a window.
    const place = await this.#awaitPlace(raised, () => true)
    if (!place) return
    if (place.windowId !== before.windowId && before.focused !== undefined) {
      await this.#usher.call('fold', place.windowId, before.windowId)
      return
    }
    // Also a window that was only behind another: minimising is the one way to hand the focus back.
    await this.#minimise(raised, place)
    // In front, the dialog would raise the window again as it closes.
    if (raised.dialog && raised.dialog.type !== 'beforeunload') await this.#coverIfFront(raised, place)
    this.#covering ??= raised
    this.#uncoverAfter(COVER_MS.visible)
  }

  async #minimise(tab: Tab, { windowId }: Place): Promise<void> {
    await this.#chrome.send('Browser.setWindowBounds', { windowId, bounds: { windowState: 'minimized' } })
    await this.#awaitPlace(tab, ({ minimised }) => minimised)
  }

  async #dialogRaises(tab: Tab, { minimised }: Posture): Promise<boolean> {
    return tab.dialog?.type === 'beforeunload' || (!minimised && (await this.#raisesFromFront(tab)))
  }

  async #raisesFromFront({ targetId }: Tab): Promise<boolean> {
    if (!pressRaisesWindow(thisSystem())) return false
    return (await this.#front.targetIds().catch(ignoreGone))?.includes(targetId) ?? false
  }

  async #coverIfFront(tab: Tab, { windowId }: Place): Promise<void> {
    if (!(await this.#raisesFromFront(tab))) return
    this.#covering = tab
    await this.#usher.call('cover', windowId)
  }

  #uncoverAfter(ms: number): void {
    const tab = this.#covering
    if (!tab || this.#inputs > 0 || this.#chrome.closed) return
    clearTimeout(this.#uncoverSoon)
    this.#uncoverSoon = setTimeout(() => {
      // Shown in front, its dialog would take the focus.
      if (tab.dialog && !tab.closed) return this.#uncoverAfter(COVER_MS.visible)
      this.#covering = undefined
      this.#settled = this.#settled.then(() => this.#usher.call('uncover'))
    }, ms).unref()
  }

  #linksOf(tab: Tab): LinkWatch {
    return this.#links.getOrInsertComputed(tab, () => new LinkWatch(tab))
  }

  async #placeOf({ targetId }: Tab): Promise<Place | undefined> {
    const found = await this.#chrome.send('Browser.getWindowForTarget', { targetId }).catch(ignoreGone)
    return found && { windowId: found.windowId, minimised: found.bounds.windowState === 'minimized' }
  }

  async #awaitPlace(tab: Tab, fits: (place: Place) => boolean): Promise<Place | undefined> {
    const giveUpAt = Date.now() + PLACE_MS
    while (!tab.closed && Date.now() < giveUpAt) {
      const place = await this.#placeOf(tab)
      if (place && fits(place)) return place
      await sleep(PLACE_POLL_MS)
    }
    return undefined
  }
}
