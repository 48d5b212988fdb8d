import { orGiveUp } from './deadline.ts'
import { ignoreGone } from './errors.ts'
import { attachToFrames, frameIdsOf } from './every-frame.ts'
import type { CdpSession } from './session.ts'
import type { Tab } from './tab.ts'

const SEARCH_MS = 1500

/** Whether the frame is in this tab, in any process and at any depth; `undefined` if the page does not answer. */
export async function holdsFrame(tab: Tab, frameId: string): Promise<boolean | undefined> {
  const own = await tab.attach().catch(ignoreGone)
  if (own === undefined) return false
  try {
    return await orGiveUp(search(tab, own.session, frameId), SEARCH_MS)
  } finally {
    own.detach()
  }
}

/** Settles at the first hit: a frame whose own navigation is paused answers nothing until it is let go. */
function search(tab: Tab, session: CdpSession, frameId: string): Promise<boolean> {
  const inOwnProcess = frameIdsOf(session).then((ids) => ids.includes(frameId))
  return anyTrue([inOwnProcess, inOtherProcesses(tab, session, frameId)])
}

function inOtherProcesses(tab: Tab, session: CdpSession, frameId: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const searches: Promise<boolean>[] = []
    attachToFrames(session, ({ sessionId, targetInfo }) => {
      const inChild =
        targetInfo.targetId === frameId
          ? Promise.resolve(true)
          : search(tab, tab.chrome.connection.session(sessionId), frameId)
      searches.push(inChild)
      inChild.then((found) => found && resolve(true), reject)
    })
      .then(() => anyTrue(searches))
      .then(resolve, reject)
  })
}

/** A search that failed was in a frame that has gone. */
function anyTrue(searches: Promise<boolean>[]): Promise<boolean> {
  const hits = searches.map(async (found) => (await found) || Promise.reject(new Error('not here')))
  return Promise.any(hits).catch(() => false)
}
