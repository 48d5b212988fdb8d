/** Making a tab answer again. */
import { orGiveUp } from '../cdp/deadline.ts'
import { ignoreGone } from '../cdp/errors.ts'
import type { Tab } from '../cdp/tab.ts'

const PROBE_MS = 700
const REVIVE_MS = 5000

function answers({ session }: Tab): Promise<boolean> {
  const probe = session.send('Runtime.evaluate', { expression: '0' }).then(Boolean, () => true)
  return orGiveUp(probe, PROBE_MS).then(Boolean)
}

/** Stops a load that gets no response, then a script that never ends. Returns what it stopped. */
export async function unstick(tab: Tab): Promise<'its loading' | 'its script' | undefined> {
  if (await answers(tab)) return undefined
  tab.session.send('Page.stopLoading').catch(ignoreGone)
  if (await answers(tab)) return 'its loading'
  tab.session.send('Runtime.terminateExecution').catch(ignoreGone)
  return (await answers(tab)) ? 'its script' : undefined
}

/** Gives a crashed tab a process again. Its address is opened afresh: a reload could send a form a second time. */
export async function revive(tab: Tab): Promise<void> {
  const { session, url } = tab
  const measured = session.send('Page.navigate', { url }).then(() => session.send('Page.getLayoutMetrics'))
  const metrics = await orGiveUp(measured.catch(ignoreGone), REVIVE_MS)
  if (metrics?.cssLayoutViewport.clientWidth === 0) await tab.chrome.quiet.sizeTabs()
}
