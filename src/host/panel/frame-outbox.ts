import type { Picture } from '../../cdp/screencast.ts'
import { encodeFrame, type FrameHeader } from '../../protocol/frames.ts'

/** Enough to cover the round trip of an acknowledgement, and too few to be a backlog. */
const MAX_UNACKNOWLEDGED = 3
const CATCH_UP_MS = 200
const STALLED_MS = 30_000
const FOCUS = 'focus'

export interface Recipient {
  send(bytes: Uint8Array): void
  framesPerSecond(): number
  /** It has drawn nothing for a long time, as when its machine went to sleep. Pictures are being made for nobody. */
  stalled(): void
}

type Waiting = Pick<FrameHeader, 'kind' | 'tab'> & { picture: Picture }

/** Frames on their way to one viewer. Each picture has one place, so a slow viewer gets the newest and no backlog. */
export class FrameOutbox {
  readonly #recipient: Recipient
  readonly #waiting = new Map<string, Waiting>()
  #unacknowledged = 0
  #lastSentAt = 0
  #focusDueAt = 0
  #timer: NodeJS.Timeout | undefined

  constructor(recipient: Recipient) {
    this.#recipient = recipient
  }

  offer(kind: FrameHeader['kind'], tab: string, picture: Picture): void {
    this.#waiting.set(kind === FOCUS ? FOCUS : tab, { kind, tab, picture })
    this.#flush()
  }

  acknowledge(): void {
    this.#unacknowledged = Math.max(0, this.#unacknowledged - 1)
    this.#flush()
  }

  clear(): void {
    this.#waiting.clear()
    clearTimeout(this.#timer)
  }

  #flush(): void {
    clearTimeout(this.#timer)
    for (const [place, { kind, tab, picture }] of this.#waiting) {
      if (this.#unacknowledged >= MAX_UNACKNOWLEDGED) {
        if (performance.now() - this.#lastSentAt > STALLED_MS) this.#recipient.stalled()
        return
      }
      if (kind === FOCUS && !this.#takeFocusTurn()) continue
      this.#waiting.delete(place)
      this.#unacknowledged++
      this.#lastSentAt = performance.now()
      const { base64, width, height } = picture
      this.#recipient.send(encodeFrame({ kind, tab, width, height, jpeg: Buffer.from(base64, 'base64') }))
    }
  }

  /** Turns follow a fixed beat, with a few in hand, so that late timers and uneven frames do not lower the rate. */
  #takeFocusTurn(): boolean {
    const now = performance.now()
    if (now < this.#focusDueAt) {
      this.#timer = setTimeout(() => this.#flush(), this.#focusDueAt - now)
      return false
    }
    this.#focusDueAt = Math.max(this.#focusDueAt + 1000 / this.#recipient.framesPerSecond(), now - CATCH_UP_MS)
    return true
  }
}
