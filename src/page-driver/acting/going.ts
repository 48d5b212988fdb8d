/** Navigating: to an address, through history, or to the same page again. */
import { unlessAborted } from '../../cdp/deadline.ts'
import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import type { PageDriver } from '../driver.ts'
import type { Action } from './action.ts'
import { arrival } from './settling.ts'

/** How long a navigation gets to begin. */
const START_MS = 1000

/** Resolves with `aborted` if the request was given up and the tab still shows the page it had. */
export async function goTo(action: Action, url: string): Promise<'aborted' | undefined> {
  const { session } = action.driver.tab
  const result = await leave(action, () => session.send('Page.navigate', { url }))
  if (result?.errorText === undefined || result.errorText === '' || result.isDownload) return undefined
  if (result.errorText === 'net::ERR_ABORTED') return 'aborted'
  // For an error with an empty body Chrome shows a page of its own.
  const status =
    result.errorText === 'net::ERR_HTTP_RESPONSE_CODE_FAILURE' ? action.driver.log.document?.status : undefined
  throw notLoaded(status ? `HTTP ${status}` : result.errorText)
}

export function notLoaded(cause: string): BrowserError {
  if (cause === 'HTTP 401' || cause === 'net::ERR_INVALID_AUTH_CREDENTIALS') {
    const next = 'Use handoff, so that the person signs in.'
    return new BrowserError('navigation-failed', 'the site asks for a sign-in (HTTP 401)', next)
  }

  return new BrowserError(
    'navigation-failed',
    `the page did not load (${cause})`,
    'Check the address, or try again later.',
  )
}

export async function historyEntry({ tab }: PageDriver, step: -1 | 1): Promise<{ id: number; url: string }> {
  const { entries, currentIndex } = await tab.session.send('Page.getNavigationHistory')
  const entry = entries[currentIndex + step]
  if (entry && !(entry.url === 'about:blank' && currentIndex + step === 0)) return entry
  throw new BrowserError(
    'navigation-failed',
    `there is no ${step < 0 ? 'earlier' : 'later'} page in this tab`,
    'Use navigate.',
  )
}

export async function goToEntry(action: Action, entryId: number): Promise<void> {
  await leave(action, () => action.driver.tab.session.send('Page.navigateToHistoryEntry', { entryId }))
}

/** Of a page that was loaded before the tab was first used, Chrome tells only that a form led to it. */
export async function reloadResends({ log, tab }: PageDriver): Promise<boolean> {
  if (log.document?.status !== undefined) return log.document.method === 'POST'
  const { entries, currentIndex } = await tab.session.send('Page.getNavigationHistory')
  return log.document?.method === 'POST' || entries[currentIndex]?.transitionType === 'form_submit'
}

export async function reload(action: Action): Promise<void> {
  await leave(action, () => action.driver.tab.session.send('Page.reload', {}))
}

/** Chrome confirms a navigation only when the server responds, so the wait is for the tab, which has a deadline. */
async function leave<T>(action: Action, send: () => Promise<T>): Promise<T | undefined> {
  const { driver, signal } = action
  const stop = (): Promise<unknown> => driver.tab.session.send('Page.stopLoading').catch(ignoreGone)
  // While another load waits for its server the page answers nothing. A cancelled click can still be starting one.
  const stopOther = (): unknown => driver.navigation.pending && stop()
  const off = driver.navigation.on('changed', stopOther)
  await Promise.all([stopOther(), action.track()]).finally(off)
  const begun = driver.navigation.next(START_MS)
  let reply: Promise<T> | undefined
  await action.input(async () => {
    reply = send()
    await Promise.race([begun, reply.then(() => begun)])
  })
  try {
    // At once: a moment later the dialog that ended this call may have been answered, and the page be loading.
    await unlessAborted(arrival(driver, signal), signal)
  } catch (error) {
    if (!driver.tab.dialog) void stop()
    throw error
  }
  const result = await action.input(async () => reply)
  await action.settle()
  return result
}
