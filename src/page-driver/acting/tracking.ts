import { randomUUID } from 'node:crypto'
import { withDeadline } from '../../cdp/deadline.ts'
import { ignoreGone } from '../../cdp/errors.ts'
import { inPageScript } from '../../cdp/in-page-script.ts'
import type { CdpSession } from '../../cdp/session.ts'
import { ANSWER_MS, unresponsive } from '../frame.ts'

/** Held from the start, since a page that is loading may yet declare its own of the same name. */
const HELD = 'scheduler, Request, CustomEvent, Reflect, dispatchEvent, removeEventListener'

/** Puts the tracker into a tab's documents, present and coming, for one action, and takes it out again. */
export class Tracking {
  /** The name of the event by which the agent reaches the tracker. The page cannot guess it. */
  readonly token = randomUUID()
  readonly #installed = new Map<CdpSession, { script: Promise<string>; inFrames: boolean }[]>()

  /** Frames are left alone unless the action happens in one. */
  async install(session: CdpSession, inFrames: boolean): Promise<void> {
    const installed = this.#installed.get(session) ?? []
    if (installed.some((each) => each.inFrames === inFrames)) return
    const where = inFrames ? 'window !== top' : 'window === top'
    const script = addScript(
      session,
      `if (${where}) ((token, ${HELD}) => {${inPageScript('tracker')}\n})("${this.token}", ${HELD})`,
    )
    this.#installed.set(session, [...installed, { script, inFrames }])
    await withDeadline(script, ANSWER_MS, unresponsive)
  }

  /** Not awaited by anyone: Chrome runs a session's commands in order, and a stuck page would never confirm. */
  remove(): void {
    for (const [session, installed] of this.#installed) {
      const stop = addScript(session, `dispatchEvent(new Event("${this.token}"))`)
      const forget = async (script: Promise<string>): Promise<void> => {
        await session.send('Page.removeScriptToEvaluateOnNewDocument', { identifier: await script })
      }
      for (const script of [...installed.map((each) => each.script), stop]) forget(script).catch(ignoreGone)
    }
    this.#installed.clear()
  }
}

async function addScript(session: CdpSession, source: string): Promise<string> {
  return (await session.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true })).identifier
}
