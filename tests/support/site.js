import { once } from 'node:events'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { onCleanUp, reportProblem } from './cleanup.js'

/** Listens on a free loopback port until the test file ends, and gives the port. */
export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onCleanUp(() => server.close().closeAllConnections())
  return server.address().port
}

export function sendHtml(res, html, status = 200) {
  res.writeHead(status, { 'content-type': 'text/html; charset=utf-8' })
  res.end(/^\s*<!doctype/i.test(html) ? html : `<!doctype html>${html}`)
}

/**
 * A site on loopback. Each route is a path (or '*') and either HTML or `(req, res, request) => html | undefined`.
 * The body has been read by then: it is in `request`, the entry that `site.requests` keeps.
 */
export async function serve(routes = {}) {
  const requests = []

  async function answer(req, res) {
    const { pathname: path, searchParams } = new URL(req.url, 'http://site')
    const bytes = await buffer(req).catch(() => Buffer.alloc(0))
    const body = bytes.toString()
    const [query, form] = [searchParams, new URLSearchParams(body)].map(Object.fromEntries)
    const request = { method: req.method, url: req.url, path, query, headers: req.headers, bytes, body, form }
    if (path !== '/favicon.ico') requests.push(request)

    const route = routes[path] ?? routes['*']
    if (route === undefined) return path === '/favicon.ico' ? res.writeHead(204).end() : sendHtml(res, 'Not found', 404)
    const html = typeof route === 'function' ? await route(req, res, request) : route
    if (typeof html === 'string') sendHtml(res, html)
  }

  const server = createServer((req, res) => answer(req, res).catch(reportProblem))
  const port = await listen(server)
  const url = (path = '/') => `http://127.0.0.1:${port}${path}`
  let pages = 0
  return {
    server,
    port,
    routes,
    requests,
    url,
    /** The same path on another site, as far as Chrome can tell. */
    crossUrl: (path = '/') => `http://localhost:${port}${path}`,
    /** Adds a route under a fresh path and gives its URL. */
    page(route) {
      const path = `/page-${++pages}`
      routes[path] = route
      return url(path)
    },
  }
}
