import { getChromePath } from 'chrome-launcher'
import { onTestEnd } from './cleanup.js'

/** Flags that keep a Chrome on this machine and out of the keychain. `*.test` and `*.localhost` are loopback. */
export const OFFLINE_ARGS = [
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
  '--no-proxy-server',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--password-store=basic',
  '--use-mock-keychain',
]

/** The browser that the tests start for themselves. */
export const chromePath = () => getChromePath()

/**
 * A Playwright page on a tab of the workspace's Chrome, to assert on or to play the person: the tab whose URL holds or
 * matches `match`, or else the one that loaded last. Until the test ends Playwright keeps every tab awake, and it
 * cannot connect while a tab is stuck or shows a dialog.
 */
export async function pageOf(chat, match = '') {
  const { chromium } = await import('playwright-core')
  const { port } = await chat.dsh.route(chat, 'GET /status')
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`, { noDefaults: true })
  onTestEnd(() => browser.close())
  const [context] = browser.contexts()
  // With no listener Playwright would dismiss dialogs itself.
  context.on('dialog', () => {})

  const matches = (url) => (match instanceof RegExp ? match.test(url) : url.includes(match))
  const pages = context.pages().filter((page) => matches(page.url()))
  if (pages.length === 0) throw new Error(`No tab matches ${match}: ${context.pages().map((page) => page.url())}`)
  const loadTimes = await Promise.all(pages.map((page) => page.evaluate(() => performance.timeOrigin)))
  return pages[loadTimes.indexOf(Math.max(...loadTimes))]
}
