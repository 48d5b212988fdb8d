import { isDeepStrictEqual } from 'node:util'
import type { Protocol } from 'devtools-protocol'
import { orGiveUp } from './deadline.ts'
import { ignoreGone } from './errors.ts'
import type { CdpSession } from './session.ts'
import type { Tab } from './tab.ts'

/** How long a page must hold still before it is pictured again in more detail: longer than a caret's blink. */
const STILL_MS = 650
const FIRST_FRAME_MS = 500
const THUMBNAIL_MS = 3000
const MAX_DETAIL = 3
const MAX_ENLARGEMENTS = 4
/** A frame that seems older than this was not overtaken: the clock was set back. */
const MAX_OVERTAKEN_S = 2

export interface CastOptions {
  maxWidth: number
  maxHeight: number
  quality: number
}

export interface Picture {
  base64: string
  /** The viewport in CSS pixels. */
  width: number
  height: number
}

/**
 * The sizes that a tab's surface was lately given for a detailed picture. Every cast of the tab sends frames of that
 * too, some of them well after the surface is back. A click aimed at one would land far off.
 */
const enlargements = new WeakMap<Tab, { width: number; height: number }[]>()

function isEnlarged(tab: Tab, { deviceWidth, deviceHeight }: Protocol.Page.ScreencastFrameMetadata): boolean {
  const sizes = enlargements.get(tab) ?? []
  return sizes.some(({ width, height }) => Math.abs(width - deviceWidth) < 2 && Math.abs(height - deviceHeight) < 2)
}

/** A hidden or still page draws nothing by itself; asking for a screenshot makes it draw once. */
function provokeFrame(session: CdpSession): void {
  session.send('Page.captureScreenshot', { format: 'jpeg', quality: 1 }).catch(ignoreGone)
}

/** One small picture of a tab. The page is not woken and sees no event. */
export async function takeThumbnail(tab: Tab, options: CastOptions): Promise<Picture | undefined> {
  const { session, detach } = await tab.attach()
  try {
    const picture = new Promise<Picture>((resolve) => {
      session.on('Page.screencastFrame', ({ data, metadata }) =>
        resolve({ base64: data, width: metadata.deviceWidth, height: metadata.deviceHeight }),
      )
    })
    session.send('Page.startScreencast', { format: 'jpeg', ...options }).catch(ignoreGone)
    const unprovoked = await orGiveUp(picture, FIRST_FRAME_MS / 4)
    if (unprovoked) return unprovoked
    provokeFrame(session)
    return await orGiveUp(picture, THUMBNAIL_MS)
  } finally {
    detach()
  }
}

export interface CastListener {
  picture(picture: Picture): void
  /** Runs `capture` while nothing else works in the tab, since it rescales the page's surface for a moment. */
  whileIdle(capture: () => Promise<void>): void
}

/** A tab's live picture, on a session of its own. It ends with that session or with `stop`. */
export class Screencast {
  readonly #tab: Tab
  readonly #session: CdpSession
  readonly #listener: CastListener
  #options: CastOptions | undefined
  /** As Chrome sent it: sized in device-independent pixels, before the page's zoom. */
  #last: Picture | undefined
  #drawnAt = 0
  #zoom = 1
  #timer: NodeJS.Timeout | undefined

