import { Emitter } from '../cdp/emitter.ts'
import type { Tab } from '../cdp/tab.ts'

/** A page may ask to navigate and never do so: a `mailto:` link, a cancelled event. */
const REQUESTED_MS = 150

/** Follows a tab's top frame from one document to the next. */
export class Navigation extends Emitter<{ changed: []; committed: [] }> {
  /** How many documents have arrived. */
  commits = 0
  /** Set while the tab shows Chrome's page for an address that could not be loaded. */
  unreachableUrl: string | undefined
  readonly stop: () => void
  #started = false
  #requestedAt = -Infinity

  constructor({ session, targetId }: Tab) {
    super()
    const set = (frameId: string, started: boolean): void => {
      if (frameId !== targetId) return
      this.#started = started
      this.#requestedAt = -Infinity
      this.emit('changed')
    }
    const offs = [
      session.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
        if (frameId !== targetId || disposition !== 'currentTab') return
        this.#requestedAt = performance.now()
        this.emit('changed')
      }),
      session.on('Page.frameStartedNavigating', ({ frameId, navigationType }) => {
        set(frameId, !/samedocument/i.test(navigationType))
      }),
      session.on('Page.frameStoppedLoading', ({ frameId }) => set(frameId, false)),
      session.on('Page.downloadWillBegin', ({ frameId }) => set(frameId, false)),
      session.on('Page.javascriptDialogClosed', ({ result }) => result || set(targetId, false)),
      session.on('Page.frameNavigated', ({ frame }) => {
        if (frame.id !== targetId) return
        this.commits++
        this.unreachableUrl = frame.unreachableUrl
        this.emit('committed')
        set(frame.id, false)
      }),
    ]
    this.stop = () => {
      for (const off of offs) off()
    }
  }

  /** While this holds, Chrome keeps calls into the page waiting. */
  get pending(): boolean {
    return this.#started || performance.now() - this.#requestedAt < REQUESTED_MS
  }

  /** Resolves at the next change of state, or after `ms`. */
  next(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        off()
        clearTimeout(timer)
        resolve()
      }
      const off = this.on('changed', done)
      const timer = setTimeout(done, this.pending && !this.#started ? Math.min(ms, REQUESTED_MS) : ms)
    })
  }

  /** The result of `work`, or `undefined` as soon as the tab starts to leave the document. */
  async unlessLeaving<T>(work: Promise<T>): Promise<T | undefined> {
    const { commits } = this
    const { promise: leaving, resolve } = Promise.withResolvers<undefined>()
    const check = (): unknown => (this.#started || this.commits !== commits) && resolve(undefined)
    const off = this.on('changed', check)
    check()
    try {
      return await Promise.race([work, leaving])
    } finally {
      off()
    }
  }
}
