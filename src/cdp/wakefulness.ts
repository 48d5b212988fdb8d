import { orGiveUp } from './deadline.ts'
import { ignoreGone } from './errors.ts'
import type { Tab } from './tab.ts'

/** Back-to-back actions pay for waking once. */
const LINGER_MS = 3000
/** A stuck page never confirms. Naming that is left to the action's own deadline. */
const WAKE_MS = 1000

/**
 * Keeps a hidden tab at full speed. Focus emulation makes it take input and run its timers; it draws, and so runs
 * animation frames, only while something captures it, for which the smallest possible screencast is enough.
 */
export class Wakefulness {
  readonly #tab: Tab
  #holders = 0
  #awake: Promise<unknown> | undefined
  #linger: NodeJS.Timeout | undefined

  constructor(tab: Tab) {
    this.#tab = tab
    tab.session.on('Page.screencastFrame', ({ sessionId }) =>
      tab.session.send('Page.screencastFrameAck', { sessionId }).catch(ignoreGone),
    )
    tab.on('closed', () => clearTimeout(this.#linger))
  }

  async hold(): Promise<() => void> {
    this.#holders++
    clearTimeout(this.#linger)
    this.#awake ??= this.#wake()
    await this.#awake
    let held = true
    return () => {
      if (!held) return
      held = false
      if (--this.#holders === 0 && !this.#tab.closed) this.#linger = setTimeout(() => this.#rest(), LINGER_MS).unref()
    }
  }

  #wake(): Promise<unknown> {
    const { session, dialog } = this.#tab
    const confirmed = Promise.allSettled([
      session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      session.send('Page.startScreencast', { quality: 1, maxWidth: 16, maxHeight: 16, everyNthFrame: 1000 }),
    ])
    return dialog ? Promise.resolve() : orGiveUp(confirmed, WAKE_MS)
  }

  #rest(): void {
    const { session, driven } = this.#tab
    this.#awake = undefined
    session.send('Page.stopScreencast').catch(ignoreGone)
    // A blur between two of the model's actions would close the menu that the first one opened.
    if (!driven) session.send('Emulation.setFocusEmulationEnabled', { enabled: false }).catch(ignoreGone)
  }
}
