// What a page opens outside itself: dialogs, popups, file choosers and downloads. And two conversations side by side.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { refOf, sessionOn, tabsOf } from '../support/index.js'
import { setUpStage } from './stage.js'

const stage = setUpStage()
const { open, call, fail, attempt, hits, read, page, crossPage } = stage

const button = (onClick) => `<button onclick="${onClick}">Go</button>`
const go = () => call('click', { name: 'Go' })

describe('a dialog', () => {
  test.each([
    ['a confirm, accepted', `hit(confirm('Really?'))`, { accept: true }, true],
    ['a confirm from a zero timer, dismissed', `setTimeout(() => hit(confirm('Really?')))`, { accept: false }, false],
    ['a confirm after a request', `fetch('/slow?ms=100').then(() => hit(confirm('Really?')))`, { accept: true }, true],
    ['a prompt', `hit(prompt('Really?', 'default'))`, { accept: true, text: '好的' }, '好的'],
    ['a prompt accepted as it stands', `hit(prompt('Really?', 'default'))`, { accept: true }, 'default'],
    ['an alert', `alert('Really?'); hit('after')`, { accept: true }, 'after'],
  ])('is reported, holds other calls back and takes its answer: %s', async (_, onClick, answer, received) => {
    await open(button(onClick))
    expect(await go()).toContain('Really?')
    expect(await fail('click', { name: 'Go' })).toMatch(/^dialog-pending:/)
    await call('dialog', answer)
    expect(await hits()).toEqual([received])
  })

  test('that follows another is reported with the first answer, and the page with the last', async () => {
    await open(button(`confirm('First?') && confirm('Second?') && document.body.append('Both confirmed')`))
    await go()
    expect(await call('dialog', { accept: true })).toContain('Second?')
    expect(await call('dialog', { accept: true })).toContain('Both confirmed')
    expect(await fail('dialog', { accept: true })).toMatch(/^no-dialog:/)
  })

  test('from a cross-site frame is answered', async () => {
    await open(`<iframe src="${crossPage(button(`hit(String(confirm('Really?')))`))}"></iframe>`)
    expect(await go()).toContain('Really?')
    await call('dialog', { accept: true })
    await expect.poll(hits).toEqual(['true'])
  })

  test('during the load does not hang the navigation', async () => {
    expect(await open(`<script>alert('Welcome')</script><h1>Behind it</h1>`)).toContain('Welcome')
    expect(await call('dialog', { accept: true })).toContain('Behind it')
  })

  test('raised by typing is reported', async () => {
    await open(`<select aria-label="Plan" onchange="alert('Price changes')"><option>A<option>B</select>`)
    expect(await call('type', { name: 'Plan', text: 'B' })).toContain('Price changes')
    await call('dialog', { accept: true })
  })

  test('before leaving keeps the page when dismissed, and leaves when accepted', async () => {
    await open(button(`hit('edited'); onbeforeunload = (event) => event.preventDefault()`))
    await go()
    const url = page('<h1>Elsewhere</h1>')
    expect((await attempt('navigate', { url })).text).toMatch(/beforeunload|leav/i)
    await call('dialog', { accept: false })
    expect(await hits()).toEqual(['edited'])
    await attempt('navigate', { url })
    expect(await call('dialog', { accept: true })).toContain('Elsewhere')
  })

  test('stops the steps after it', async () => {
    await open(`${button(`confirm('Really?')`)}<button onclick="hit('next')">Next</button>`)
    const { text } = await attempt('steps', { steps: ['Go', 'Next'].map((name) => ({ tool: 'click', name })) })
    expect(text).toContain('Really?')
    await call('dialog', { accept: false })
    expect(await hits()).toEqual([])
  })

  test('that the person answered no longer holds anything back', async () => {
    await open(button(`confirm('Really?') && document.body.append('Confirmed by hand')`))
    const person = await sessionOn(stage.chat, stage.url)
    await person.send('Page.enable')
    await go()
    await person.send('Page.handleJavaScriptDialog', { accept: true })
    await person.evaluate('0')
    expect(await call('snapshot')).toContain('Confirmed by hand')
    expect(await fail('dialog', { accept: true })).toMatch(/^no-dialog:/)
  })
})

describe('a popup', () => {
  /** Moves to the tab that a result announces, which is the newest. */
  function follow(text) {
    const numbers = [...text.matchAll(/\bt(\d+)\b/g)].map(([, number]) => Number(number))
    return call('select_tab', { tab: `t${Math.max(...numbers)}` })
  }
  const consent = `<button onclick="opener.postMessage({ hit: 'granted' }, '*'); window.close()">Allow</button>`

  test.each([
    ['at once', (url) => `window.open('${url}', 'auth', 'width=400,height=400')`],
    [
      'blank, and sent on after a request',
      (url) => `const popup = window.open(); fetch('/slow?ms=100').then(() => { popup.location = '${url}' })`,
    ],
  ])('opened %s is announced, keeps its opener, and hands back when it closes', async (_, onClick) => {
    await open(`<h1>Shop</h1>${button(onClick(crossPage(consent)))}`)
    await follow(await go())
    await call('click', { name: 'Allow' })
    await expect.poll(hits).toEqual(['granted'])
    expect(await call('snapshot')).toContain('Shop')
  })

  test.each([
    ['a link', (url) => `<a href="${url}" target="_blank">Go</a>`, 'GET'],
    ['a form', (url) => `<form method="post" action="${url}" target="_blank"><button>Go</button></form>`, 'POST'],
  ])('from %s with a blank target loads once, with its referrer', async (_, html, method) => {
    const url = page('<h1>Invoice</h1>')
    await open(html(url))
    await follow(await go())
    expect(await call('snapshot')).toContain('Invoice')
    const loads = stage.site.requests.filter(({ path }) => url.endsWith(path))
    expect(loads.map((load) => [load.method, load.headers.referer])).toEqual([[method, stage.url]])
    await call('close_tab')
  })

  test('that the page cancels is not opened for it', async () => {
    const url = page('Unwanted')
    await open(
      `<a href="${url}" target="_blank">Go</a><script>addEventListener('click', (event) => { event.preventDefault(); hit('handled') })</script>`,
    )
    await go()
    expect(await hits()).toEqual(['handled'])
    expect((await tabsOf(stage.chat)).map((tab) => tab.url)).not.toContain(url)
  })
})

