import { once } from 'node:events'
import type { ConnectOverCDPTransport, Page } from 'playwright-core'
import { Emitter } from '../cdp/emitter.ts'
import { ignoreGone } from '../cdp/errors.ts'
import type { CdpEvents } from '../cdp/session.ts'
import type { Tab } from '../cdp/tab.ts'

interface Message {
  id?: number
  sessionId?: string
  method?: string
  params?: object
}

export interface PlaywrightLink {
  page: Promise<Page>
  /** Chrome's own events, from the tab and from its frames and workers. */
  events: Emitter<CdpEvents>
  close(): void
}

/** Loading Playwright takes a while, so the host starts it beside Chrome's own start. */
export function loadPlaywright(): Promise<typeof import('playwright-core')> {
  return import('playwright-core')
}

/**
 * Connects Playwright to one tab alone. Attached to the whole browser, it would dismiss the person's dialogs, emulate
 * focus in their tabs and wait for ever on any tab that is stuck.
 */
export function linkPlaywright(tab: Tab): PlaywrightLink {
  const closing = new AbortController()
  const events = new Emitter<CdpEvents>()
  endSharedWorkerLoads(tab, events)
  const connect = async (): Promise<Page> => {
    const [{ chromium }, transport] = await Promise.all([loadPlaywright(), openTransport(tab, events, closing.signal)])
    const browser = await chromium.connectOverCDP(transport, { noDefaults: true, isLocal: true, timeout: 0 })
    const [context] = browser.contexts()
    if (!context) throw new Error('the browser has no default context')
    return context.pages()[0] ?? (await context.waitForEvent('page'))
  }
  return { page: connect(), events, close: () => closing.abort() }
}

/** Chrome tells the page that a shared worker's script is asked for, and only the worker that it has come. */
function endSharedWorkerLoads({ chrome }: Tab, events: Emitter<CdpEvents>): void {
  events.on('Network.requestWillBeSent', async ({ requestId, loaderId, type, timestamp }) => {
    if (loaderId !== '' || type !== 'Script') return
    // Such a request has its worker's id.
    const worker = await chrome.send('Target.getTargetInfo', { targetId: requestId }).catch(ignoreGone)
    if (worker?.targetInfo.type === 'shared_worker')
      events.emit('Network.loadingFinished', { requestId, timestamp, encodedDataLength: 0 })
  })
}

async function openTransport(
  tab: Tab,
  events: Emitter<CdpEvents>,
  closing: AbortSignal,
): Promise<ConnectOverCDPTransport> {
  const { WebSocket } = await import('ws')
  const socket = new WebSocket(tab.chrome.wsUrl, { perMessageDeflate: false, skipUTF8Validation: true })
  const transport: ConnectOverCDPTransport = {
    send: (message) => socket.send(JSON.stringify(confine(message, tab))),
    close: () => socket.terminate(),
  }
  socket.on('error', ignoreGone)
  socket.on('close', () => transport.onclose?.())
  socket.on('message', async (data) => {
    try {
      const message: Message = JSON.parse(String(data))
      if (message.method) events.emit(message.method as keyof CdpEvents, message.params as never)
      // Playwright would keep the last 10,000 requests with their bodies: hundreds of megabytes for a page that polls.
      if (message.method?.startsWith('Network.')) return
      // Dialogs are parked by the tab. Playwright would answer those that it hears of.
      if (message.method?.startsWith('Page.javascriptDialog')) return
      // Whatever its type says, this returns a promise, which rejects on a message that Playwright did not expect.
      await transport.onmessage?.(message)
    } catch {
      transport.close()
    }
  })
  if (closing.aborted) transport.close()
  closing.addEventListener('abort', transport.close)
  await once(socket, 'open')
  return transport
}

/** Where Playwright asks for every target of the browser, it gets the one. */
function confine(message: Message, { targetId }: Tab): Message {
  if (message.method !== 'Target.setAutoAttach') return message
  // A service worker that is attached through a page stays paused for good.
  const filter = [{ type: 'iframe' }, { type: 'worker' }]
  if (message.sessionId) return { ...message, params: { ...message.params, filter } }
  return { id: message.id, method: 'Target.attachToTarget', params: { targetId, flatten: true } }
}
