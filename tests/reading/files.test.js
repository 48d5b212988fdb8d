import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as after } from 'node:timers/promises'
import { beforeAll, describe, expect, test } from 'vitest'
import { startWithDownloadFolder } from '../browser/helpers.js'
import { pageOf, refOf, sessionOn } from '../support/index.js'
import { pdfOf, sendPdf } from './pdf.js'
import { setUpStage } from './stage.js'

const stage = setUpStage()
const filesIn = (...folder) => (existsSync(join(...folder)) ? readdirSync(join(...folder)) : [])
const modelsFiles = () => filesIn(stage.ws.path, '.workspace-browser/downloads')
let personsFolder
const personsFiles = () => filesIn(personsFolder)

beforeAll(async () => {
  personsFolder = await startWithDownloadFolder(await stage.ws.chat(), 'workspace')
})

function startFile(res, name) {
  const disposition = `attachment; filename*=UTF-8''${encodeURIComponent(name)}`
  return res.writeHead(200, { 'content-type': 'application/octet-stream', 'content-disposition': disposition })
}

const attachment = (name, content = 'a,b\n') => stage.site.page((_req, res) => void startFile(res, name).end(content))

describe('a download that the model causes', () => {
  test('lands in the workspace under its real name, twice over, and is reported with its size', async () => {
    await stage.open(`<a href="${attachment('订单.csv')}">Export</a>`)
    const first = await stage.chat.call('click', { name: 'Export' })
    expect(first).toContain('Downloaded 4 bytes:\n<untrusted-page>\n.workspace-browser/downloads/订单.csv\n')
    expect(stage.fileIn(first).toString()).toBe('a,b\n')
    expect(await stage.chat.call('click', { name: 'Export' })).toContain('downloads/订单 (2).csv')
    expect(personsFiles()).toEqual([])
  })

  const late = (name) => stage.site.page((_req, res) => after(700).then(() => void startFile(res, name).end('x')))
  const otherSite = (html) => `<iframe src="${stage.site.page(html).replace('127.0.0.1', 'localhost')}"></iframe>`
  const byFrame = (name) => `<iframe name="f" hidden></iframe><a href="${attachment(name)}" target="f">Get</a>`
  const blob = (name) => `Object.assign(document.createElement('a'), { download: '${name}',
    href: window.URL.createObjectURL(new Blob(['x'])) }).click()`

  test.each([
    ['blob.txt', (name) => `<button onclick="${blob(name)}">Get</button>`],
    ['new-tab.txt', (name) => `<a href="${attachment(name)}" target="_blank">Get</a>`],
    ['slow-popup.txt', (name) => `<button onclick="window.open('${late(name)}')">Get</button>`],
    ['slow-link.txt', (name) => `<a href="${late(name)}" download>Get</a>`],
    ['frame.txt', byFrame],
    ['other-site.txt', (name) => otherSite(`<a href="${attachment(name)}">Get</a>`)],
    ['frame-of-other-site.txt', (name) => otherSite(byFrame(name))],
    ['confirmed.txt', (name) => `<a href="${attachment(name)}" onclick="alert('Ready')">Get</a>`],
  ])('is in the result of its action: %s', async (name, page) => {
    const { chat } = stage
    await stage.open(page(name))
    const clicked = await chat.call('click', { name: 'Get' })
    const result = clicked.includes('alert: Ready') ? await chat.call('dialog', { accept: true }) : clicked
    expect(result).toContain(`downloads/${name}`)
    expect(await chat.call('snapshot')).toContain('"Get"')
  })

  test('works from an http site, which Chrome by itself would hold back', async () => {
    const url = attachment('intranet.xlsx').replace('127.0.0.1', 'office.test')
    expect(await stage.chat.call('navigate', { url })).toContain('downloads/intranet.xlsx')
  })

  test('cannot choose its folder', async () => {
    const result = await stage.chat.call('navigate', { url: attachment('../../.bashrc') })
    expect(modelsFiles()).toContain(result.match(/downloads\/([^/\n]*bashrc)\n/)[1])
  })

  test('that breaks off is reported as failed, and leaves no file', async () => {
    const url = stage.site.page((_req, res) => void startFile(res, 'cut.csv').write('a', () => res.destroy()))
    expect(await stage.chat.call('navigate', { url })).toContain('A download failed')
    expect(modelsFiles().join()).not.toContain('cut')
  })

  test('that starts after the action has ended comes with a later result', async () => {
    const { chat, site } = stage
    const url = site.page(`<button>Prepare</button>`)
    await chat.call('navigate', { url })
    await chat.call('click', { name: 'Prepare' })
    await (await sessionOn(chat, url)).evaluate(`setTimeout(() => { location = '${attachment('late.csv')}' }, 700)`)
    await expect.poll(() => chat.call('snapshot')).toContain('downloads/late.csv')
  })

  test('that outlasts its action is reported as under way, and wait brings it in', async () => {
    const { chat } = stage
    let response
    const url = stage.site.page((_req, res) => {
      response = startFile(res, 'big.bin')
      response.write(Buffer.alloc(2000))
    })
    expect(await chat.call('navigate', { url })).toContain('Still downloading (2.0 KB)')
    response.end(Buffer.alloc(1000))
    expect(stage.fileIn(await chat.call('wait'))).toHaveLength(3000)
  })

  test('can be read if it is a PDF', async () => {
    const headers = { 'content-disposition': 'attachment; filename=bill.pdf' }
    const result = await stage.open((_req, res) => sendPdf(res, pdfOf('Total 42'), headers))
    const [, cursor] = result.match(/cursor "(.*)"/)
    expect(await stage.chat.call('get_text', { cursor })).toContain('Total 42')
  })

  test('is stopped under the read-only preset when nobody was asked', async () => {
    const chat = await stage.ws.chat({ preset: 'read-only' })
    expect(await chat.call('navigate', { url: attachment('unasked.csv') })).toContain('needs-approval')
    expect([...modelsFiles(), ...personsFiles()].join()).not.toContain('unasked')
  })
})

