import { BrowserError, ignoreGone } from '../../cdp/errors.ts'
import type { CdpSession } from '../../cdp/session.ts'
import type { Tab } from '../../cdp/tab.ts'
import type { PageInfo } from '../../protocol/stream.ts'
import type { InputOf } from '../../protocol/viewer-messages.ts'
import { parseAddress } from '../guards/urls.ts'

/** The address bar. It does not wait for the page, and a failure shows as Chrome's own error page. */
export function navigate(tab: Tab, address: string): void {
  const url = parseAddress(address)
  if (!url || !/^(https?:|about:blank$)/.test(url.href)) {
    throw new BrowserError('bad-address', 'that is not a web address', 'Enter an http or https address.')
  }
  tab.session.send('Page.navigate', { url: url.href, transitionType: 'typed' }).catch(ignoreGone)
}

export async function travel({ session }: Tab, action: InputOf<'history'>['action']): Promise<unknown> {
  if (action === 'stop') return session.send('Page.stopLoading')
  if (action === 'reload') return session.send('Page.reload')
  const { entries, currentIndex } = await session.send('Page.getNavigationHistory')
  const entry = entries[currentIndex + (action === 'back' ? -1 : 1)]
  return entry && session.send('Page.navigateToHistoryEntry', { entryId: entry.id })
}

/** Reports whether the tab is loading and where its history leads, now and at each change, until `session` ends. */
export function followPage(tab: Tab, session: CdpSession, report: (page: PageInfo) => void): void {
  let page: PageInfo = { loading: false, canGoBack: false, canGoForward: false }
  const update = async (loading = page.loading): Promise<void> => {
    page = { ...page, loading }
    const history = await session.send('Page.getNavigationHistory').catch(ignoreGone)
    if (history) {
      const { entries, currentIndex } = history
      page = { ...page, canGoBack: currentIndex > 0, canGoForward: currentIndex < entries.length - 1 }
    }
    report(page)
  }
  session.on('Page.frameStartedLoading', ({ frameId }) => frameId === tab.targetId && update(true))
  session.on('Page.frameStoppedLoading', ({ frameId }) => frameId === tab.targetId && update(false))
  session.on('Page.frameNavigated', () => update())
  session.on('Page.navigatedWithinDocument', () => update())
  void update()
}
