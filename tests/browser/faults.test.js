// Each fault ends the call with a coded error, and the next call works.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { pdfOf, sendPdf } from '../reading/pdf.js'
import { replaying, writeSkill } from '../skills/support.js'
import { serve, sessionOn, startDsh, tabsOf } from '../support/index.js'
import {
  closeByHand,
  gatedBrowser,
  homeOf,
  isAlive,
  onWindows,
  openByHand,
  reaches,
  start,
  startWithDownloadFolder,
  statusOf,
  stop,
} from './helpers.js'

const PAGE = `<h1>Alive</h1>
  <button onclick="fetch('/clicked')">Ping</button>
  <button onclick="fetch('/spinning'); for (;;);">Spin</button>
  <a href="/never">Stall</a>`
let dsh, site, workspace

beforeAll(async () => {
  dsh = await startDsh()
  site = await serve({ '/never': () => {}, '/clicked': '', '/spinning': '', '*': PAGE })
  workspace = await dsh.workspace()
  writeSkill(workspace, 'stall', replaying('- click: link "Stall"\n- click: button "Ping"'))
})

const count = (path) => site.requests.filter((request) => request.path === path).length
/** A site of its own, and so a renderer of its own. */
const urlOn = (host, path = '/') => `http://${host}.test:${site.port}${path}`

async function chatOn(host) {
  const chat = await workspace.chat()
  await chat.call('navigate', { url: urlOn(host) })
  return chat
}

/** Starts a call, and gives its outcome once the site has been asked for `path`. */
async function underWay(chat, tool, args, path) {
  const before = count(path)
  const outcome = chat.attempt(tool, args)
  await expect.poll(() => count(path)).toBeGreaterThan(before)
  return { outcome }
}

async function expectWorking(chat) {
  const before = count('/clicked')
  await chat.call('click', { name: 'Ping' })
  await expect.poll(() => count('/clicked')).toBeGreaterThan(before)
}

test('the browser is killed at rest, and then in mid-action', async () => {
  const chat = await chatOn('killed')
  process.kill((await statusOf(chat)).pid, 'SIGKILL')
  await reaches(chat, 'stopped')
  expect(await chat.fail('snapshot')).toMatch(/^browser-not-running:/)

  await chat.call('navigate', { url: urlOn('killed') })
  const { outcome } = await underWay(chat, 'click', { name: 'Stall' }, '/never')
  process.kill((await statusOf(chat)).pid, 'SIGKILL')
  expect((await outcome).text).toMatch(/^browser-not-running:/)
  await chat.call('navigate', { url: urlOn('killed') })
  await expectWorking(chat)
})

test('a renderer crashes at rest, and then in mid-action', async () => {
  const chat = await chatOn('crash')
  const crash = async () => void (await sessionOn(chat, 'crash.test')).send('Page.crash').catch(() => {})
  await crash()
  await expect.poll(() => chat.call('list_tabs')).toContain('crashed')
  expect(await chat.fail('snapshot')).toMatch(/^page-crashed:/)
  expect(await chat.call('reload')).toContain('Alive')
  await expectWorking(chat)

  const waiting = chat.fail('wait', { text: 'Never there' })
  await chat.announced()
  await crash()
  expect(await waiting).toMatch(/^page-crashed:/)
  await chat.call('navigate', { url: urlOn('crash') })
  await expectWorking(chat)
})

test('a discarded tab is still there under its id, and works again', async () => {
  const chat = await workspace.chat()
  await start(chat)
  await openByHand(chat, urlOn('discarded'))
  const [, tab] = (await chat.call('list_tabs')).match(/(t\d+) \S*discarded/)
  // The bookmark manager's origin can do what Chrome's memory saver does.
  const manager = await openByHand(chat, 'chrome://bookmarks/')
  const discard = () =>
    manager.evaluate(`chrome.tabs.query({ url: '*://discarded.test/*' }).then(([tab]) => chrome.tabs.discard(tab.id))`)
  expect(await discard()).toMatchObject({ discarded: true })
  await expect.poll(() => chat.call('list_tabs')).toMatch(new RegExp(`${tab} .*crashed`))
  expect(await chat.call('select_tab', { tab })).toMatch(/page-crashed: .*unloaded/)
  await chat.call('reload')
  await expectWorking(chat)

  expect(await discard()).toMatchObject({ discarded: true })
  await expect.poll(() => chat.fail('snapshot')).toMatch(/^page-crashed:/)
  await chat.call('reload')
  await expectWorking(chat)
})

