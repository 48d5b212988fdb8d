import { BrowserError } from '../../cdp/errors.ts'
import type { PersonInput } from '../../protocol/viewer-messages.ts'

const MAX_WAITING = 500

type Job = PersonInput | (() => Promise<void>)

/** Two inputs as one, as Chrome itself merges them for a page that is behind. */
function merged(earlier: Job | undefined, later: Job): PersonInput | undefined {
  if (typeof earlier !== 'object' || typeof later !== 'object') return undefined
  if (earlier.type === 'wheel' && later.type === 'wheel') {
    return { ...later, deltaX: earlier.deltaX + later.deltaX, deltaY: earlier.deltaY + later.deltaY }
  }
  return [earlier, later].every((each) => each.type === 'mouse' && each.action === 'move') ? later : undefined
}

/** Runs the person's input one at a time and in order, along with work that input must not overlap. */
export class InputQueue {
  readonly #dispatch: (input: PersonInput) => Promise<void>
  readonly #failed: (error: unknown) => void
  #waiting: Job[] = []
  #running = false

  constructor(dispatch: (input: PersonInput) => Promise<void>, failed: (error: unknown) => void) {
    this.#dispatch = dispatch
    this.#failed = failed
  }

  push(job: Job): void {
    const both = merged(this.#waiting.at(-1), job)
    if (both) this.#waiting.pop()
    if (this.#waiting.length >= MAX_WAITING) {
      this.#failed(new BrowserError('page-unresponsive', 'the page is not keeping up', 'Wait, or reload it.'))
      return
    }
    this.#waiting.push(both ?? job)
    if (!this.#running) void this.#drain()
  }

  clear(): void {
    this.#waiting = []
  }

  async #drain(): Promise<void> {
    this.#running = true
    for (let job = this.#waiting.shift(); job; job = this.#waiting.shift()) {
      try {
        await (typeof job === 'function' ? job() : this.#dispatch(job))
      } catch (error) {
        this.#failed(error)
      }
    }
    this.#running = false
  }
}