describe('upload', () => {
  const report = `<script>const report = async ({ files }) => { for (const file of files) hit(file.name + ':' + await file.text()) }</script>`
  const field = (attributes) => `${report}<input type="file" id="field" onchange="report(this)" ${attributes}>`
  beforeAll(() => {
    writeFileSync(join(stage.workspace.path, '报价 单.txt'), 'quote')
    writeFileSync(join(stage.workspace.path, 'b.txt'), 'second')
  })

  const kinds = [
    ['a visible input', () => field('aria-label="Attach"')],
    ['a hidden input behind its label', () => `${field('hidden')}<label for="field">Attach</label>`],
    ['a hidden input behind a button', () => `${field('hidden')}<button onclick="field.click()">Attach</button>`],
    [
      'an input that a script makes and never adds',
      () => `${report}<button>Attach</button><script>$('button').onclick = () => setTimeout(() =>
      Object.assign(document.createElement('input'), { type: 'file', onchange: ({ target }) => report(target) }).click(), 50)</script>`,
    ],
    ['an input in a cross-site frame', () => `<iframe src="${crossPage(field('aria-label="Attach"'))}"></iframe>`],
  ]

  test.each(kinds)('takes one call for %s', async (_, html) => {
    const text = await open(html())
    expect(text).not.toContain('textbox')
    await call('upload', { ref: refOf(text, '"Attach"'), paths: ['报价 单.txt'] })
    await expect.poll(hits).toEqual(['报价 单.txt:quote'])
  })

  test('gives several files only to an input that takes several', async () => {
    const paths = ['b.txt', '报价 单.txt']
    await open(field('aria-label="Attach"'))
    await fail('upload', { name: 'Attach', paths })
    await read('field.multiple = true')
    await call('upload', { name: 'Attach', paths })
    await expect.poll(hits).toEqual(['b.txt:second', '报价 单.txt:quote'])
  })

  test('fails on a control that opens no chooser', async () => {
    await open('<button>Attach</button>')
    expect(await fail('upload', { name: 'Attach', paths: ['b.txt'] })).toMatch(/^target-unsuitable:/)
  })

  test.each(kinds)('is what a plain click on %s points to', async (_, html) => {
    await open(html())
    expect(await call('click', { name: 'Attach' })).toContain('use upload')
  })
})

test('a download that a click starts is in its result', async () => {
  const url = stage.site.page((_req, res) =>
    res.writeHead(200, { 'content-disposition': 'attachment; filename=orders.csv' }).end('id\n1\n'),
  )
  await open(`<a href="${url}">Go</a>`)
  expect(await go()).toContain('orders.csv')
  expect(readFileSync(join(stage.workspace.path, '.workspace-browser/downloads/orders.csv'), 'utf8')).toBe('id\n1\n')
})

describe('two conversations', () => {
  const form = `<input aria-label="Field" oninput="hit(value)">`

  test('that act at the same time each stay in their own tab', async () => {
    const chats = [await stage.workspace.chat(), await stage.workspace.chat()]
    const values = await Promise.all(
      chats.map(async (chat, index) => {
        const url = page(form)
        await chat.call('navigate', { url })
        for (const round of ['a', 'b', 'c']) await chat.call('type', { name: 'Field', text: round + index })
        return (await sessionOn(chat, url)).evaluate('hits.filter((value) => value.length === 2)')
      }),
    )
    expect(values).toEqual([
      ['a0', 'b0', 'c0'],
      ['a1', 'b1', 'c1'],
    ])
  })

  test('that share a tab take turns in it', async () => {
    await open(`<title>Shared</title><input aria-label="Left"><input aria-label="Right">`)
    const other = await stage.workspace.chat()
    const [, tab] = (await other.call('list_tabs')).match(/\b(t\d+)\b.*Shared/)
    await other.call('select_tab', { tab })
    await Promise.all([
      call('type', { name: 'Left', text: 'left words' }),
      other.call('type', { name: 'Right', text: 'right words' }),
    ])
    expect(await read(`[...document.querySelectorAll('input')].map((field) => field.value)`)).toEqual([
      'left words',
      'right words',
    ])
  })

  test("are not held up by each other's dialog", async () => {
    await open(button(`alert('Mine')`))
    await go()
    const other = await stage.workspace.chat()
    expect(await other.call('navigate', { url: page('<h1>Free</h1>') })).toContain('Free')
    await call('dialog', { accept: true })
  })
})
