import { setTimeout as delay } from 'node:timers/promises'
import { beforeAll, describe, expect, test } from 'vitest'
import { WebSocketServer } from 'ws'
import { sessionOn } from '../support/index.js'
import { setUpStage } from './stage.js'

const stage = setUpStage()
const { open, call, fail, read, page } = stage

const BUSY = /still (busy|loading)/i
const helpers = `<p id="out"></p><script>
  const done = () => { out.textContent = 'Result ' + 'arrived' }
  const slow = (ms) => fetch('/slow?ms=' + ms).then((response) => response.text())</script>`
const withButton = (onClick, more = '') =>
  `<button>Go</button>${helpers}${more}<script>$('button').onclick = () => { ${onClick} }</script>`
const noise = `<p id="clock"></p><div id="spinner">*</div><script>
  spinner.animate({ rotate: '360deg' }, { duration: 500, iterations: Infinity })
  setInterval(() => { clock.textContent = Date.now() }, 50)
  const poll = () => slow(120).then(() => setTimeout(poll, 30))
  poll()
  fetch('/never?' + Math.random())</script>`

beforeAll(() => {
  new WebSocketServer({ server: stage.site.server }).on('connection', (socket) => {
    socket.on('message', () => setTimeout(() => socket.send('reply'), 250))
  })
})

describe('the result of a click holds what came', () => {
  test.each([
    ['at once', 'done()'],
    ['after a 300 ms fetch', 'slow(300).then(done)'],
    ['after a 200 ms timer', 'setTimeout(done, 200)'],
    ['after an 800 ms timer', 'setTimeout(done, 800)'],
    ['after two chained 700 ms fetches', 'slow(700).then(() => slow(700)).then(done)'],
    [
      'after an XMLHttpRequest',
      `const xhr = new XMLHttpRequest(); xhr.open('GET', '/slow?ms=300'); xhr.onload = done; xhr.send()`,
    ],
    ['after a debounce and then a fetch', 'setTimeout(() => slow(150).then(done), 300)'],
    [
      'after a scheduler hop and then a fetch',
      'const { port1, port2 } = new MessageChannel(); port1.onmessage = () => slow(200).then(done); port2.postMessage(0)',
    ],
    [
      'after ten animation frames',
      'const next = (n) => n ? requestAnimationFrame(() => next(n - 1)) : done(); next(10)',
    ],
    [
      'after a script that was loaded on demand',
      `import('data:text/javascript,').then(() => document.head.append(Object.assign(document.createElement('script'), { src: '/slow?ms=250&say=done()' })))`,
    ],
    [
      'after a request through a function that the page saved before the click',
      `ask('/slow?ms=250').then(done)`,
      '<script>const ask = fetch.bind(window)</script>',
    ],
    [
      'after a CSS transition',
      'panel.style.height = "80px"',
      '<div id="panel" style="height:0;transition:height .35s"></div><script>panel.ontransitionend = done</script>',
    ],
    [
      'as a WebSocket reply',
      `socket.send('ask')`,
      `<script>const socket = new WebSocket('ws://' + location.host); socket.onmessage = done</script>`,
    ],
    [
      'on a WebSocket that it opened',
      `const socket = new WebSocket('ws://' + location.host); socket.onopen = () => socket.send('ask'); socket.onmessage = done`,
    ],
  ])('%s', async (_, onClick, more) => {
    await open(withButton(onClick, more))
    const text = await call('click', { name: 'Go' })
    expect(text).toContain('Result arrived')
    expect(text).not.toMatch(BUSY)
  })

  test('on the page that a slow form post and a redirect led to', async () => {
    const target = page('<h1>Receipt</h1>')
    const action = stage.site.page((_req, res) => delay(300).then(() => res.writeHead(303, { location: target }).end()))
    await open(`<form method="post" action="${action}"><button>Go</button></form>`)
    expect(await call('click', { name: 'Go' })).toContain('Receipt')
  })

  test('on the page that a script went to after a request', async () => {
    await open(withButton(`slow(150).then(() => { location = '${page('<h1>Receipt</h1>')}' })`))
    expect(await call('click', { name: 'Go' })).toContain('Receipt')
  })
})

