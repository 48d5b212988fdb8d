import { beforeAll, describe, expect, test } from 'vitest'
import { sessionOn, tabsOf } from '../support/index.js'
import { setUpStage } from './stage.js'

const stage = setUpStage({ confirm: 'never' })

const CANARY = 'forbidden-canary'
// Names under .localhost count as secure, which service workers and prefetching need.
const FORBIDDEN = 'forbidden.shop.localhost'
const forbidden = (html = CANARY) => stage.on(FORBIDDEN, stage.page(html))
const reached = () =>
  stage.site.requests.filter(({ headers }) => headers.host.startsWith(FORBIDDEN)).map(({ path }) => path)
const redirectTo = (location) => stage.site.page((_, res) => void res.writeHead(302, { location }).end())
const setLists = (lists) => stage.dsh.setSettings({ allowedDomains: [], blockedDomains: [], ...lists })
const BLOCKING = { blockedDomains: ['https://Forbidden.shop.localhost/'] }

/** Each gives a page whose "Go" leads to `url`. */
const ROUTES = {
  'a link': (url) => `<a href="${url}">Go</a>`,
  'a redirect': (url) => `<a href="${redirectTo(url)}">Go</a>`,
  'a script': (url) => `<button onclick="location.href = '${url}'">Go</button>`,
  'a form': (url) => `<form method="post" action="${url}"><button>Go</button></form>`,
  'a new tab': (url) => `<a href="${url}" target="_blank">Go</a>`,
  'a popup': (url) => `<button onclick="window.open('${url}')">Go</button>`,
  'a popup with no opener': (url) => `<button onclick="window.open('${url}', '', 'noopener')">Go</button>`,
  'a frame': (url) => `<iframe name="inner"></iframe><a href="${url}" target="inner">Go</a>`,
  "a frame inside another site's frame": (url) =>
    `<iframe src="${stage.on('allowed.test', stage.page(ROUTES['a frame'](url)))}" width="600" height="400"></iframe>`,
  "another site's frame leaving": (url) =>
    `<iframe src="${stage.on('allowed.test', stage.page(ROUTES['a link'](url)))}"></iframe>`,
}

/** Clicks "Go" and waits until the model is told of the block. Gives all that it was told. */
async function expectBlocked(html, url, host = '127.0.0.1') {
  const { chat } = stage
  await chat.call('navigate', { url: stage.on(host, stage.page(html)) })
  let told = (await chat.attempt('click', { name: 'Go' })).text
  const toldSoFar = async () => {
    if (!told.includes(url)) told += await chat.call('wait', { ms: 0 })
    return told
  }
  await expect.poll(toldSoFar).toContain(url)
  expect(told).toMatch(/blocked/i)
  expect((await tabsOf(chat)).map((tab) => tab.url)).not.toContain(url)
  return told
}

describe.each([
  ['blockedDomains', BLOCKING, Object.keys(ROUTES)],
  [
    'allowedDomains',
    { allowedDomains: ['127.0.0.1', '*.allowed.test'] },
    ['a redirect', 'a popup', "a frame inside another site's frame"],
  ],
])('%s', (_, lists, routes) => {
  beforeAll(() => setLists(lists))

  test('refuses an address, given or redirected to', async () => {
    for (const url of [forbidden(), redirectTo(forbidden())]) {
      for (const tool of ['navigate', 'open_tab']) expect(await stage.chat.fail(tool, { url })).toMatch(/^url-blocked:/)
    }
    expect(reached()).toEqual([])
  })

  test.each(routes)('stops %s before its request', async (route) => {
    const url = forbidden()
    expect(await expectBlocked(ROUTES[route](url), url)).not.toContain(CANARY)
    expect(reached()).toEqual([])
  })
})

