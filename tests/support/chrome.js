import { on, once } from 'node:events'
import { installedChrome } from '../../scripts/setup/chrome.mjs'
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

const installed = await installedChrome()

/** The browser that the tests start for themselves. */
export const chromePath = () => installed

async function debugAddress(chat) {
  const { port } = await chat.dsh.route(chat, 'GET /status')
  return `http://127.0.0.1:${port}`
}

/** The tabs of the workspace's Chrome, as Chrome itself lists them. */
export async function tabsOf(chat) {
  const targets = await (await fetch(`${await debugAddress(chat)}/json/list`)).json()
  return targets.filter((target) => target.type === 'page')
}

/** A bare CDP session on the tab whose URL holds `urlPart`, until the test ends. Unlike pageOf it changes nothing. */
export async function sessionOn(chat, urlPart) {
  const tabs = await tabsOf(chat)
  const tab = tabs.find(({ url }) => url === urlPart) ?? tabs.find(({ url }) => url.includes(urlPart))
  if (!tab) throw new Error(`No tab is on ${urlPart}: ${tabs.map(({ url }) => url)}`)
  const socket = new WebSocket(tab.webSocketDebuggerUrl)
  onTestEnd(() => socket.close())
  await once(socket, 'open')
  let lastId = 0

  async function send(method, params) {
    const id = ++lastId
    socket.send(JSON.stringify({ id, method, params }))
    for await (const [{ data }] of on(socket, 'message', { close: ['close'] })) {
      const reply = JSON.parse(data)
      if (reply.id !== id) continue
      if (reply.error) throw new Error(`${method}: ${reply.error.message}`)
      return reply.result
    }
  }

  async function evaluate(expression) {
    const reply = await send('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true })
    if (reply.exceptionDetails) throw new Error(reply.result.description)
    return reply.result.value
  }

  return { send, evaluate }
}

/**
 * A Playwright page on a tab of the workspace's Chrome, to assert on or to play the person: the tab whose URL holds or
 * matches `match`, or else the one that loaded last. Until the test ends Playwright keeps every tab awake, and it
 * cannot connect while a tab is stuck or shows a dialog.
 */
export async function pageOf(chat, match = '') {
  const { chromium } = await import('playwright-core')
  const browser = await chromium.connectOverCDP(await debugAddress(chat), { noDefaults: true })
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
