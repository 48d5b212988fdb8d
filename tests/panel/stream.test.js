import { once } from 'node:events'
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { beforeAll, describe, expect, test } from 'vitest'
import { decodeFrame, encodeFrame } from '../../src/protocol/frames.ts'
import { serve, startDisplay, startDsh, tempDir } from '../support/index.js'
import { colourOfLastFrame, focusFrames, onLastFrame, openPanel, openStream, tabAt } from './support.js'

/** Counts its animation frames, and shows the count, until `moving` is cleared. */
const MOVING = `<body style="font-size: 200px; height: 100vh" onclick="clicks++"><script>moving = true; drawn = 0; clicks = 0
  const draw = () => { if (moving) document.body.innerText = ++drawn; requestAnimationFrame(draw) }; draw()</script>`

let dsh
/** Elsewhere the browser's window opens on the machine's own desktop. */
const onLinux = process.platform === 'linux'
let display
let site
let workspace
let chat

/** A viewer that watches a new background tab. */
async function watchNewTab(html, options) {
  const stream = await openStream(chat, options)
  const before = stream.state.shown
  stream.send({ type: 'new-tab' })
  await expect.poll(() => stream.state.shown).not.toBe(before)
  stream.watch()
  const url = site.page(html)
  stream.send({ type: 'navigate', tab: stream.state.shown, url })
  return { stream, tab: await tabAt(chat, url) }
}

async function closeShown(stream) {
  const { shown } = stream.state
  stream.send({ type: 'close-tab', tab: shown })
  await expect.poll(() => stream.state.shown).not.toBe(shown)
}

function click(stream, x, y, tab = stream.state.shown) {
  const mouse = { type: 'mouse', tab, x, y, button: 'left', count: 1, modifiers: 0 }
  stream.send({ ...mouse, action: 'down', buttons: 1 })
  stream.send({ ...mouse, action: 'up', buttons: 0 })
}

/** Lets the page draw this many more frames. */
async function letDraw(tab, count) {
  const target = (await tab.evaluate('drawn')) + count
  await expect.poll(() => tab.evaluate('drawn')).toBeGreaterThan(target)
}

beforeAll(async () => {
  ;[display, site] = await Promise.all([onLinux ? startDisplay() : {}, serve({})])
  dsh = await startDsh({ env: display.env, settings: { headless: 'never', streamThumbFps: 0 } })
  workspace = await dsh.workspace()
  chat = await workspace.chat()
  await dsh.route(chat, 'POST /launch')
})

test('a frame survives its encoding', async () => {
  const size = fc.double({ min: 1, max: 10_000, noNaN: true })
  const frame = fc.record({
    kind: fc.constantFrom('focus', 'thumb'),
    tab: fc.string({ unit: 'grapheme' }),
    width: size,
    height: size,
    jpeg: fc.uint8Array(),
  })
  await fc.assert(
    fc.property(frame, (sent) => void expect(decodeFrame(encodeFrame(sent).buffer)).toEqual(sent)),
    { seed: 4 },
  )
})

