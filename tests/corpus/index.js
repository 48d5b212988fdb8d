// Serves pages built on libraries that we did not write, on loopback, and keeps what they send back.
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import { extname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { bundleApps } from './bundle.js'
import { installCorpus } from './install.js'

/** From Debian's python3.11-doc. Only the benchmark needs it. */
export const PYTHON_DOCS = '/usr/share/doc/python3.11/html'

/** Pages served as their packages ship them. Each file of apps/ is a page too, under its own name. */
const SHIPPED_PAGES = {
  todo: '/todomvc/examples/react/index.html',
  form: '/admin-lte/pages/forms/general.html',
  table: '/admin-lte/pages/tables/data.html',
  dashboard: '/admin-lte/index.html',
  docs: '/python/library/stdtypes.html',
}

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
}

const appPage = (name) => `<!doctype html>
<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${name}</title>
<link rel="icon" href="data:,"><link rel="stylesheet" href="/apps/${name}/app.css">
<body style="font-family: sans-serif"><main id="app" style="padding: 16px"></main>
<script>const post = (name, body) => fetch('/api/' + name, { method: 'POST', body: JSON.stringify(body) }).then((reply) => reply.json())</script>
<script src="/apps/${name}/app.js"></script>`

/** URL prefixes and the folders behind them, the more specific first. */
function mountsOf(modules, apps) {
  // AdminLTE's package leaves out plugins/, which its release step copies from its dependencies by this table.
  const plugins = createRequire(import.meta.url)(join(modules, 'admin-lte/build/npm/Plugins.js'))
  return [
    ...plugins.flatMap(({ from, to }) =>
      [join(modules, 'admin-lte'), join(modules, '..')].map((base) => [`/admin-lte/${to}`, join(base, from)]),
    ),
    ['/admin-lte', join(modules, 'admin-lte')],
    ['/todomvc', join(modules, 'todomvc')],
    ['/python', PYTHON_DOCS],
    ...Object.entries(apps).map(([name, folder]) => [`/apps/${name}`, folder]),
  ]
}

async function readMounted(mounts, path) {
  for (const [prefix, folder] of mounts) {
    if (!`${path}/`.startsWith(`${prefix.replace(/\/$/, '')}/`)) continue
    // Mounts overlap, so a file that is missing here may be in the next one.
    const content = await readFile(join(folder, path.slice(prefix.length))).catch(() => undefined)
    if (content) return content
  }
}

/**
 * `routes` adds pages by path, each an HTML string or a request handler. `folders` adds `[prefix, folder]` pairs.
 * Requests under /api/ are answered `{ ok: true }` and kept in `received` as `{ method, name, query, body }`.
 */
export async function startCorpus(routes = {}, folders = []) {
  const modules = installCorpus()
  const apps = bundleApps(modules)
  const mounts = [...mountsOf(modules, apps), ...folders]
  const received = []
  const fixed = {
    ...Object.fromEntries(Object.keys(apps).map((name) => [`/apps/${name}`, appPage(name)])),
    // AdminLTE's demo script opens an alert that asks not to use it in production.
    '/admin-lte/dist/js/demo.js': '',
    ...routes,
  }

  async function answer(request, response) {
    const { pathname, searchParams } = new URL(request.url, 'http://corpus')
    const reply = (type, content) => response.writeHead(200, { 'content-type': TYPES[type] ?? '' }).end(content)
    const route = fixed[pathname]
    if (typeof route === 'function') return route(request, response)
    if (route !== undefined) return reply(extname(pathname) || '.html', route)
    if (pathname.startsWith('/api/')) {
      const raw = await text(request)
      const body = /^[[{]/.test(raw) ? JSON.parse(raw) : raw
      received.push({ method: request.method, name: pathname.slice(5), query: Object.fromEntries(searchParams), body })
      return reply('.json', '{"ok":true}')
    }
    const content = await readMounted(mounts, pathname)
    if (content) return reply(extname(pathname), content)
    if (pathname.endsWith('/app.css') || pathname === '/favicon.ico') return reply('.css', '')
    response.writeHead(404).end('Not found')
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error) => response.writeHead(500).end(error.message))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${server.address().port}`
  return {
    server,
    received,
    /** Takes a page's name or a path. */
    url: (page) => origin + (page.startsWith('/') ? page : (SHIPPED_PAGES[page] ?? `/apps/${page}`)),
    /** The body that was last sent to /api/<name>. */
    last: (name) => received.findLast((request) => request.name === name)?.body,
    async close() {
      server.close().closeAllConnections()
      await once(server, 'close')
    },
  }
}
