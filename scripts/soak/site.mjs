import { createServer } from 'node:http'
import { listen, sendHtml } from '../../tests/support/site.js'

// Every page has the same controls, so an action in the wrong tab would succeed. Only the page's id tells them apart.
const page = (id) => `<title>Page ${id}</title><h1>Page ${id}</h1>
<label>Note <input id="note"></label>
<button onclick="send()">Go</button>
<button onclick="confirm('Sure?') && send()">Ask</button>
<button onclick="window.open('/page/${id}-popup')">Pop</button>
<a href="/never">Stall</a> <p id="last"></p>
<iframe src="//localhost:PORT/frame"></iframe>
<table>${Array.from({ length: 60 }, (_, row) => `<tr><td>Row ${row}<td><a href="#${row}">Open ${row}</a>`).join('')}</table>
<script>
  async function send() {
    console.error('sending', note.value)
    await fetch('/sent?' + new URLSearchParams({ page: '${id}', note: note.value }))
    last.textContent = 'Sent ' + note.value
  }
</script>`

const POLLING = `<h1>Draft</h1>
<script>setInterval(() => fetch('/saved', { method: 'POST', body: 'draft '.repeat(4000) }), 100)</script>`

/**
 * Serves pages whose ids start with their workspace's name, and checks what they send back. It keeps no log of
 * requests, which would count as the plugin's heap.
 */
export async function startSite(report) {
  /** The page that each note is expected from, until it has arrived. */
  const expected = new Map()
  const server = createServer((req, res) => {
    const { pathname, searchParams } = new URL(req.url, 'http://site')
    if (pathname === '/never') return
    if (pathname === '/polling') return sendHtml(res, POLLING)
    if (pathname === '/sent') {
      const { page, note } = Object.fromEntries(searchParams)
      if (expected.get(note) !== page) report(`wrong tab: ${page} sent "${note}", expected from ${expected.get(note)}`)
      expected.delete(note)
    }
    const id = /^\/page\/(.+)/.exec(pathname)?.[1]
    if (!id) return sendHtml(res, '<button>In a frame</button>')
    const login = `workspace=${id.split('-')[0]}`
    if ((req.headers.cookie ?? login) !== login) report(`wrong login: ${id} came with ${req.headers.cookie}`)
    res.setHeader('set-cookie', login)
    sendHtml(res, page(id).replace('PORT', port))
  })
  const port = await listen(server)
  return {
    expected,
    pollingUrl: `http://127.0.0.1:${port}/polling`,
    urlOf: (id) => `http://127.0.0.1:${port}/page/${id}`,
  }
}