describe('frames', () => {
  test('flow for a background tab of a minimised window, and a click there does not raise it', async () => {
    const { stream, tab } = await watchNewTab(MOVING)
    const { windowId } = await tab.send('Browser.getWindowForTarget')
    const windowState = async () => (await tab.send('Browser.getWindowBounds', { windowId })).bounds.windowState
    await tab.send('Browser.setWindowBounds', { windowId, bounds: { windowState: 'minimized' } })
    await expect.poll(windowState).toBe('minimized')
    const before = focusFrames(stream).length
    await expect.poll(() => focusFrames(stream).length).toBeGreaterThan(before + 10)
    click(stream, 100, 100)
    await expect.poll(() => tab.evaluate('clicks')).toBe(1)
    expect(await windowState()).toBe('minimized')

    stream.send({ type: 'bring-to-front', tab: stream.state.shown })
    await expect.poll(windowState).not.toBe('minimized')
    await expect.poll(() => stream.state.tabs.find(({ front }) => front)?.id).toBe(stream.state.shown)
    await closeShown(stream)
  })

  test('stop for a viewer that no longer watches', async () => {
    const { stream, tab } = await watchNewTab(MOVING)
    const hidden = await openStream(chat)
    hidden.watch()
    await expect.poll(() => hidden.frames.length).toBeGreaterThan(3)
    hidden.send({ type: 'unwatch' })
    await expect.poll(() => hidden.state.page).toBeNull()
    const before = hidden.frames.length
    await letDraw(tab, 20)
    expect(hidden.frames).toHaveLength(before)
    await closeShown(stream)
  })

  test('do not pile up for a viewer that stops reading: it gets the newest when it is back', async () => {
    const { stream, tab } = await watchNewTab(MOVING)
    const slow = await openStream(chat)
    slow.socket.pause()
    slow.watch()
    await letDraw(tab, 40)
    await tab.evaluate('moving = false; document.body.bgColor = "blue"')
    await expect.poll(() => colourOfLastFrame(stream, tab)).toBe('001')
    slow.socket.resume()
    await expect.poll(() => colourOfLastFrame(slow, tab).catch(String)).toBe('001')
    expect(slow.frames.length).toBeLessThanOrEqual(5)
    await closeShown(stream)
  })

  test('end on the last picture of a change, however low the rate', async () => {
    await dsh.route(chat, 'POST /settings', { streamFocusFps: 2, streamFocusMaxWidth: 320 })
    const { stream, tab } = await watchNewTab(MOVING)
    await letDraw(tab, 20)
    await tab.evaluate('moving = false; document.body.bgColor = "red"')
    await expect.poll(() => colourOfLastFrame(stream, tab)).toBe('100')
    expect(focusFrames(stream).length).toBeLessThan(await tab.evaluate('drawn'))
    expect(await onLastFrame(stream, tab, 'bitmap.width')).toBe(320)
    await dsh.route(chat, 'POST /settings', { streamFocusFps: 30, streamFocusMaxWidth: 0 })
  })

  test.runIf(onLinux)('give the viewport in the page’s own pixels when it is zoomed', async () => {
    const { stream, tab } = await watchNewTab('<h1>Zoom</h1>')
    stream.send({ type: 'bring-to-front', tab: stream.state.shown })
    await expect.poll(() => stream.state.tabs.find(({ front }) => front)?.id).toBe(stream.state.shown)
    await display.xdotool('key', 'ctrl+plus')
    await expect.poll(() => tab.evaluate('devicePixelRatio')).toBeGreaterThan(1)
    const width = await tab.evaluate('innerWidth')
    await expect.poll(() => Math.abs(focusFrames(stream).at(-1).width - width)).toBeLessThan(1.5)
    await display.xdotool('key', 'ctrl+0')
  })
})

