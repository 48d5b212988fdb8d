// DSH 0.1.5 and later cannot be installed here, so the real client bundle runs against doubles of their page and server.
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { chromium } from 'playwright-core'
import { beforeAll, beforeEach, expect, test } from 'vitest'
import { WebSocketServer } from 'ws'
import { DEFAULT_SETTINGS } from '../../src/protocol/settings.ts'
import { chromePath, OFFLINE_ARGS, onCleanUp, onTestEnd, serve } from '../support/index.js'
import { buttonOf, capsuleOf, chooseInCapsule, panelOf } from './support.js'

const EVERY_SERVICE = ['locale', 'sessions', 'conversation', 'sidebarRightTabs', 'sidebarRight']
const STATE = {
  status: { state: 'running', port: 9222, headless: true },
  settings: DEFAULT_SETTINGS,
  tabs: [{ id: 't1', title: 'Shop', url: 'https://shop.example/', front: true, attached: false, crashed: false }],
  shown: 't1',
  questions: [],
  ...{ modelTab: null, page: null, busy: false, takeover: null, mark: null, picker: null },
}

let browser
let site
let otherServer
let sockets

const file = (path) => fileURLToPath(new URL(path, import.meta.url))
const respond = (type, body) => (_request, response) => void response.writeHead(200, { 'content-type': type }).end(body)
const sent = () => sockets.at(-1).received.map(({ type }) => type)
const setHost = (page, changes) => page.evaluate((values) => window.host.set(values), changes)

function acceptStreams({ server, port }) {
  new WebSocketServer({ server }).on('connection', (socket, { url }) => {
    sockets.push(Object.assign(socket, { port, path: url, received: [] }))
    socket.on('message', (data) => socket.received.push(JSON.parse(data)))
    socket.send(JSON.stringify({ type: 'state', changes: STATE }))
  })
}

async function openHost(services, transport) {
  const page = await browser.newPage()
  const errors = []
  page.on('pageerror', (error) => errors.push(error))
  onTestEnd(async () => {
    await page.close()
    expect(errors).toEqual([])
  })
  await page.addInitScript((value) => Object.assign(window, { __DSH_TRANSPORT__: value }), transport)
  await page.goto(site.url('/mounted/here/'))
  await page.evaluate((names) => window.host.provide(names), services)
  // The capsule is there before its stream is.
  await capsuleOf(page).getByText(String(STATE.status.port)).waitFor()
  return page
}

beforeAll(async () => {
  const { outputFiles } = await build({
    entryPoints: [file('newer-host-page.js')],
    bundle: true,
    write: false,
    minify: true,
  })
  site = await serve({
    '/mounted/here/': '<div id="root"></div><script src="host.js"></script><script src="client.js"></script>',
    '/mounted/here/host.js': respond('text/javascript', outputFiles[0].text),
    '/mounted/here/client.js': respond('text/javascript', readFileSync(file('../../lib/client.js'))),
    '/mounted/here/dsh-workspace-browser/settings': respond('application/json', JSON.stringify(DEFAULT_SETTINGS)),
  })
  otherServer = await serve()
  for (const each of [site, otherServer]) acceptStreams(each)
  browser = await chromium.launch({ executablePath: chromePath(), args: OFFLINE_ARGS })
  onCleanUp(() => browser.close())
})

beforeEach(() => {
  sockets = []
})

test('the panel is a sidebar tab, which asks for frames only while it is visible', async () => {
  const page = await openHost(EVERY_SERVICE)
  const described = await page.evaluate(() => [window.host.tabType.title(), window.host.tabType.guide[0].description()])
  expect(described).toEqual(['Workspace browser', expect.stringContaining('Chrome')])
  await chooseInCapsule(page, 'Open the view')
  await page.locator('aside .wb-panel').waitFor()
  expect(await page.locator('.wb-dock').count()).toBe(0)
  await expect.poll(sent).toEqual(['watch'])
  await setHost(page, { visible: false })
  await expect.poll(sent).toEqual(['watch', 'unwatch'])

  await setHost(page, { visible: true })
  await expect.poll(() => sent().at(-1)).toBe('watch')
  await page.evaluate(() => {
    Object.defineProperty(document, 'visibilityState', { value: 'hidden' })
    document.dispatchEvent(new Event('visibilitychange'))
  })
  await expect.poll(() => sent().at(-1)).toBe('unwatch')
})

