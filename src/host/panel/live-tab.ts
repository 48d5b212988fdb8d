import { orGiveUp } from '../../cdp/deadline.ts'
import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import { type CastOptions, type Picture, Screencast } from '../../cdp/screencast.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { PageInfo, Picker } from '../../protocol/stream.ts'
import type { PersonInput } from '../../protocol/viewer-messages.ts'
import { inTurn } from '../pipeline/tab-queue.ts'
import { Hands, type HandsOwner } from './hands.ts'
import { InputQueue } from './input-queue.ts'
import { followPage } from './navigation.ts'
import { SignIn } from './sign-in.ts'

/** A press made while the surface is enlarged lands elsewhere, so even a slow machine's capture is waited out. */
const DETAIL_MS = 5000

export interface LiveTabOwner extends HandsOwner {
  castOptions(): CastOptions
  picture(picture: Picture): void
  refuse(error: BrowserError): void
}

/** The tab in one viewer's focus view: kept awake, pictured, and given the person's input. */
export class LiveTab {
  readonly tab: Tab
  readonly signIn: SignIn
  page: PageInfo | undefined
  readonly #owner: LiveTabOwner
  readonly #queue: InputQueue
  readonly #awake: Promise<() => void>
  #attached: { cast: Screencast; hands: Hands; detach(): void } | undefined
  readonly #disposed = new AbortController()
  /** The input that came since the tab last got a new page. */
  #forThisPage = new WeakSet<PersonInput>()

  constructor(tab: Tab, owner: LiveTabOwner) {
    this.tab = tab
    this.signIn = new SignIn(tab, owner.changed)
    this.#owner = owner
    this.#awake = tab.keepAwake()
    this.#queue = new InputQueue(
      async (input) => this.#attached?.hands.dispatch(input, () => !this.#forThisPage.has(input)),
      // Chrome's own refusals mean that the page moved on under the input, which the picture shows.
      (error) => error instanceof BrowserError && owner.refuse(error),
    )
    this.#queue.push(() => this.#attach())
  }

  get picker(): Picker | undefined {
    return this.#attached?.hands.pickers.current
  }

  input(input: PersonInput): void {
    this.#forThisPage.add(input)
    this.#queue.push(input)
  }

  /** Closes the picker, and leaves the next file chooser to whoever opens it. */
  dismissPicker(): void {
    this.#attached?.hands.pickers.stopExpecting()
    this.#attached?.hands.pickers.dismiss()
  }

  /** Takes up a change of the pane's size or of the settings. */
  recast(): void {
    this.#attached?.cast.run(this.#owner.castOptions())
  }

  dispose(): void {
    this.#disposed.abort()
    this.#queue.clear()
    this.#attached?.cast.stop()
    this.#attached?.hands.dispose()
    this.#attached?.detach()
    this.#awake.then((release) => release()).catch(ignoreGone)
  }

  /** Takes a turn among the model's steps and then among the person's input, so that neither overlaps `work`. */
  #alone(work: () => Promise<void>): void {
    const { signal } = this.#disposed
    const queued = (): Promise<void> =>
      new Promise((resolve) => this.#queue.push(() => orGiveUp(work(), DETAIL_MS).finally(resolve)))
    inTurn(this.tab, signal, () => orGiveUp(queued(), 2 * DETAIL_MS)).catch(ignoreGone)
  }

  async #attach(): Promise<void> {
    const { tab } = this
    const owner = this.#owner
    const { session, detach } = await tab.attach()
    if (this.#disposed.signal.aborted) return detach()
    session.send('Page.enable').catch(ignoreGone)
    const cast = new Screencast(tab, session, {
      picture: owner.picture,
      whileIdle: (capture) => this.#alone(capture),
    })
    this.#attached = { cast, hands: new Hands(tab, session, owner), detach }
    session.on('Page.frameNavigated', ({ frame }) => {
      if (frame.parentId) return
      this.#forThisPage = new WeakSet()
      this.#attached?.hands.pickers.dismiss()
    })
    followPage(tab, session, (page) => {
      this.page = page
      owner.changed()
    })
    this.signIn.follow(session)
    this.recast()
    // Chrome can crash a new tab that is sent to a page while it is still being woken.
    await this.#awake
  }
}