describe('a click does not wait for', () => {
  test.each([
    ['polling, a ticker and an animation', 'done()', noise],
    ['those, beside its own fetch', 'slow(300).then(done)', noise],
    ['a body that the page never reads', `fetch('/slow?ms=0&say=unread').then(done)`],
    ['a toast that leaves after ten seconds', 'done(); setTimeout(() => out.remove(), 10000)'],
    ['the end of an event stream that it opened', `new EventSource('/stream').onopen = done`],
  ])('%s', async (_, onClick, more) => {
    stage.site.routes['/stream'] = (_req, res) =>
      delay(200).then(() => res.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n'))
    await open(withButton(onClick, more))
    const text = await call('click', { name: 'Go' })
    expect(text).toContain('Result arrived')
    expect(text).not.toMatch(BUSY)
  })
})

test('a request that never ends is given up on, and the result says so', async () => {
  await open(withButton(`out.textContent = 'Saving'; fetch('/never')`))
  const text = await call('click', { name: 'Go' })
  expect(text).toContain('Saving')
  expect(text).toMatch(BUSY)
})

describe('the result of a navigation shows an app that', () => {
  test.each([
    ['renders after 800 ms', 'setTimeout(done, 800)'],
    [
      'shows a shell, then fetches twice',
      `out.textContent = 'Please wait'; slow(200).then(() => slow(200)).then(done)`,
    ],
    ['starts after the load event', 'onload = () => setTimeout(() => slow(150).then(done), 100)'],
    ['fades in after a pause', `done(); out.animate({ opacity: [0, 1] }, { delay: 600, duration: 300, fill: 'both' })`],
    ['renders late beside a request that never ends', `fetch('/never'); setTimeout(done, 300)`],
  ])('%s', async (_, script) => {
    expect(await open(`${helpers}<script>${script}</script>`)).toContain('Result arrived')
  })

  test('is reached through a redirect by script', async () => {
    expect(
      await open(`<script>setTimeout(() => location.replace('${page('<h1>Home</h1>')}'), 100)</script>`),
    ).toContain('Home')
  })
})

describe('wait', () => {
  test('returns when text comes or goes, also inside a frame', async () => {
    await open(
      `<p id="note">Exporting</p><iframe src="${stage.crossPage(`<script>onmessage = () => document.body.append('导出完成')</script>`)}"></iframe>`,
    )
    await read(`setTimeout(() => frames[0].postMessage(0, '*'), 200), setTimeout(() => note.remove(), 500)`)
    expect(await call('wait', { text: '导出完成' })).toContain('导出完成')
    await call('wait', { gone: 'Exporting' })
    expect(await read('document.body.innerText')).not.toContain('Exporting')
  })

  test('fails when the text never shows, though it is in the document', async () => {
    await open('<p>Exporting</p><p hidden>Finished</p>')
    expect(await fail('wait', { text: 'Finished', ms: 200 })).toMatch(/^wait-timeout:/)
  })
})

test("nothing of ours stays in the page's own world", async () => {
  const fingerprint = `JSON.stringify([
    Reflect.ownKeys(window).map(String), Reflect.ownKeys(document).map(String), document.documentElement.outerHTML,
    [setTimeout, setInterval, clearTimeout, fetch, requestAnimationFrame, open, XMLHttpRequest.prototype.send, WebSocket.prototype.send,
      Element.prototype.attachShadow, EventTarget.prototype.addEventListener].map((fn) => Function.prototype.toString.call(fn))])`
  await open(`<button onclick="setTimeout(() => fetch('/slow?ms=0'), 20)">Go</button><input aria-label="Field">`)
  await call('click', { name: 'Go' })
  await call('type', { name: 'Field', text: 'tea' })
  const driven = await read(fingerprint)
  expect(await read('navigator.webdriver')).toBe(false)

  // The same page, in a tab that the plugin never touched.
  const session = await sessionOn(stage.chat, stage.url)
  await session.send('Target.createTarget', { url: `${stage.url}?untouched`, background: true })
  stage.url += '?untouched'
  await expect.poll(() => read(fingerprint)).toBe(driven)
})

test.each([
  'Object.prototype.extra = 1; Object.prototype.get = 1',
  `var URL = '/api', Request = 1, scheduler = {}`,
  'function Map() {} JSON.stringify = null; Array.prototype.toJSON = () => "list"',
])('a page works as it would without us after %s', async (script) => {
  await open(withButton('setTimeout(() => slow(50).then(done))', `<script>${script}</script>`))
  expect(await call('click', { name: 'Go' })).not.toContain('uncaught')
  await expect.poll(() => read('out.textContent')).toBe('Result arrived')
})
