import { once } from 'node:events'
import { expect, vi } from 'vitest'
import { WebSocket } from 'ws'
import { decodeFrame } from '../../src/protocol/frames.ts'
import { onTestEnd, openUi, sessionOn } from '../support/index.js'

export const panelOf = (ui) => ui.locator('.wb-panel')
export const buttonOf = (scope, name) => scope.getByRole('button', { name, exact: true })
export const capsuleOf = (ui) => ui.locator('.wb-capsule')

export async function chooseInCapsule(ui, name) {
  await capsuleOf(ui).click()
  await ui.getByRole('menu').getByText(name, { exact: true }).click()
}

/** DSH's page on a conversation, with the browser running and its panel open. */
export async function openPanel(dsh, chat, options) {
  const ui = await openUi(dsh, { chat, ...options })
  await capsuleOf(ui).waitFor()
  await dsh.route(chat, 'POST /launch')
  await ui.locator('.wb-surface').waitFor()
  return ui
}

/** Enters a URL in the panel's address bar, and gives an independent look at the tab once it has loaded. */
export async function visit(ui, chat, url) {
  const address = panelOf(ui).getByRole('textbox', { name: 'Address' })
  await ui.locator('.wb-surface').waitFor()
  await address.fill(url)
  await address.press('Enter')
  return tabAt(chat, url)
}

export async function tabAt(chat, url) {
  const tab = await vi.waitFor(() => sessionOn(chat, url), { timeout: 20_000, interval: 25 })
  await expect.poll(() => tab.evaluate('location.href + document.readyState').catch(String)).toBe(`${url}complete`)
  // Chrome drops input until a new page has been drawn, as nobody could have aimed it.
  await tab.send('Page.captureScreenshot', { format: 'jpeg', quality: 1 })
  return tab
}

/** Where a place in the tab's viewport is on DSH's page. */
async function placeInPicture(ui, tab, { x, y }) {
  await ui.locator('.wb-surface').waitFor()
  const picture = await ui.locator('.wb-picture').boundingBox()
  const scale = picture.width / (await tab.evaluate('innerWidth'))
  return [picture.x + x * scale, picture.y + y * scale]
}

export async function centreInPicture(ui, tab, selector) {
  const box = await tab.evaluate(`document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect().toJSON()`)
  return placeInPicture(ui, tab, { x: box.x + box.width / 2, y: box.y + box.height / 2 })
}

export async function clickInPicture(ui, tab, selector, options) {
  await ui.mouse.click(...(await centreInPicture(ui, tab, selector)), options)
}

/** The nearest of red, green, blue and white to a canvas's pixel, given as fractions of its size. */
export function colourOf(canvas, [across, down] = [0.5, 0.5]) {
  return canvas.evaluate(
    (element, at) => {
      if (!element.width) return 'none'
      const { data } = element.getContext('2d').getImageData(element.width * at[0], element.height * at[1], 1, 1)
      const bits = [...data.slice(0, 3)].map((value) => Number(value > 100)).join('')
      return { 100: 'red', '010': 'green', '001': 'blue', 111: 'white' }[bits] ?? bits
    },
    [across, down],
  )
}

export const pictureColour = (ui, at) => colourOf(ui.locator('.wb-picture canvas'), at)

/** A bare viewer on `/stream`, until the test ends. It acknowledges frames unless told not to. */
export async function openStream(chat, { acknowledges = true } = {}) {
  const socket = new WebSocket(chat.dsh.routeUrl(chat, '/stream').replace(/^http/, 'ws'))
  const stream = { socket, state: {}, messages: [], frames: [], acknowledges }
  stream.send = (message) => socket.send(JSON.stringify(message))
  stream.watch = (width = 640, height = 640) => stream.send({ type: 'watch', width, height, mac: false })
  stream.refusals = () => stream.messages.filter(({ type }) => type === 'refused').map(({ code }) => code)
  socket.binaryType = 'arraybuffer'
  socket.on('message', (data, isBinary) => {
    if (isBinary) {
      stream.frames.push(decodeFrame(data))
      if (stream.acknowledges) stream.send({ type: 'ack' })
      return
    }
    const message = JSON.parse(data)
    stream.messages.push(message)
    Object.assign(stream.state, message.changes)
  })
  onTestEnd(() => socket.terminate())
  await once(socket, 'message')
  return stream
}

export const focusFrames = (stream) => stream.frames.filter(({ kind }) => kind === 'focus')

/** Has the tab decode the viewer's last frame, and evaluates an expression on that `bitmap`. */
export function onLastFrame(stream, tab, expression) {
  const base64 = Buffer.from(focusFrames(stream).at(-1)?.jpeg ?? []).toString('base64')
  return tab.evaluate(
    `fetch('data:image/jpeg;base64,${base64}').then((reply) => reply.blob()).then(createImageBitmap).then((bitmap) => ${expression})`,
  )
}

/** Its first pixel, as a bit each for red, green and blue. */
export const colourOfLastFrame = (stream, tab) =>
  onLastFrame(
    stream,
    tab,
    `{ const context = new OffscreenCanvas(1, 1).getContext('2d'); context.drawImage(bitmap, 0, 0)
    return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)].map((value) => Math.round(value / 255)).join('') }`,
  )
