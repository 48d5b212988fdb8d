import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import { answerChallenge, type Credentials, challengerOf } from '../../cdp/http-auth.ts'
import type { CdpSession } from '../../cdp/session.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { Challenge } from '../../protocol/stream.ts'

/** Stands in for Chrome's own box for a user name and password, which is not in the picture. */
export class SignIn {
  readonly #tab: Tab
  readonly #changed: () => void
  #origin: string | undefined
  #state: Challenge['state'] = 'asking'

  constructor(tab: Tab, changed: () => void) {
    this.#tab = tab
    this.#changed = changed
  }

  get challenge(): Challenge | undefined {
    return this.#origin ? { origin: this.#origin, state: this.#state } : undefined
  }

  /** Looks for a challenge now and after each failed load, until `session` ends. */
  follow(session: CdpSession): void {
    let failed = true
    const look = async (): Promise<void> => {
      const origin = await challengerOf(this.#tab).catch(ignoreGone)
      if (failed) this.#setOrigin(origin)
    }
    session.on('Page.frameNavigated', ({ frame }) => {
      if (frame.parentId) return
      failed = frame.unreachableUrl !== undefined
      if (URL.parse(frame.unreachableUrl ?? '')?.origin !== this.#origin) this.#setOrigin(undefined)
    })
    session.on('Page.loadEventFired', () => failed && look())
    void look()
  }

  /** @param origin - the one that the person was shown. */
  async answer(origin: string, credentials: Credentials): Promise<void> {
    if (origin !== this.#origin || this.#state === 'checking') {
      throw new BrowserError('page-changed', 'that site is no longer asking', 'Reload the page.')
    }
    this.#setState('checking')
    const outcome = await answerChallenge(this.#tab, origin, credentials).catch(ignoreGone)
    this.#setState(outcome?.refused ? 'refused' : 'asking')
  }

  #setOrigin(origin: string | undefined): void {
    if (origin === this.#origin) return
    this.#origin = origin
    this.#setState('asking')
  }

  #setState(state: Challenge['state']): void {
    this.#state = state
    this.#changed()
  }
}
