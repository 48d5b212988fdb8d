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
const ABORTED = 'net::ERR_ABORTED'
/** Requests whose answer can change what a page says. */
const CONSEQUENTIAL = new Set(['document', 'script', 'stylesheet', 'fetch', 'xhr'])

export interface LogEntry {
  number: number
  kind: 'console' | 'network'
  text: string
  problem: boolean
  /** A picture, a font or a style sheet. */
  incidental?: boolean
}

export interface OpenRequest {
  number: number
  url: string
  label: string
  type: string
  done: Promise<void>
}

/** The same for requests that differ only in a counter or a time. */
export function patternOf(label: string): string {
  return label.replace(/\d+/g, '')
}

export class PageLog {
  /** The number of the latest entry or request. */
  latest = 0
  /** The number of the latest request for a script. */
  latestScript = 0
  /** The request for the document that the tab shows, or is on its way to. */
  document: { method: string; requestId: string; status?: number; failure?: string } | undefined
  /** Requests that start while no action runs are the page's own business. */
  acting = false
  readonly #entries: Record<LogEntry['kind'], LogEntry[]> = { console: [], network: [] }
  readonly #open = new Map<string, OpenRequest & { finish(): void; status?: number; poll: boolean }>()
  readonly #polls = new Set<string>()

  /** Keeps nothing of a page or frame that may not be read, such as one that the person passes while they sign in. */
  follow(page: Page, events: Emitter<CdpEvents>, topFrameId: string, mayRead: (url: string) => boolean): void {
    const isOpen = (url: string): boolean => !url.startsWith('http') || mayRead(url)
    // A message does not say which frame it is from.
    const allOpen = (): boolean => page.frames().every((frame) => isOpen(frame.url()))
    page.on('console', (message) => {
      if (allOpen()) this.#console(message)
      for (const argument of message.args()) argument.dispose().catch(ignoreGone)
    })
    page.on('pageerror', ({ name, message }) => allOpen() && this.#add('console', `uncaught ${name}: ${message}`, true))

    // Playwright learns of a new page a moment after that page's first requests have come by here.
    let topUrl = page.url()
    let shown = this.document
    events.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id !== topFrameId) return
      topUrl = frame.url
      shown = this.document
    })
    events.on('Network.requestWillBeSent', (event) => {
      const { requestId, redirectResponse, type, frameId, documentURL, request } = event
      if (redirectResponse) {
        this.#answered(requestId, redirectResponse.status)
        this.#ended(requestId)
      }
      const inTopFrame = frameId === topFrameId
      if (type !== 'Document') {
        if (isOpen(topUrl) && isOpen(documentURL)) this.#started(event, request.url, inTopFrame)
      } else if (inTopFrame || isOpen(topUrl)) {
        // The path of a page is part of what it says.
        this.#started(event, isOpen(request.url) ? request.url : new URL(request.url).origin, inTopFrame)
      }
    })
    events.on('Network.responseReceived', ({ requestId, response }) => this.#answered(requestId, response.status))
    events.on('Network.loadingFinished', ({ requestId }) => this.#ended(requestId))
    events.on('Network.loadingFailed', ({ requestId, errorText, blockedReason }) => {
      this.#ended(requestId, errorText || blockedReason || 'failed')
      // A download, or a load that was stopped, leaves the page in place.
      if (errorText === ABORTED && this.document?.requestId === requestId) this.document = shown
    })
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
    const answered = this.requestsSince(number).filter(({ problem }) => !problem)
    return answered.map(({ text }) => text).filter((text) => /^(POST|PUT|PATCH|DELETE) /.test(text))
  }

  /** Requests that have been answered or have failed, in the order in which they were made. */
  requestsSince(number: number): LogEntry[] {
    const requests = this.#entries.network.filter((entry) => entry.number > number && !entry.incidental)
    return requests.sort((a, b) => a.number - b.number)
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

  #started(event: Protocol.Network.RequestWillBeSentEvent, url: string, inTopFrame: boolean): void {
    const { requestId, request, initiator, hasUserGesture } = event
    const [{ method }, type] = [request, (event.type ?? 'Other').toLowerCase()]
    if (!url.startsWith('http') || initiator.type === 'preflight' || url.endsWith('/favicon.ico')) return
    const number = ++this.latest
    const label = `${method} ${clip(url, MAX_TEXT)}`
    const pattern = patternOf(label)
    const fetched = type === 'fetch' || type === 'xhr'
    if (type === 'script') this.latestScript = number
    if (type === 'document' && inTopFrame) this.document = { method, requestId }
    // What the person saves by hand is no poll, and an action that saves the same way must be waited for.
    const unprompted = !this.acting && !(hasUserGesture && method !== 'GET')
    if (fetched && unprompted && this.#polls.size < MAX_KNOWN_POLLS) this.#polls.add(pattern)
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
    this.#add('network', `${open.label} ${failure}`, failure !== ABORTED, open.number, this.#isIncidental(open))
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