  constructor(tab: Tab, session: CdpSession, listener: CastListener) {
    this.#tab = tab
    this.#session = session
    this.#listener = listener
    session.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      // A late acknowledgement makes Chrome drop frames, the last one included. Pacing is the receiver's job.
      session.send('Page.screencastFrameAck', { sessionId }).catch(ignoreGone)
      // Chrome encodes frames side by side, so one can overtake another.
      const { timestamp = this.#drawnAt } = metadata
      if (timestamp < this.#drawnAt && timestamp > this.#drawnAt - MAX_OVERTAKEN_S) return
      this.#drawnAt = timestamp
      const scale = metadata.pageScaleFactor || 1
      const picture = { base64: data, width: metadata.deviceWidth / scale, height: metadata.deviceHeight / scale }
      if (isDeepStrictEqual(picture, this.#last) || isEnlarged(tab, metadata)) return
      this.#last = picture
      this.#publish(picture)
      this.#after(STILL_MS, () => this.#cameToRest(picture))
    })
    session.on('Page.frameResized', () => this.#readZoom())
    session.on('Page.domContentEventFired', () => this.#readZoom())
    void this.#readZoom()
  }

  /** Starts the cast, or restarts it if the options differ. */
  run(options: CastOptions): void {
    if (JSON.stringify(options) === JSON.stringify(this.#options)) return
    if (this.#options) this.#session.send('Page.stopScreencast').catch(ignoreGone)
    this.#options = options
    this.#last = undefined
    this.#session.send('Page.startScreencast', { format: 'jpeg', sendLastFrame: true, ...options }).catch(ignoreGone)
    this.#after(FIRST_FRAME_MS, () => provokeFrame(this.#session))
  }

  stop(): void {
    clearTimeout(this.#timer)
    this.#options = undefined
  }

  #after(ms: number, then: () => void): void {
    clearTimeout(this.#timer)
    if (this.#options) this.#timer = setTimeout(then, ms)
  }

  #publish({ base64, width, height }: Picture): void {
    if (this.#options) this.#listener.picture({ base64, width: width / this.#zoom, height: height / this.#zoom })
  }

  async #readZoom(): Promise<void> {
    const metrics = await this.#session.send('Page.getLayoutMetrics').catch(ignoreGone)
    const zoom = metrics?.cssVisualViewport.zoom ?? this.#zoom
    if (zoom === this.#zoom) return
    this.#zoom = zoom
    if (this.#last) this.#publish(this.#last)
  }

  /** On a busy machine Chrome skips frames, and the last of a movement may be among them. */
  #cameToRest(still: Picture): void {
    const options = this.#options
    if (!options) return
    const scale = Math.min(options.maxWidth / still.width, options.maxHeight / still.height, MAX_DETAIL)
    if (this.#tab.chrome.headless && scale >= 1.1) void this.#addDetail(still, scale, options.quality)
    else provokeFrame(this.#session)
  }

  /**
   * A cast has no more pixels than the window, and a headless window has one for each CSS pixel. For a denser or
   * larger pane the still page is drawn again at that scale. In a real window this would flicker.
   */
  async #addDetail(still: Picture, scale: number, quality: number): Promise<void> {
    const { width, height } = still
    // Asked first, because a tab that waits for its server answers late, and would hold up input until then.
    const metrics = await this.#session.send('Page.getLayoutMetrics').catch(ignoreGone)
    if (!metrics || still !== this.#last) return
    const { pageX, pageY } = metrics.cssVisualViewport
    this.#listener.whileIdle(async () => {
      if (still !== this.#last || this.#tab.dialog) return
      const sizes = [...(enlargements.get(this.#tab) ?? []), { width: width * scale, height: height * scale }]
      enlargements.set(this.#tab, sizes.slice(-MAX_ENLARGEMENTS))
      const detail = await this.#captureUnlessInterrupted({
        format: 'jpeg',
        quality,
        clip: { x: pageX * this.#zoom, y: pageY * this.#zoom, width, height, scale },
      })
      if (detail && still === this.#last) this.#publish({ ...still, base64: detail })
      // What the page drew meanwhile was left out with the enlarged frames.
      provokeFrame(this.#session)
    })
  }

  /** Chrome never answers for a page that is replaced meanwhile, nor while it shows a dialog. */
  async #captureUnlessInterrupted(request: Protocol.Page.CaptureScreenshotRequest): Promise<string | undefined> {
    const { promise: interrupted, resolve } = Promise.withResolvers<undefined>()
    const offs = [
      this.#session.on('Page.frameNavigated', ({ frame }) => frame.parentId || resolve(undefined)),
      this.#session.on('Page.javascriptDialogOpening', () => resolve(undefined)),
    ]
    try {
      return (await Promise.race([this.#session.send('Page.captureScreenshot', request), interrupted]))?.data
    } finally {
      for (const off of offs) off()
    }
  }
}