// These all take their full deadline, so they take it together.
test('pages that spin or get no response, and a browser that never answers, are given up and hold up nothing', async () => {
  const [spins, stalls, goes, bystander] = await Promise.all(['spins', 'stalls', 'goes', 'bystander'].map(chatOn))
  const spinUnseen = await openByHand(bystander, urlOn('unseen'))
  const [, unseenTab] = (await bystander.call('list_tabs')).match(/(t\d+) \S*unseen/)
  const late = await workspace.chat()
  await spinUnseen.evaluate('setTimeout(() => { for (;;); }), 0')

  const mute = !onWindows && gatedBrowser()
  if (mute) await dsh.setSettings({ chromePath: mute.path })
  const starting = mute && (await dsh.chat()).fail('navigate', { url: site.url() })

  const stuck = [
    spins.attempt('click', { name: 'Spin' }),
    stalls.attempt('click', { name: 'Stall' }),
    goes.attempt('navigate', { url: urlOn('goes', '/never') }),
    late.attempt('select_tab', { tab: unseenTab }),
  ]
  const first = await Promise.race([...stuck, expectWorking(bystander).then(() => 'bystander')])
  expect(first).toBe('bystander')
  for (const { text } of await Promise.all(stuck)) expect(text).toMatch(/page-unresponsive:/)
  for (const chat of [spins, stalls, goes, late]) await expectWorking(chat)
  if (!mute) return
  expect(await starting).toMatch(/^chrome-launch-failed: .*did not open its debug port/)
  expect(mute.pids()).toEqual([])
  await dsh.setSettings({ chromePath: '' })
})

test.each([
  ['navigate', () => ({ url: urlOn('cancel', '/never') })],
  ['open_tab', () => ({ url: urlOn('cancel', '/never') })],
  ['click', () => ({ name: 'Stall' })],
  ['steps', () => ({ steps: ['Stall', 'Ping'].map((name) => ({ tool: 'click', name })) })],
  ['run_skill', () => ({ name: 'stall' })],
])('a turn is cancelled while %s waits for a server', async (tool, args) => {
  const chat = await chatOn('cancel')
  const clicks = count('/clicked')
  const { outcome } = await underWay(chat, tool, args(), '/never')
  await chat.cancel()
  expect((await outcome).failed).toBe(true)
  expect(await chat.call('navigate', { url: urlOn('cancel') })).toContain('Alive')
  expect(count('/clicked')).toBe(clicks)
  await chat.call('close_tab')
})

test.each([
  ['wait', { text: 'Never there' }],
  ['wait', { ms: 20_000 }],
  ['handoff', { reason: 'Sign in' }],
])('a turn is cancelled during %s %j', async (tool, args) => {
  const chat = await chatOn('cancel')
  chat.onQuestion(() => new Promise(() => {}))
  const outcome = chat.attempt(tool, args)
  await chat.announced()
  await chat.cancel()
  expect((await outcome).failed).toBe(true)
  await expectWorking(chat)
  await chat.call('close_tab')
})

// A call that sat out its deadline instead would end as page-unresponsive.
test.each(['get_text', 'screenshot'])('a turn is cancelled while %s waits for a busy page', async (tool) => {
  const chat = await chatOn('busy')
  const held = Promise.withResolvers()
  site.routes['/hold'] = (_req, res) => held.resolve(res)
  const page = await sessionOn(chat, 'busy.test')
  const busy = page.evaluate(`{ const xhr = new XMLHttpRequest(); xhr.open('GET', '/hold', false); xhr.send() }`)
  const response = await held.promise
  let text
  // DSH announces a call just before it starts it. A cancellation in between never reaches the tool.
  do {
    const outcome = chat.attempt(tool)
    await chat.announced()
    await statusOf(chat)
    await chat.cancel()
    text = (await outcome).text
  } while (text.includes('before dispatch'))
  expect(text).toMatch(/^cancelled:/)
  response.end()
  await busy
  expect(await chat.call(tool)).toMatch(tool === 'get_text' ? /Alive/ : /\.png/)
  await expectWorking(chat)
  await chat.call('close_tab')
})

