/** A tab's console messages and requests, as far back as there is room. */

import type { Protocol } from 'devtools-protocol'
import type { ConsoleMessage, Page } from 'playwright-core'
import type { Emitter } from '../cdp/emitter.ts'
import { ignoreGone } from '../cdp/errors.ts'
import type { CdpEvents } from '../cdp/session.ts'
import { clip } from './clip.ts'

const MAX_ENTRIES = 500
const MAX_TEXT = 500
const MAX_KNOWN_POLLS = 200
/** Requests whose answer can change what a page says. */
const CONSEQUENTIAL = new Set(['document', 'script', 'stylesheet', 'fetch', 'xhr'])

export interface LogEntry {
  number: number
  kind: 'console' | 'network'
  text: string
  problem: boolean
  /** A picture, a font, or a request that the page makes by itself again and again. */
  incidental?: boolean
}

export interface OpenRequest {
  number: number
  url: string
  label: string
  type: string
  done: Promise<void>
}

export class PageLog {
  /** The number of the latest entry or request. */
  latest = 0
  /** The number of the latest request for a script. */
  latestScript = 0
  /** The request for the tab's own document. */
  document: { method: string; requestId: string; status?: number; failure?: string } | undefined
  /** Requests that start while no action runs are the page's own business. */
  acting = false
  readonly #entries: Record<LogEntry['kind'], LogEntry[]> = { console: [], network: [] }
  readonly #open = new Map<string, OpenRequest & { finish(): void; status?: number; poll: boolean }>()
  readonly #polls = new Set<string>()

  /** Keeps nothing of a page that may not be read, such as one that the person passes while they sign in. */
  follow(page: Page, events: Emitter<CdpEvents>, topFrameId: string, mayRead: (url: string) => boolean): void {
    const isOpen = (url = page.url()): boolean => !url.startsWith('http') || mayRead(url)
    page.on('console', (message) => {
      if (isOpen()) this.#console(message)
      for (const argument of message.args()) argument.dispose().catch(ignoreGone)
    })
    page.on('pageerror', ({ name, message }) => isOpen() && this.#add('console', `uncaught ${name}: ${message}`, true))

    // Playwright learns of a new page a moment after that page's first requests have come by here.
    let topUrl = page.url()
    events.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id === topFrameId) topUrl = frame.url
    })
    events.on('Network.requestWillBeSent', (event) => {
      const { requestId, redirectResponse, type, frameId } = event
      if (redirectResponse) {
        this.#answered(requestId, redirectResponse.status)
        this.#ended(requestId)
      }
      if (type === 'Document' || isOpen(topUrl)) this.#started(event, frameId === topFrameId)
    })
    events.on('Network.responseReceived', ({ requestId, response }) => this.#answered(requestId, response.status))
    events.on('Network.loadingFinished', ({ requestId }) => this.#ended(requestId))
    events.on('Network.loadingFailed', ({ requestId, errorText, blockedReason }) =>
      this.#ended(requestId, errorText || blockedReason || 'failed'),
    )
  }

  entries(): LogEntry[] {
    const pending = [...this.#open.values()].filter(({ status }) => status === undefined)
    const open = pending.map(
      ({ number, label }): LogEntry => ({ number, kind: 'network', text: `${label} pending`, problem: false }),
    )
    return [...this.#entries.console, ...this.#entries.network, ...open].sort((a, b) => a.number - b.number)
  }

  problemsSince(number: number): string[] {
    const entries = [...this.#entries.console, ...this.#entries.network]
    const problems = entries.filter((entry) => entry.number > number && entry.problem && !entry.incidental)
    return [...new Set(problems.sort((a, b) => a.number - b.number).map(({ text }) => text))]
  }

  /** Answered requests that were meant to change something. */
  writesSince(number: number): string[] {
    const writes = this.#entries.network.filter((entry) => entry.number > number && !entry.problem && !entry.incidental)
    return writes.map(({ text }) => text).filter((text) => /^(POST|PUT|PATCH|DELETE) /.test(text))
  }

  openSince(number: number): OpenRequest[] {
    return [...this.#open.values()].filter((open) => open.number > number && !open.poll && CONSEQUENTIAL.has(open.type))
  }

  /** A new document has come, and Chrome does not report the end of every request of the old one. */
  forgetOpenRequests(): void {
    for (const [requestId, open] of this.#open) {
      if (open.type === 'document') continue
      open.finish()
      this.#open.delete(requestId)
    }
  }

  #console(message: ConsoleMessage): void {
    const text = message.text()
    // Chrome repeats each failed request in the console.
    if (!text.startsWith('Failed to load resource'))
      this.#add('console', `${message.type()}: ${text}`, message.type() === 'error')
  }

  #started(event: Protocol.Network.RequestWillBeSentEvent, inTopFrame: boolean): void {
    const { requestId, request, initiator } = event
    const [{ url, method }, type] = [request, (event.type ?? 'Other').toLowerCase()]
    if (!url.startsWith('http') || initiator.type === 'preflight' || url.endsWith('/favicon.ico')) return
    const number = ++this.latest
    const label = `${method} ${clip(url, MAX_TEXT)}`
    const pattern = label.replace(/\d+/g, '')
    const fetched = type === 'fetch' || type === 'xhr'
    if (type === 'script') this.latestScript = number
    if (type === 'document' && inTopFrame) this.document = { method, requestId }
    if (fetched && !this.acting && this.#polls.size < MAX_KNOWN_POLLS) this.#polls.add(pattern)
    const { promise: done, resolve: finish } = Promise.withResolvers<void>()
    this.#open.set(requestId, { number, url, label, type, done, finish, poll: fetched && this.#polls.has(pattern) })
    if (this.#open.size > MAX_ENTRIES) this.#ended(this.#open.keys().next().value as string)
  }

  #answered(requestId: string, status: number): void {
    const open = this.#open.get(requestId)
    if (!open) return
    open.status = status
    if (this.document?.requestId === requestId) this.document.status = status
    this.#add('network', `${open.label} ${status}`, status >= 400, open.number, this.#isIncidental(open))
    // A body that nobody reads, or a stream, never ends.
    if (open.type === 'fetch') this.#ended(requestId)
  }

  #ended(requestId: string, failure?: string): void {
    const open = this.#open.get(requestId)
    if (!open) return
    this.#open.delete(requestId)
    open.finish()
    if (!failure || open.status !== undefined) return
    if (this.document?.requestId === requestId) this.document.failure = failure
    this.#add(
      'network',
      `${open.label} ${failure}`,
      failure !== 'net::ERR_ABORTED',
      open.number,
      this.#isIncidental(open),
    )
  }

  #isIncidental({ type }: OpenRequest): boolean {
    return !CONSEQUENTIAL.has(type) || type === 'stylesheet'
  }

  #add(kind: LogEntry['kind'], text: string, problem: boolean, number = ++this.latest, incidental = false): void {
    const entries = this.#entries[kind]
    const line = clip(text, MAX_TEXT * 2).replace(/\s+/g, ' ')
    // Copied, so that a slice does not keep a huge message alive.
    entries.push({ number, kind, text: Buffer.from(line).toString(), problem, incidental })
    if (entries.length <= MAX_ENTRIES) return
    // Older chatter goes first, so that it cannot push an error out.
    const chatter = entries.findIndex((entry) => !entry.problem)
    entries.splice(chatter < 0 || chatter === MAX_ENTRIES ? 0 : chatter, 1)
  }
}
