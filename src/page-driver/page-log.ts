/** A tab's console messages and requests, as far back as there is room. */

import type { ConsoleMessage, Page, Request } from 'playwright-core'
import { ignoreGone } from '../cdp/errors.ts'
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
  document: { method: string; request: Request; status?: number; failure?: string } | undefined
  /** Requests that start while no action runs are the page's own business. */
  acting = false
  readonly #entries: Record<LogEntry['kind'], LogEntry[]> = { console: [], network: [] }
  readonly #open = new Map<Request, OpenRequest & { finish(): void; status?: number; poll: boolean }>()
  readonly #polls = new Set<string>()

  /** Keeps nothing of a page that may not be read, such as one that the person passes while they sign in. */
  follow(page: Page, mayRead: (url: string) => boolean): void {
    const isOpen = (): boolean => !page.url().startsWith('http') || mayRead(page.url())
    page.on('console', (message) => {
      if (isOpen()) this.#console(message)
      for (const argument of message.args()) argument.dispose().catch(ignoreGone)
    })
    page.on('pageerror', ({ name, message }) => isOpen() && this.#add('console', `uncaught ${name}: ${message}`, true))
    page.on('request', (request) => (isOpen() || request.isNavigationRequest()) && this.#started(request, page))
    page.on('response', (response) => this.#answered(response.request(), response.status()))
    page.on('requestfinished', (request) => this.#ended(request))
    page.on('requestfailed', (request) => this.#ended(request, request.failure()?.errorText ?? 'failed'))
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
    for (const [request, open] of this.#open) {
      if (open.type === 'document') continue
      open.finish()
      this.#open.delete(request)
    }
  }

  #console(message: ConsoleMessage): void {
    const text = message.text()
    // Chrome repeats each failed request in the console.
    if (!text.startsWith('Failed to load resource'))
      this.#add('console', `${message.type()}: ${text}`, message.type() === 'error')
  }

  #started(request: Request, page: Page): void {
    const [url, type, method] = [request.url(), request.resourceType(), request.method()]
    if (!url.startsWith('http')) return
    const number = ++this.latest
    const label = `${method} ${clip(url, MAX_TEXT)}`
    const pattern = label.replace(/\d+/g, '')
    const fetched = type === 'fetch' || type === 'xhr'
    if (type === 'script') this.latestScript = number
    if (type === 'document' && isOfTopFrame(request, page)) this.document = { method, request }
    if (fetched && !this.acting && this.#polls.size < MAX_KNOWN_POLLS) this.#polls.add(pattern)
    const { promise: done, resolve: finish } = Promise.withResolvers<void>()
    this.#open.set(request, { number, url, label, type, done, finish, poll: fetched && this.#polls.has(pattern) })
    if (this.#open.size > MAX_ENTRIES) this.#ended(this.#open.keys().next().value as Request)
  }

  #answered(request: Request, status: number): void {
    const open = this.#open.get(request)
    if (!open) return
    open.status = status
    if (this.document?.request === request) this.document.status = status
    this.#add('network', `${open.label} ${status}`, status >= 400, open.number, this.#isIncidental(open))
    // A body that nobody reads, or a stream, never ends.
    if (open.type === 'fetch') this.#ended(request)
  }

  #ended(request: Request, failure?: string): void {
    const open = this.#open.get(request)
    if (!open) return
    this.#open.delete(request)
    open.finish()
    if (!failure || open.status !== undefined) return
    if (this.document?.request === request) this.document.failure = failure
    this.#add(
      'network',
      `${open.label} ${failure}`,
      failure !== 'net::ERR_ABORTED',
      open.number,
      this.#isIncidental(open),
    )
  }

  #isIncidental({ type, url }: OpenRequest): boolean {
    return !CONSEQUENTIAL.has(type) || type === 'stylesheet' || url.endsWith('/favicon.ico')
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

function isOfTopFrame(request: Request, page: Page): boolean {
  try {
    return request.frame() === page.mainFrame()
  } catch {
    // Playwright throws for a request that came before its frame.
    return false
  }
}