test('a turn is cancelled while get_text waits for a PDF', async () => {
  const chat = await workspace.chat()
  const answer = (_req, res) => sendPdf(res, pdfOf('Total 42'))
  site.routes['/bill.pdf'] = answer
  await chat.call('navigate', { url: site.url('/bill.pdf') })
  site.routes['/bill.pdf'] = () => {}
  const { outcome } = await underWay(chat, 'get_text', {}, '/bill.pdf')
  await chat.cancel()
  expect((await outcome).text).toMatch(/^cancelled:/)
  site.routes['/bill.pdf'] = answer
  expect(await chat.call('get_text')).toContain('Total 42')
  await chat.call('close_tab')
})

test('after a download of the model’s, Chrome itself saves the person’s in their folder', async () => {
  const own = await dsh.workspace('downloads')
  const chat = await own.chat()
  const theirs = await startWithDownloadFolder(chat, 'downloads')

  const attach = (res, name) =>
    res.writeHead(200, { 'content-type': 'text/csv', 'content-disposition': `attachment; filename=${name}` })
  const url = site.page((_req, res) => void attach(res, 'models.csv').end('a,b'))
  expect(await chat.call('navigate', { url })).toContain('downloads/models.csv')
  await chat.finish()

  const staging = join(homeOf(dsh, 'downloads'), 'scratch/downloading')
  const unfinishedIn = (folder) => readdirSync(folder).filter((name) => name.endsWith('.crdownload'))
  let downloads = 0
  async function goesStraightToThem() {
    const name = `mine-${++downloads}.csv`
    const held = Promise.withResolvers()
    const link = site.page((_req, res) => held.resolve(attach(res, name)))
    const page = await openByHand(chat, site.page(`<a href="${link}">Mine</a>`))
    await expect.poll(() => page.evaluate('document.links.length')).toBe(1)
    await page.evaluate('document.links[0].click()')
    const response = await held.promise
    response.write('a,b\n'.repeat(1000))
    await expect.poll(() => [theirs, staging].flatMap(unfinishedIn)).toHaveLength(1)
    const straight = unfinishedIn(theirs).length === 1
    response.end()
    await expect.poll(() => readdirSync(theirs)).toContain(name)
    return straight
  }
  // The plugin's hold on downloads lingers for a moment. One that begins meanwhile is staged, and then passed on.
  await expect.poll(goesStraightToThem).toBe(true)
  expect(await chat.call('wait')).not.toContain('mine-')
  expect(readdirSync(join(own.path, '.workspace-browser/downloads'))).toEqual(['models.csv'])
  await stop(chat)
})

test('the person closes every tab in mid-action, and the browser stays closed', async () => {
  const chat = await chatOn('closed')
  const { pid } = await statusOf(chat)
  const { outcome } = await underWay(chat, 'navigate', { url: urlOn('closed', '/never') }, '/never')
  await closeByHand(chat, await tabsOf(chat))
  expect((await outcome).text).toMatch(/^(browser-not-running|tab-not-found):/)
  await reaches(chat, 'stopped')
  await expect.poll(() => isAlive(pid)).toBe(false)
  expect(await chat.fail('navigate', { url: urlOn('closed') })).toMatch(/^browser-not-running: the person/)
  await start(chat)
})

test('when the model closes the last tab, the browser stays', async () => {
  const chat = await workspace.chat()
  const { pid } = await statusOf(chat)
  const [tab] = (await chat.call('list_tabs')).match(/\bt\d+\b/)
  await chat.call('close_tab', { tab })
  await chat.call('navigate', { url: urlOn('last') })
  expect((await statusOf(chat)).pid).toBe(pid)
})

test.skipIf(onWindows)('a browser that has frozen can be stopped, and started again', async () => {
  const chat = await chatOn('frozen')
  const { pid } = await statusOf(chat)
  process.kill(pid, 'SIGSTOP')
  const frozen = chat.fail('snapshot')
  await stop(chat)
  expect(isAlive(pid)).toBe(false)
  expect(await frozen).toMatch(/^browser-not-running:/)
  await start(chat)
  await chat.call('navigate', { url: urlOn('frozen') })
})