describe('a blocked site', () => {
  beforeAll(() => setLists(BLOCKING))

  /** Visits it while it is not blocked yet. */
  async function visitEarlier(visit) {
    await setLists({})
    await visit()
    await setLists(BLOCKING)
  }

  test.each(['prefetch', 'prerender'])('is not reached by a %s', async (kind) => {
    const url = forbidden()
    const rules = JSON.stringify({ [kind]: [{ urls: [url], eagerness: 'immediate' }] })
    const html = `<script type="speculationrules">${rules}</script>${ROUTES['a link'](url)}`
    // Chrome preloads only for the tab in front and, on loopback, only within one site.
    await stage.open('<p>Started.')
    await (await sessionOn(stage.chat, stage.url)).send('Page.bringToFront')
    await expectBlocked(html, url, 'www.shop.localhost')
    expect(reached()).toEqual([])
  })

  test.each(['a link', 'a popup'])('is not served by its own service worker, through %s', async (route) => {
    stage.site.routes['/offline/worker.js'] = (_, res) =>
      void res.writeHead(200, { 'content-type': 'text/javascript' }).end(`
        onfetch = (event) => { if (event.request.url.endsWith('page')) event.respondWith(new Response('${CANARY}')) }`)
    stage.site.routes['/offline/install'] = `<body><script>navigator.serviceWorker.register('worker.js')
      navigator.serviceWorker.ready.then(() => document.body.append('installed'))</script>`
    const url = stage.on(FORBIDDEN, stage.site.url('/offline/page'))
    await visitEarlier(async () => {
      await stage.chat.call('navigate', { url: url.replace('page', 'install') })
      await stage.chat.call('wait', { text: 'installed' })
      expect(await stage.chat.call('navigate', { url })).toContain(CANARY)
    })
    expect(await expectBlocked(ROUTES[route](url), url)).not.toContain(CANARY)
  })

  test("is not reached through history, by the tool or by the page's script", async () => {
    const url = forbidden()
    await visitEarlier(() => stage.chat.call('navigate', { url }))
    await stage.open('<button onclick="history.back()">Go</button>')
    expect(await stage.chat.fail('back')).toMatch(/^url-blocked:/)
    const { text } = await stage.chat.attempt('click', { name: 'Go' })
    expect(text).not.toContain(CANARY)
    await expect.poll(async () => (await tabsOf(stage.chat)).map((tab) => tab.url)).not.toContain(url)
  })

  test('cannot be read where it is already open, as a page or as a frame', async () => {
    const { chat } = stage
    await visitEarlier(() => stage.open(`<p>outer</p><iframe src="${forbidden()}"></iframe>`))
    for (const tool of ['snapshot', 'get_text']) expect(await chat.call(tool)).not.toContain(CANARY)
    await visitEarlier(() => chat.call('navigate', { url: forbidden(`<title>${CANARY}</title>${CANARY}`) }))
    for (const tool of ['snapshot', 'get_text', 'screenshot', 'logs', 'reload']) {
      const failure = await chat.fail(tool)
      expect(failure).toMatch(/^url-blocked:/)
      expect(failure).not.toContain(CANARY)
    }
    expect(await chat.call('list_tabs')).not.toContain(CANARY)
  })

  test('says nothing through its dialogs, or through the logs that it left in the tab', async () => {
    const { chat } = stage
    await stage.open('<p>Started.')
    const url = forbidden(`<script>console.error('${CANARY}'); fetch('/${CANARY}'); alert('${CANARY}')</script>`)
    const person = await sessionOn(chat, stage.url)
    await person.send('Page.enable')
    chat.onQuestion(async ({ options }) => {
      await person.send('Page.navigate', { url })
      return options[0].label
    })
    await chat.call('handoff', { reason: 'Sign in.' })
    await expect.poll(() => chat.fail('snapshot')).toMatch(/^dialog-pending:/)
    await person.send('Page.handleJavaScriptDialog', { accept: true })
    await stage.open('<p>Back again.')
    await chat.call('logs')
    expect(await chat.heard()).not.toContain(CANARY)
  })

  test('leaves nothing in the logs as a frame, nor through its own frames', async () => {
    const { chat } = stage
    const asked = () => stage.site.requests.filter(({ path }) => path === `/${CANARY}`).length
    await stage.open('<p>Started.')
    const person = await sessionOn(chat, stage.url)
    const inner = `<script>console.error('${CANARY}'); fetch('/${CANARY}'); throw Error('${CANARY}')</script>`
    const urls = [
      stage.page(`<iframe src="${forbidden(inner)}"></iframe>`),
      forbidden(`<iframe src="/${CANARY}"></iframe>`),
    ]
    chat.onQuestion(async ({ options }) => {
      for (const [index, url] of urls.entries()) {
        await person.send('Page.navigate', { url })
        await expect.poll(asked).toBe(index + 1)
      }
      return options[0].label
    })
    await chat.call('handoff', { reason: 'Sign in.' })
    await stage.open('<p>Back again.')
    expect(await chat.call('logs')).not.toContain(CANARY)
  })

  test("stays open to the person's own tabs and their frames", async () => {
    await stage.open('<p>The model is here.')
    const modelTab = await sessionOn(stage.chat, stage.url)
    const [frame, page] = [forbidden(), forbidden()]
    const start = stage.page(`<iframe src="${frame}" onload="location.href = '${page}'"></iframe>`)
    await modelTab.send('Target.createTarget', { url: start })
    await expect.poll(reached).toEqual([frame, page].map((url) => new URL(url).pathname))
  })

  test('stays open to the person while the model has handed its tab over', async () => {
    const { chat } = stage
    await stage.open(ROUTES['a redirect'](forbidden()))
    chat.onQuestion(async ({ options }) => {
      await (await sessionOn(chat, stage.url)).evaluate('document.links[0].click()')
      await expect.poll(reached).toHaveLength(1)
      return options[0].label
    })
    const { text } = await chat.attempt('handoff', { reason: 'Sign in.' })
    expect(reached()).toHaveLength(1)
    expect(text).not.toContain(CANARY)
  })

  test('is refused by name when its entry makes no sense', async () => {
    const saving = stage.dsh.route(stage.chat, 'POST /settings', { blockedDomains: ['a.test', 'not a domain'] })
    await expect(saving).rejects.toThrow(/not a domain/)
  })
})