test('a conversation that is mounted but not on screen does not open the sidebar', async () => {
  const page = await openHost(EVERY_SERVICE)
  await setHost(page, { onScreen: 's2' })
  sockets[0].send(JSON.stringify({ type: 'open-panel' }))
  sockets[0].send(JSON.stringify({ type: 'state', changes: { status: { state: 'stopped' } } }))
  await capsuleOf(page).getByText('Stopped').waitFor()
  expect(await panelOf(page).count()).toBe(0)
})

test('a chip goes to the editor’s own caret, and replaces nothing', async () => {
  const page = await openHost(EVERY_SERVICE)
  await chooseInCapsule(page, 'Open the view')
  await page.locator('.wb-thumb').click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Add to chat' }).click()
  expect(await page.evaluate(() => window.host.calls)).toEqual([
    ['insertReference', '@browser-tab/t1', { start: 5, end: 5, draftRev: 9 }],
  ])
})

test('routes and the stream keep the path that DSH is mounted under, and the desktop app’s socket server is used', async () => {
  const page = await openHost(EVERY_SERVICE)
  expect(sockets[0]).toMatchObject({ port: site.port, path: '/mounted/here/dsh-workspace-browser/stream?session=s1' })
  await setHost(page, { settings: true })
  await page.getByLabel('Picture quality').fill('55')
  await buttonOf(page, 'Save').click()
  await expect
    .poll(() => site.requests.findLast(({ method }) => method === 'POST')?.body)
    .toBe('{"streamFocusQuality":55}')

  await openHost(EVERY_SERVICE, { streamBaseUrl: otherServer.url('') })
  expect(sockets[1]).toMatchObject({ port: otherServer.port, path: '/dsh-workspace-browser/stream?session=s1' })
})

test('a call whose arguments are still being written has a line', async () => {
  const page = await openHost(EVERY_SERVICE)
  await setHost(page, {
    call: { toolName: 'workspace_browser_click', phase: 'preparing', block: { name: 'workspace_browser_click' } },
  })
  await page.getByText('Click an element').waitFor()
})

test.each([
  ['has no service but slots', []],
  ['has a sidebar that does not know our tab', ['sidebarRight']],
])('the dock stands in on a host that %s', async (_, services) => {
  const page = await openHost(services)
  expect(await page.evaluate(() => window.host.required)).toEqual(['slots'])
  await chooseInCapsule(page, '打开画面')
  await page.locator('.wb-dock .wb-thumb').waitFor()
})

test('one of several browsers is chosen in the capsule', async () => {
  const page = await openHost(EVERY_SERVICE)
  const candidates = ['Chrome', 'Edge'].map((brand) => ({ brand, path: `C:\\Apps\\${brand}.exe`, version: '150' }))
  const problem = { code: 'chrome-ambiguous', message: 'chrome-ambiguous: two were found. Set chromePath.', candidates }
  sockets[0].send(JSON.stringify({ type: 'state', changes: { status: { state: 'stopped', problem } } }))
  await capsuleOf(page).click()
  await page.getByRole('button', { name: 'Edge 150' }).click()
  await expect
    .poll(() => site.requests.map(({ body }) => body))
    .toContain(JSON.stringify({ chromePath: candidates[1].path }))
})

test('unloading leaves nothing behind', async () => {
  const page = await openHost(EVERY_SERVICE)
  await chooseInCapsule(page, 'Open the view')
  await page.evaluate(() => window.host.unload())
  await expect.poll(() => sockets.map(({ readyState }) => readyState)).toEqual([3])
  expect(await page.locator('style, .wb-root').count()).toBe(0)
  expect(await page.evaluate(() => window.host.tabType)).toBeUndefined()
})
