// The browser outlives DSH, so these tests end, kill and multiply the host.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { serve, startDsh, tabsOf } from '../support/index.js'
import {
  gatedBrowser,
  homeOf,
  isAlive,
  LOGIN_ROUTES,
  onWindows,
  openByHand,
  reaches,
  SIGNED_IN,
  start,
  statusOf,
  stop,
  strangersBrowser,
} from './helpers.js'

let dsh, site, me, path, chat

async function restart(settings) {
  dsh = await startDsh({ home: dsh.home, settings })
  chat = await (await dsh.workspaceAt(path)).chat()
}

beforeAll(async () => {
  dsh = await startDsh()
  site = await serve({
    ...LOGIN_ROUTES,
    '/spin': 'About to spin',
  })
  me = { url: site.url('/me') }
  const workspace = await dsh.workspace('kept')
  path = workspace.path
  chat = await workspace.chat()
})

test('after DSH is killed, the next one adopts the browser with its tab ids, though a tab spins', async () => {
  await chat.call('navigate', { url: site.url('/sign-in') })
  const [tab] = (await chat.call('open_tab', me)).match(/\bt\d+\b/)
  const page = await openByHand(chat, site.crossUrl('/spin'))
  await page.evaluate('setTimeout(() => { fetch("/spinning"); for (;;); })')
  await expect.poll(() => site.requests.map(({ path }) => path)).toContain('/spinning')
  const { pid } = await statusOf(chat)
  await dsh.kill()

  await restart()
  expect(await chat.call('select_tab', { tab })).toContain(SIGNED_IN)
  expect(await statusOf(chat)).toMatchObject({ state: 'running', pid, attached: false })
  const spinning = (await chat.call('list_tabs')).match(/(t\d+) \S*\/spin/)[1]
  chat.onQuestion(({ options }) => options[0].label)
  await chat.call('close_tab', { tab: spinning })
})

test('unloading lets go of the browser, and loading again adopts it, even with a corrupt endpoint.json', async () => {
  const { pid, port } = await statusOf(chat)
  const patchFile = join(dsh.home, 'profiles/web/cordis.patch.yml')
  const patch = readFileSync(patchFile, 'utf8')
  // DSH's watcher drops a change that comes right after its start, or after the one before.
  const unload = () => writeFileSync(patchFile, '- id: workspace-browser\n  disabled: true\n')
  await expect.poll(() => statusOf(chat).then(unload, () => 'unloaded'), { interval: 500 }).toBe('unloaded')
  const attached = async () => {
    const socket = new WebSocket(
      (await (await fetch(`http://127.0.0.1:${port}/json/version`)).json()).webSocketDebuggerUrl,
    )
    socket.onopen = () => socket.send(JSON.stringify({ id: 1, method: 'Target.getTargets' }))
    const { data } = await new Promise((resolve) => socket.addEventListener('message', resolve))
    socket.close()
    return JSON.parse(data).result.targetInfos.filter((target) => target.attached)
  }
  await expect.poll(attached).toEqual([])

  writeFileSync(join(homeOf(dsh, 'kept'), 'endpoint.json'), '{"port": 1\0\0')
  const loadAgain = () => statusOf(chat).catch(() => writeFileSync(patchFile, patch))
  await expect.poll(loadAgain, { interval: 500 }).toBeDefined()
  await reaches(chat, 'running')
  expect(await statusOf(chat)).toMatchObject({ pid, attached: false })
  await chat.finish()
  expect(await chat.call('navigate', me)).toContain(SIGNED_IN)
})

test('two hosts that start it at once share one browser, and both see it stop', async () => {
  await stop(chat)
  const [first, firstChat] = [dsh, chat]
  await restart()
  const [a, b] = await Promise.all([start(firstChat), start(chat)])
  expect(b.pid).toBe(a.pid)
  expect(await tabsOf(chat)).toHaveLength(1)
  for (const each of [firstChat, chat]) expect(await each.call('navigate', me)).toContain(SIGNED_IN)

  await first.stop()
  expect(await chat.call('snapshot')).toContain(SIGNED_IN)
  await stop(chat)
  expect(isAlive(a.pid)).toBe(false)
})

test('a browser that restarts itself, as for an update, is adopted again', async () => {
  const { pid, port } = await start(chat)
  await fetch(`http://127.0.0.1:${port}/json/new?chrome://restart`, { method: 'PUT' }).catch(() => {})
  await expect.poll(() => isAlive(pid)).toBe(false)
  await reaches(chat, 'running')
  expect(await chat.call('navigate', me)).toContain(SIGNED_IN)
  await stop(chat)
})

test('an endpoint.json that names someone else’s process or port is not believed', async () => {
  const stranger = await strangersBrowser()
  const file = join(homeOf(dsh, 'kept'), 'endpoint.json')
  await start(chat)
  const real = JSON.parse(readFileSync(file, 'utf8'))
  await stop(chat)
  const { pid } = stranger
  for (const lie of [{ port: stranger.port }, { port: stranger.port, wsUrl: undefined }, { port: site.port }, {}]) {
    writeFileSync(file, JSON.stringify({ ...real, pid, ...lie }))
    expect((await statusOf(chat)).state).toBe('stopped')
    await stop(chat)
  }
  expect((await start(chat)).pid).not.toBe(pid)
  await stop(chat)
  expect(await stranger.tabs()).toHaveLength(1)
})

test.skipIf(onWindows)('a browser whose host was killed while it started is adopted', async () => {
  const browser = gatedBrowser()
  await dsh.setSettings({ chromePath: browser.path })
  const lost = start(chat).catch(() => 'lost')
  const pid = await browser.waitingPid()
  await dsh.kill()
  browser.open()
  await lost

  await restart()
  await reaches(chat, 'running')
  expect((await statusOf(chat)).pid).toBe(pid)
})

test('with instanceOnDshExit close, it goes with DSH and keeps its logins; an attached one stays', async () => {
  const stranger = await strangersBrowser()
  await start(chat)
  await chat.call('navigate', { url: site.crossUrl('/sign-in') })
  const { pid } = await statusOf(chat)
  await dsh.setSettings({ instanceOnDshExit: 'close', debugPort: stranger.port })
  expect((await start(await dsh.chat())).attached).toBe(true)
  await dsh.stop()
  expect([isAlive(pid), isAlive(stranger.pid)]).toEqual([false, true])

  await restart()
  expect(await chat.call('navigate', { url: site.crossUrl('/me') })).toContain(SIGNED_IN)
})