describe('messages', () => {
  test('that are malformed are refused, and the stream goes on', async () => {
    const { stream, tab } = await watchNewTab(
      '<body style="height: 100vh" onclick="clicks++"><script>clicks = 0</script>',
    )
    const mouse = {
      type: 'mouse',
      tab: stream.state.shown,
      action: 'down',
      x: 1,
      y: 1,
      button: 'left',
      buttons: 1,
      count: 1,
      modifiers: 0,
    }
    const bad = [
      ...['', '{', 'null', Buffer.from([0, 1, 2])],
      ...[
        { ...mouse, x: '1' },
        { ...mouse, x: 1e99 },
        { ...mouse, extra: 1 },
        { type: 'watch', width: -1, height: 1, mac: false },
        { type: 'constructor' },
      ].map((message) => JSON.stringify(message)),
      ...(await fc.sample(fc.json(), { seed: 7, numRuns: 50 })),
    ]
    for (const message of bad) stream.socket.send(message)
    stream.send({ type: 'show', tab: 't999' })
    await expect.poll(stream.refusals).toEqual([...bad.map(() => 'bad-arguments'), 'tab-not-found'])

    // Input for a tab that is no longer the one in the picture goes nowhere.
    click(stream, 50, 50, stream.state.tabs[0].id)
    click(stream, 50, 50)
    await expect.poll(() => tab.evaluate('clicks')).toBe(1)
  })

  test('that are oversized close that socket and no other', async () => {
    const [greedy, other] = await Promise.all([openStream(chat), openStream(chat)])
    greedy.socket.send('x'.repeat(2 ** 20 + 1))
    expect((await once(greedy.socket, 'close'))[0]).toBe(1009)
    other.watch()
    await expect.poll(() => other.frames.length).toBeGreaterThan(0)
  })

  test('open the panel only in the conversation that asked', async () => {
    // Not `chat`: it started the browser, and so asked for its own panel.
    const [silent, asking] = [await workspace.chat(), await workspace.chat()]
    const [mine, theirs] = await Promise.all([openStream(silent), openStream(asking)])
    await asking.command('/browser')
    await expect.poll(() => theirs.messages).toContainEqual({ type: 'open-panel' })
    mine.send({ type: 'take-over' })
    await expect.poll(() => mine.state.takeover).toEqual({})
    mine.send({ type: 'hand-back' })
    await expect.poll(() => mine.state.takeover).toBeNull()
    expect(mine.messages).not.toContainEqual({ type: 'open-panel' })
    expect(theirs.state.takeover).toBeNull()
  })
})

describe('routes', () => {
  const failure = (...request) =>
    dsh.route(...request).then(
      () => 'succeeded',
      ({ status, body }) => `${status} ${JSON.stringify(body)}`,
    )

  test('refuse an unknown session, route or setting, and a body that is too large', async () => {
    expect(await failure({ id: 'nobody' }, 'GET /status')).toMatch(/^400 .*bad-arguments/)
    expect(await failure(chat, 'GET /launch')).toMatch(/^404 /)
    expect(await failure(chat, 'POST /settings', { streamFocusQuality: 0 })).toMatch(/^400 .*from 1 to 100/)
    expect(await failure(chat, 'POST /settings', { nonsense: true })).toMatch(/^400 .*not a setting/)
    expect(await failure(chat, 'POST /settings', { chromePath: 'x'.repeat(2 ** 20) })).toMatch(/^413 /)
    await expect(openStream({ dsh, id: 'nobody' })).rejects.toThrow('400')
  })

  test('serve a screenshot only from the workspace’s own folder', async () => {
    const shots = join(workspace.path, '.workspace-browser', 'shots')
    const outside = join(await tempDir(), 'private.png')
    mkdirSync(shots, { recursive: true })
    for (const path of [join(shots, 'a.png'), join(shots, '..', 'b.png'), outside]) writeFileSync(path, 'png')
    symlinkSync(outside, join(shots, 'link.png'))
    const served = async (file) => (await fetch(`${dsh.routeUrl(chat, '/shot')}&file=${encodeURIComponent(file)}`)).ok
    expect(await Promise.all(['a.png', '../b.png', outside, 'link.png'].map(served))).toEqual([
      true,
      false,
      false,
      false,
    ])
  })
})

test('Bring to front in a thumbnail’s menu makes that tab the front one of the real window', async () => {
  const ui = await openPanel(dsh, chat)
  const url = site.page('<title>Behind</title>Behind')
  await chat.call('open_tab', { url })
  const tab = await tabAt(chat, url)
  const isFront = async () => {
    const { targetInfos } = await tab.send('Target.getTargets', { filter: [{ type: 'tab' }] })
    return targetInfos.find((target) => target.url === url).embedderData.tabActive
  }
  const thumbnail = ui.locator('.wb-thumb', { hasText: 'Behind' })
  await thumbnail.click({ button: 'right' })
  expect(await isFront()).toBe(false)
  await ui.getByRole('menuitem', { name: 'Bring to front' }).click()
  await expect.poll(isFront).toBe(true)
  await thumbnail.locator('[data-mark=front][data-on=true]').waitFor()
})