describe('a download of the person’s own', () => {
  test('stays with them, even from the tab that the model has just used', async () => {
    const url = stage.site.page(`<a href="${attachment('mine.csv')}">Mine</a>`)
    await stage.chat.call('navigate', { url })
    await (await pageOf(stage.chat, url)).getByText('Mine').click()
    await expect.poll(personsFiles).toContain('mine.csv')
    expect(await stage.chat.call('wait')).not.toContain('mine.csv')
    expect(modelsFiles()).not.toContain('mine.csv')
  })

  test('stays with them while the model acts in another tab', async () => {
    const { chat, site } = stage
    const url = site.page(`<a href="${attachment('meanwhile.csv')}">Mine</a>`)
    await (await stage.ws.chat()).call('navigate', { url })
    const page = await pageOf(chat, url)
    const result = await stage.open(async () => {
      await page.getByText('Mine').click()
      await expect.poll(personsFiles).toContain('meanwhile.csv')
      return 'Slow page'
    })
    expect(result).not.toContain('meanwhile')
    expect(modelsFiles()).not.toContain('meanwhile.csv')
  })
})

describe('a screenshot', () => {
  const sizeOf = (png) => [png.readUInt32BE(16), png.readUInt32BE(20)]
  const imagesSentTo = (chat) => JSON.stringify(chat.requests.at(-1)).match(/(?<=image\/png;base64,)[^"]+/g) ?? []

  /** The colour in the middle of a PNG, as Chrome decodes it. */
  async function middleOf(png, url) {
    return (await sessionOn(stage.chat, url)).evaluate(`(async () => {
      const image = await createImageBitmap(await (await fetch('data:image/png;base64,${png.toString('base64')}')).blob())
      const canvas = new OffscreenCanvas(1, 1).getContext('2d')
      canvas.drawImage(image, -image.width >> 1, -image.height >> 1)
      return [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)]
    })()`)
  }

  test('shows a background tab, an element deep in a pane, or the whole page', async () => {
    const { chat, site } = stage
    const url = site.page(`<body style="margin:0;background:#00f"><div style="height:2000px"></div>
      <div style="height:100px;overflow:auto"><div style="height:900px"></div>
      <button aria-label="Red" style="width:80px;height:40px;border:0;background:#f00"></button></div>`)
    const ref = refOf(await chat.call('navigate', { url }), 'button "Red"')
    const view = await chat.call('screenshot')
    expect(view).toContain('only for the person')
    expect(await middleOf(stage.fileIn(view), url)).toEqual([0, 0, 255])
    const element = stage.fileIn(await chat.call('screenshot', { ref }))
    expect([sizeOf(element), await middleOf(element, url)]).toEqual([
      [80, 40],
      [255, 0, 0],
    ])
    expect(sizeOf(stage.fileIn(await chat.call('screenshot', { fullPage: true })))[1]).toBe(2100)
    expect(imagesSentTo(chat)).toEqual([])
  })

  test('reaches a model that takes images, within its limits, and says what was cut', async () => {
    const chat = await stage.ws.chat({ images: true })
    await chat.call('navigate', { url: stage.site.page('<body style="margin:0;height:30000px">Tall') })
    const result = await chat.call('screenshot', { fullPage: true })
    expect(result).toContain('top 16000 of 30000 px')
    expect(sizeOf(stage.fileIn(result))[1]).toBe(16_000)
    expect(imagesSentTo(chat).map((image) => sizeOf(Buffer.from(image, 'base64'))[1])).toEqual([2000])
  })

  test('does not show a revealed password, and leaves the field as it was', async () => {
    const { chat, site } = stage
    const shots = []
    for (const value of ['first-secret', 'other-hidden']) {
      const url = site.page(`<input name="password" value="${value}">`)
      await chat.call('navigate', { url })
      shots.push(stage.fileIn(await chat.call('screenshot')))
      const field = await (await sessionOn(chat, url)).evaluate('document.body.innerHTML')
      expect(field).toBe(`<input name="password" value="${value}">`)
    }
    expect(shots[0]).toEqual(shots[1])
  })
})

test('a download that a crash cut short is deleted at the next start', async () => {
  const { chat, dsh } = stage
  const leftovers = () =>
    readdirSync(join(dsh.home, 'workspace-browser'), { recursive: true }).filter((path) => /downloading./.test(path))
  const url = stage.site.page((_req, res) => void startFile(res, 'big.bin').write(Buffer.alloc(2000)))
  await chat.call('navigate', { url })
  process.kill((await dsh.route(chat, 'GET /status')).pid, 'SIGKILL')
  await expect.poll(async () => (await dsh.route(chat, 'GET /status')).state).toBe('stopped')
  expect(leftovers()).toHaveLength(1)
  await stage.open('Started again')
  expect(leftovers()).toEqual([])
})
