import { withDeadline } from '../../cdp/deadline.ts'
import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import { IsolatedWorld } from '../../cdp/isolated-world.ts'
import type { CdpSession } from '../../cdp/session.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { Point } from '../../page-driver/types.ts'
import type * as InPage from './in-page/panel.entry.ts'

type Api = typeof InPage

const INPUT_WORLD = 'workspace-browser-input'
/** The cursor is read alongside input, and must not replace the element that a press has found. */
const CURSOR_WORLD = 'workspace-browser-cursor'
const MAX_FRAME_DEPTH = 8
const ANSWER_MS = 2000

function answered<T>(work: Promise<T>): Promise<T> {
  return withDeadline(work, ANSWER_MS, () => new BrowserError('page-unresponsive', 'the page is busy', 'Try again.'))
}

/** The panel's isolated world in one frame. */
export class FrameProbe {
  readonly world: IsolatedWorld
  /** Where the frame's viewport lies in the tab's. */
  readonly origin: Point

  static async open(session: CdpSession, worldName: string, frameId: string, origin: Point): Promise<FrameProbe> {
    return new FrameProbe(await answered(IsolatedWorld.open(session, frameId, worldName)), origin)
  }

  private constructor(world: IsolatedWorld, origin: Point) {
    this.world = world
    this.origin = origin
  }

  async call<Name extends keyof Api>(name: Name, ...args: Parameters<Api[Name]>): Promise<ReturnType<Api[Name]>> {
    return (await answered(this.world.callScript('panel', name, args))).value
  }

  /** The id of the frame that the found element holds. */
  innerFrameId(): Promise<string | undefined> {
    return answered(this.world.callScript('panel', 'element', [], false).then((found) => this.world.frameIdIn(found)))
  }
}

/** Finds elements through a tab's frames, whichever process they run in. */
export class PageProbe {
  readonly #tab: Tab
  readonly #session: CdpSession
  readonly #remoteFrames = new Map<string, { id: string; session: CdpSession }>()

  constructor(tab: Tab, session: CdpSession) {
    this.#tab = tab
    this.#session = session
  }

  /** The innermost frame at a point, or with the focus, with that element found in it. */
  async find(point: Point | null, world = INPUT_WORLD): Promise<FrameProbe> {
    let frame = await FrameProbe.open(this.#session, world, this.#tab.targetId, { x: 0, y: 0 })
    for (let depth = 0; depth < MAX_FRAME_DEPTH; depth++) {
      const { origin } = frame
      const { session } = frame.world
      const inner = await frame.call('find', point && { x: point.x - origin.x, y: point.y - origin.y })
      const frameId = inner && (await frame.innerFrameId())
      if (!inner || !frameId) break
      const innerOrigin = { x: origin.x + inner.x, y: origin.y + inner.y }
      frame = await FrameProbe.open(session, world, frameId, innerOrigin).catch(async () =>
        FrameProbe.open(await this.#sessionOfRemote(frameId), world, frameId, innerOrigin),
      )
    }
    return frame
  }

  async cursorAt(point: Point): Promise<string> {
    return (await this.find(point, CURSOR_WORLD)).call('cursor')
  }

  dispose(): void {
    for (const { id } of this.#remoteFrames.values()) {
      this.#tab.chrome.send('Target.detachFromTarget', { sessionId: id }).catch(ignoreGone)
    }
  }

  /** A frame from another site is a target of its own, with the frame's id. */
  async #sessionOfRemote(frameId: string): Promise<CdpSession> {
    const known = this.#remoteFrames.get(frameId)
    if (known && !known.session.detached) return known.session
    const { chrome } = this.#tab
    const { sessionId } = await chrome.send('Target.attachToTarget', { targetId: frameId, flatten: true })
    const session = chrome.connection.session(sessionId)
    this.#remoteFrames.set(frameId, { id: sessionId, session })
    session.send('Page.enable').catch(ignoreGone)
    return session
  }
}
