/** HTTP authentication (Basic, Digest, NTLM). Chrome asks for it outside the page, over an empty error page. */
import { orGiveUp } from './deadline.ts'
import { ignoreGone } from './errors.ts'
import type { Tab } from './tab.ts'

const ANSWER_MS = 30_000
/** For any other 401 Chrome shows the server's words, or an error page with words of its own. */
const IS_CHALLENGE = `performance.getEntriesByType('navigation')[0]?.responseStatus === 401 && !document.body?.innerText`

export interface Credentials {
  username: string
  password: string
}

/** The origin whose challenge the tab is waiting on, if any. The address is Chrome's word, so no page can fake it. */
export async function challengerOf({ session }: Tab): Promise<string | undefined> {
  const { unreachableUrl } = (await session.send('Page.getFrameTree')).frameTree.frame
  if (!unreachableUrl) return undefined
  const { result } = await session.send('Runtime.evaluate', { expression: IS_CHALLENGE })
  return result.value === true ? new URL(unreachableUrl).origin : undefined
}

/**
 * Loads the page again and answers that origin's challenge, once. Chrome then remembers the answer until it closes, so
 * requests are intercepted for this one load only.
 */
export async function answerChallenge(
  tab: Tab,
  origin: string,
  credentials: Credentials,
): Promise<{ refused: boolean }> {
  const { session, detach } = await tab.attach()
  let challenges = 0
  session.on('Fetch.requestPaused', ({ requestId }) =>
    session.send('Fetch.continueRequest', { requestId }).catch(ignoreGone),
  )
  session.on('Fetch.authRequired', ({ requestId, authChallenge }) => {
    const isAnswered = authChallenge.source === 'Server' && authChallenge.origin === origin && ++challenges === 1
    const authChallengeResponse = isAnswered
      ? ({ response: 'ProvideCredentials', ...credentials } as const)
      : ({ response: 'Default' } as const)
    return session.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(ignoreGone)
  })
  const ended = new Promise<void>((resolve) => {
    session.on('Page.frameNavigated', ({ frame }) => frame.parentId || resolve())
    // A download, or a load that was stopped.
    session.on('Page.frameStoppedLoading', ({ frameId }) => frameId === tab.targetId && resolve())
    session.on('detached', resolve)
  })
  const load = async (): Promise<void> => {
    await session.send('Page.enable')
    const patterns = [{ urlPattern: `${origin}/*`, resourceType: 'Document' as const }]
    await session.send('Fetch.enable', { patterns, handleAuthRequests: true })
    await session.send('Page.reload')
    await ended
  }
  await orGiveUp(load(), ANSWER_MS).finally(detach)
  return { refused: challenges > 1 }
}
