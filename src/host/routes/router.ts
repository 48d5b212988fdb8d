import type { IncomingMessage, ServerResponse } from 'node:http'
import { BrowserError, messageOf } from '../../cdp/errors.ts'
import { ROUTE_PREFIX, type RouteFailure } from '../../protocol/routes.ts'
import type { Plugin } from '../plugin.ts'
import type { Workspace } from '../workspace/workspace.ts'

const MAX_JSON_BYTES = 2 ** 20

export interface RouteRequest {
  workspace: Workspace
  sessionId: string
  query: URLSearchParams
  /** The JSON that was posted, unchecked; `undefined` if there was none. */
  body: unknown
}

/** What it returns is sent as JSON. A thrown `BrowserError` becomes a failure with its code. */
export type RouteHandler = (request: RouteRequest) => unknown
/** For a route that needs no session, or whose request or answer is not JSON. */
export type RawHandler = (request: IncomingMessage, query: URLSearchParams, response: ServerResponse) => unknown
export type RouteName = `${'GET' | 'POST'} /${string}`

const HTTP_STATUS: Record<string, number> = { 'bad-arguments': 400, 'skill-not-found': 404, 'too-large': 413 }

export function urlOf(request: IncomingMessage): URL {
  return new URL(request.url ?? '/', 'http://host')
}

/** Yields a request's body, and throws once it passes `limit` bytes. */
export async function* bodyOf(request: IncomingMessage, limit: number): AsyncGenerator<Buffer> {
  const tooLarge = new BrowserError('too-large', `the request is over ${limit / 2 ** 20} MB`, 'Send less.')
  if (Number(request.headers['content-length']) > limit) throw tooLarge
  let size = 0
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length
    if (size > limit) throw tooLarge
    yield chunk
  }
}

export async function jsonOf(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = []
  for await (const chunk of bodyOf(request, MAX_JSON_BYTES)) chunks.push(chunk)
  if (chunks.length === 0) return undefined
  try {
    return JSON.parse(Buffer.concat(chunks).toString())
  } catch (cause) {
    throw new BrowserError('bad-arguments', 'the request is not JSON', 'Send a JSON body.', { cause })
  }
}

function reply(response: ServerResponse, status: number, value: unknown): void {
  if (response.headersSent) return
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store' })
  response.end(JSON.stringify(value ?? {}))
}

function fail(response: ServerResponse, status: number, code: string, message: string, chinese?: string): void {
  reply(response, status, { error: { code, message, chinese } } satisfies RouteFailure)
}

/** The plugin's HTTP routes. A client names its session, never a directory. */
export class Router {
  readonly #plugin: Plugin
  readonly #routes = new Map<string, RawHandler>()

  constructor(plugin: Plugin) {
    this.#plugin = plugin
  }

  add(name: RouteName, handler: RouteHandler): void {
    this.addRaw(name, async (request, query) =>
      handler({ ...(await this.sessionOf(query)), query, body: await jsonOf(request) }),
    )
  }

  addRaw(name: RouteName, handler: RawHandler): void {
    this.#routes.set(name, handler)
  }

  async sessionOf(query: URLSearchParams): Promise<{ workspace: Workspace; sessionId: string }> {
    const sessionId = query.get('session')
    const workspace = sessionId && (await this.#plugin.workspaceOfSession(sessionId))
    if (sessionId && workspace) return { workspace, sessionId }
    throw new BrowserError('bad-arguments', 'DSH knows no such session', 'Pass ?session=<id> of a conversation.')
  }

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const url = urlOf(request)
      const handler = this.#routes.get(`${request.method} ${url.pathname.slice(ROUTE_PREFIX.length)}`)
      if (handler) reply(response, 200, await handler(request, url.searchParams, response))
      else fail(response, 404, 'no-such-route', 'There is no such route.')
    } catch (error) {
      if (error instanceof BrowserError)
        fail(response, HTTP_STATUS[error.code] ?? 409, error.code, error.message, error.chinese)
      else fail(response, 500, 'browser-error', messageOf(error))
    }
  }
}
