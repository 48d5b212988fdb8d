import { BrowserError } from '../../cdp/errors.ts'

/** Each wait inside a step has a shorter deadline of its own. This one is for whatever those add up to. */
const STEP_MS = 90_000

/** A step's signal: it aborts on cancellation, at the deadline, and when the step ends, so nothing of it runs on. */
export class StepClock {
  readonly signal: AbortSignal
  readonly #own = new AbortController()
  #timer: NodeJS.Timeout | undefined

  constructor(cancelled: AbortSignal) {
    this.signal = AbortSignal.any([cancelled, this.#own.signal])
    this.#start()
  }

  /** The time that a person takes to answer does not count. */
  async paused<T>(wait: () => Promise<T>): Promise<T> {
    clearTimeout(this.#timer)
    try {
      return await wait()
    } finally {
      if (!this.signal.aborted) this.#start()
    }
  }

  stop(reason?: BrowserError): void {
    clearTimeout(this.#timer)
    this.#own.abort(reason)
  }

  #start(): void {
    const late = (): void =>
      this.stop(new BrowserError('page-unresponsive', `the step took over ${STEP_MS / 1000} s`, 'Take a snapshot.'))
    this.#timer = setTimeout(late, STEP_MS)
  }
}