describe('with empty lists', () => {
  beforeAll(() => setLists({}))

  async function ownAddresses() {
    await stage.open('<p>Started.')
    const { port } = await stage.dsh.route(stage.chat, 'GET /status')
    return { debug: `http://127.0.0.1:${port}/json/version`, dsh: `${stage.dsh.url}/` }
  }

  test('only web pages open, and javascript: links stay clickable', async () => {
    for (const url of [
      import.meta.url,
      'chrome://version',
      'data:text/html,a',
      'javascript:act(1)',
      `view-source:${stage.site.url()}`,
    ]) {
      expect(await stage.chat.fail('navigate', { url })).toMatch(/^url-blocked:/)
    }
    await stage.open(`<a href="javascript:act('clicked')">Go</a>`)
    await stage.chat.call('click', { name: 'Go' })
    expect(stage.acts()).toEqual(['clicked'])
    await stage.chat.call('navigate', { url: 'about:blank' })
  })

  test("a tab that the person took to one of Chrome's own pages cannot be read", async () => {
    await stage.open('<p>Started.')
    await (await sessionOn(stage.chat, stage.url)).send('Page.navigate', { url: 'chrome://version' })
    await expect.poll(async () => (await stage.chat.attempt('snapshot')).text).toMatch(/^url-blocked:/)
  })

  test.each(['debug', 'dsh'])('the %s port is refused by address, redirect, script and frame', async (which) => {
    const url = (await ownAddresses())[which]
    for (const host of ['127.0.0.1', 'localhost', '0x7f.1']) {
      expect(await stage.chat.fail('navigate', { url: stage.on(host, url) })).toMatch(/^url-blocked:/)
      expect(await stage.chat.fail('navigate', { url: redirectTo(stage.on(host, url)) })).toMatch(
        /^url-blocked: it redirects/,
      )
    }
    for (const route of ['a script', 'a frame']) await expectBlocked(ROUTES[route](url), url)
  })

  test("a page in the workspace's browser can use neither our routes, our stream nor the debug port", async () => {
    const { chat, dsh } = stage
    const { debug } = await ownAddresses()
    const before = await dsh.route(chat, 'GET /status')
    const { webSocketDebuggerUrl } = await (await fetch(debug)).json()
    const attempts = await stage.inPage(`(() => {
      const read = (url) => fetch(url).then((reply) => reply.text()).then(() => 'read', () => 'refused')
      const connect = (url) => new Promise((resolve) =>
        Object.assign(new WebSocket(url), { onopen: () => resolve('open'), onerror: () => resolve('refused') }))
      const post = (url, body) => fetch(url, { method: 'POST', mode: 'no-cors', body }).then(() => 'sent')
      return Promise.all([
        read('${dsh.routeUrl(chat, '/status')}'),
        read('${debug}'),
        connect('${dsh.routeUrl(chat, '/stream').replace('http', 'ws')}'),
        connect('${webSocketDebuggerUrl}'),
        post('${dsh.routeUrl(chat, '/stop')}', '{}'),
      ])
    })()`)
    expect(attempts).toEqual(['refused', 'refused', 'refused', 'refused', 'sent'])
    expect(await dsh.route(chat, 'GET /status')).toMatchObject({ state: 'running', pid: before.pid })
  })
})
