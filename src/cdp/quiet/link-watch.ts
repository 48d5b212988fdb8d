import type { Protocol } from 'devtools-protocol'
import { orGiveUp } from '../deadline.ts'
import { ignoreGone } from '../errors.ts'
import { attachToFrames, frameIdsOf } from '../every-frame.ts'
import { IsolatedWorld } from '../isolated-world.ts'
import type { CdpSession } from '../session.ts'
import type { Tab } from '../tab.ts'
import type { CaughtLink } from './links.entry.ts'
import { openLink } from './open-link.ts'

const WORLD = 'workspace-browser-links'
/** A busy frame is not waited for: its links open the ordinary way. */
const ARM_MS = 500
/** A page that is navigating, or shows a dialog, cannot say that it caught nothing. */
const REPORT_MS = 50

/** Chrome raises its window for every tab that a page opens. So a link's tab is opened by us, in the background. */
export class LinkWatch {
  readonly #tab: Tab
  /** One for the page and one for each frame in another process. */
  readonly #sessions = new Set<CdpSession>()
  #attached: Promise<void> | undefined

  constructor(tab: Tab) {
    this.#tab = tab
  }

  /** Watches every frame until the returned function is called, which resolves when a caught link has opened. */
  async start(): Promise<() => Promise<void>> {
    const { promise: stopped, resolve: stop } = Promise.withResolvers<void>()
    const reports: Promise<unknown>[] = []
    const opening: Promise<void>[] = []
    const watchFrame = async (session: CdpSession, frameId: string): Promise<void> => {
      const world = await IsolatedWorld.open(session, frameId, WORLD)
      const { objectId } = await world.callScript('links', 'watch', [], false)
      const run = (body: string): Promise<Protocol.Runtime.RemoteObject | undefined> => {
        const call = { objectId, functionDeclaration: `function () { ${body} }`, awaitPromise: true }
        return world.callOn({ ...call, returnByValue: true }).catch(ignoreGone)
      }
      const report = run('return this.caught').then((reply) => {
        const link: CaughtLink | undefined = reply?.value
        if (link) opening.push(openLink(this.#tab, link).catch(ignoreGone))
      })
      reports.push(report)
      void stopped.then(() => run('this.end()')).then(() => world.release(objectId))
    }
    await orGiveUp(this.#inEveryFrame(watchFrame), ARM_MS).catch(ignoreGone)
    return async () => {
      stop()
      await orGiveUp(Promise.all(reports), REPORT_MS)
      await Promise.all(opening)
    }
  }

  async #inEveryFrame(work: (session: CdpSession, frameId: string) => Promise<void>): Promise<void> {
    this.#attached ??= this.#tab.attach().then(({ session }) => this.#follow(session))
    await this.#attached
    await Promise.allSettled(
      [...this.#sessions].map(async (session) => {
        const frameIds = await frameIdsOf(session)
        await Promise.allSettled(frameIds.map((frameId) => work(session, frameId)))
      }),
    )
  }

  async #follow(session: CdpSession): Promise<void> {
    this.#sessions.add(session)
    session.on('detached', () => this.#sessions.delete(session))
    const children = new Set<Promise<unknown>>()
    const attached = attachToFrames(session, ({ sessionId }) => {
      const child: Promise<unknown> = this.#follow(this.#tab.chrome.connection.session(sessionId)).then(() =>
        children.delete(child),
      )
      children.add(child)
    })
    await orGiveUp(attached, ARM_MS).catch(ignoreGone)
    await Promise.all(children)
  }
}
