import { orGiveUp } from '../deadline.ts'
import { ignoreGone } from '../errors.ts'
import { inPageScript } from '../in-page-script.ts'
import type { CdpSession } from '../session.ts'
import type { Tab } from '../tab.ts'
import type { CaughtLink } from './links.entry.ts'

/** After this the click's result names the tab while it is still loading. */
const ARRIVE_MS = 5000

/**
 * Opens a link in a background tab. Told to navigate, Chrome would treat the address as typed and send even
 * SameSite=Strict cookies. So the tab first gets an empty page at the link's own address, and leaves from there.
 */
export async function openLink(opener: Tab, link: CaughtLink): Promise<void> {
  const tab = await opener.chrome.openTab(opener)
  const { session, detach } = await tab.attach()
  const follow = async (): Promise<void> => {
    await showEmptyPage(session, link.from)
    // Chrome too closes a link's tab when nothing arrives in it: a download, an empty reply, a blocked address.
    if (!(await leave(session, link))) await tab.close()
  }
  await orGiveUp(follow().finally(detach), ARRIVE_MS)
}

async function showEmptyPage(session: CdpSession, url: string): Promise<void> {
  const responseHeaders = [
    { name: 'Content-Type', value: 'text/html' },
    { name: 'Cache-Control', value: 'no-store' },
  ]
  session.on('Fetch.requestPaused', ({ requestId }) =>
    session.send('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body: '' }).catch(ignoreGone),
  )
  await Promise.all([
    session.send('Page.enable'),
    session.send('Network.enable'),
    session.send('Network.setBypassServiceWorker', { bypass: true }),
    session.send('Fetch.enable'),
  ])
  const loaded = new Promise((resolve) => {
    session.on('Page.frameStoppedLoading', resolve)
    session.on('detached', () => resolve(undefined))
  })
  await session.send('Page.navigate', { url })
  await loaded
  await Promise.all([
    session.send('Page.resetNavigationHistory'),
    session.send('Fetch.disable'),
    session.send('Network.setBypassServiceWorker', { bypass: false }),
    session.send('Network.disable'),
  ])
}

/** Whether a page arrived. */
async function leave(session: CdpSession, link: CaughtLink): Promise<boolean> {
  const arrived = new Promise<boolean>((resolve) => {
    session.on('Page.frameNavigated', () => resolve(true))
    session.on('Page.frameRequestedNavigation', () => session.on('Page.frameStoppedLoading', () => resolve(false)))
    session.on('detached', () => resolve(true))
  })
  const expression = `${inPageScript('links')};api.follow(${JSON.stringify(link)})`
  session.send('Runtime.evaluate', { expression, userGesture: true }).catch(ignoreGone)
  return arrived
}
