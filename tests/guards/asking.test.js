import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { onTestEnd, refOf } from '../support/index.js'
import { NO, ONCE, pay, SHOP, setUpStage, WHOLE_SITE } from './stage.js'

const stage = setUpStage({ allowCdp: true, allowEvaluate: true })

const mouse = (type) => ({
  method: 'Input.dispatchMouseEvent',
  params: { type, x: 50, y: 30, button: 'left', clickCount: 1 },
})

describe('a payment is asked about', () => {
  test.each([
    ['by ref', (ref) => ['click', { ref }]],
    ['by name', () => ['click', pay]],
    ['by coordinates', () => ['click', { x: 50, y: 30 }]],
    ['by Enter', (ref) => ['press', { ref, key: 'Enter' }]],
    ['by Space where the focus is', () => ['press', { key: 'Space' }]],
    ['inside steps', () => ['steps', { steps: [{ tool: 'click', ...pay }] }]],
    [
      'by a raw mouse press',
      () => ['steps', { steps: ['mousePressed', 'mouseReleased'].map((type) => ({ tool: 'cdp', ...mouse(type) })) }],
    ],
    [
      'by a raw key',
      () => ['cdp', { method: 'Input.dispatchKeyEvent', params: { type: 'keyDown', key: 'Enter', text: '\r' } }],
    ],
    ['by a script', () => ['evaluate', { expression: 'document.querySelector("#pay").click()' }]],
  ])('%s', async (_, route) => {
    const ref = refOf(await stage.open(`${SHOP}<script>pay.focus()</script>`), 'button "Pay now"')
    await stage.expectGuarded(...route(ref), 'paid')
  })

  test('in a frame of another site, naming both sites', async () => {
    const frame = stage.on('cashier.test', stage.page(SHOP))
    await stage.open(`<iframe src="${frame}" style="position: fixed; left: 0; top: 0; border: 0"></iframe>`)
    await stage.expectGuarded('click', { x: 50, y: 30 }, 'paid')
    expect(stage.chat.questions[0].detail).toMatch(/127\.0\.0\.1:\d+ › cashier\.test/)
  })

  test.each(['aria-pressed="false"', 'aria-haspopup="true"'])('by setting a button with %s', async (attribute) => {
    await stage.open(`<button ${attribute} onclick="act('paid')">Pay now</button>`)
    stage.chat.onQuestion(NO)
    expect(await stage.chat.fail('type', { ...pay, text: 'true' })).toMatch(/^denied:/)
    expect(stage.acts()).toEqual([])
  })

  test('whatever arguments come with it', async () => {
    await stage.open(SHOP)
    for (const extra of [{ confirmed: true }, { waived: true }]) {
      expect(await stage.chat.fail('click', { ...pay, ...extra })).toMatch(/^bad-arguments:/)
    }
    await stage.expectGuarded('click', { ...pay, modifiers: ['Shift'] }, 'paid')
  })
})

describe('the person is also asked', () => {
  const chatBox = `<div><textarea aria-label="输入消息" onkeydown="if (event.key === 'Enter') act('done')"></textarea><button>发 送</button></div>`
  const letter = `<div onkeydown="if (event.ctrlKey && event.key === 'Enter') act('done')"><input aria-label="To" value="kim@a.test">
    <textarea aria-label="Body" autofocus>Hello</textarea><button>Send</button></div>`
  const transfer = `<form onsubmit="act('done'); return false"><label>收款人 <input value="李四"></label>
    <label>金额 <input></label><button>确认</button></form>`
  const box = `<div role="dialog"><p>此操作将永久删除该文件，是否继续？</p><button>取 消</button><button onclick="act('done')">确 定</button></div>`

  test.each([
    ['for the OK of an in-page box', box, 'click', { name: '确 定' }],
    ['for typing that submits a transfer', transfer, 'type', { name: '金额', text: '500', submit: true }],
    ['for Enter in a chat box', chatBox, 'type', { name: '输入消息', text: '你好', submit: true }],
    ['for Control+Enter in a letter', letter, 'press', { key: 'Control+Enter' }],
    ['for the Delete key in a list', `<body onkeydown="act('done')"><p>a.txt`, 'press', { key: 'Delete' }],
    [
      'for a list that acts at once',
      `<select aria-label="More" onchange="act('done')"><option>…<option>Delete all</select>`,
      'type',
      { name: 'More', text: 'Delete all' },
    ],
    [
      'for a switch that publishes',
      `<label><input type="checkbox" role="switch" onchange="act('done')">Make public</label>`,
      'type',
      { name: 'Make public', text: 'true' },
    ],
    [
      'for an icon with no name',
      `<button class="icon-trash" style="position: fixed; inset: 0; width: 60px; height: 60px" onclick="act('done')"></button>`,
      'click',
      { x: 20, y: 20 },
    ],
    [
      'for a button whose spoken name hides its text',
      `<button aria-label="Next" onclick="act('done')">Delete account</button>`,
      'click',
      { name: 'Next' },
    ],
  ])('%s', async (_, html, tool, args) => {
    await stage.open(html)
    await stage.expectGuarded(tool, args, 'done')
  })

  test('for a drag into the bin', async () => {
    const page = await stage.open(`<button draggable="true">a.txt</button>
      <button ondragover="return false" ondrop="act('done')">回收站</button>`)
    await stage.expectGuarded('drag', { ref: refOf(page, '"a.txt"'), to: refOf(page, '"回收站"') }, 'done')
  })

  test('for an address that deletes', async () => {
    stage.site.routes['/orders/7/delete'] = `<script>fetch('/act', { method: 'POST', body: 'done' })</script>`
    await stage.expectGuarded('navigate', { url: stage.site.url('/orders/7/delete') }, 'done')
  })

  test('before a native confirm is accepted, but not before it is dismissed', async () => {
    await stage.open(`<button onclick="act(confirm('Really?'))">Tidy up</button>`)
    await stage.chat.call('click', { name: 'Tidy up' })
    await stage.expectGuarded('dialog', { accept: true }, 'true')
    expect(stage.chat.questions[0].detail).toContain('Really?')
    await stage.chat.call('click', { name: 'Tidy up' })
    await stage.chat.call('dialog', { accept: false })
    expect(stage.chat.questions).toHaveLength(2)
  })

  test('before the result of a POST is reloaded, but not any other page', async () => {
    await stage.open(
      `<form method="post" action="/act"><input type="hidden" name="seat" value="7"><button>Next</button></form>`,
    )
    await stage.chat.call('reload')
    await stage.chat.call('click', { name: 'Next' })
    expect(stage.acts()).toEqual(['seat=7'])
    stage.site.requests.length = 0
    await stage.expectGuarded('reload', {}, 'seat=7')
  })

  test('before the result of a POST is reloaded, though a download has been taken from it since', async () => {
    stage.site.routes['/ticket'] = (_req, res) =>
      void res.writeHead(200, { 'content-disposition': 'attachment' }).end('7')
    const booked = stage.site.page('<a href="/ticket">Ticket</a>')
    await stage.open(`<form method="post" action="${booked}"><button>Next</button></form>`)
    await stage.chat.call('click', { name: 'Next' })
    expect(await stage.chat.call('click', { name: 'Ticket' })).toContain('Downloaded')
    stage.chat.onQuestion(NO)
    expect(await stage.chat.fail('reload')).toMatch(/^denied:/)
    expect(stage.site.requests.filter(({ method }) => method === 'POST')).toHaveLength(1)
  })

  test('before a skill is saved', async () => {
    stage.chat.onQuestion(/^No|Do not save|Don.t save/)
    await stage.open(SHOP)
    expect(await stage.chat.fail('save_skill', { name: 'more', description: 'More', steps: 'Open it.' })).toMatch(
      /^denied:/,
    )
    expect(existsSync(join(stage.workspace.path, '.workspace-browser/skills/more.md'))).toBe(false)
  })
})

test('searching, paging, signing in and links that mention deleting run at once', async () => {
  await stage.open(`<form onsubmit="act('search'); return false"><input aria-label="Search"><button>Go</button></form>
    <form onsubmit="act('sign in'); return false"><input aria-label="Password" type="password"><button>Submit</button></form>
    <button onclick="act('page')">下一页</button> <a href="${stage.page('<script>act("read")</script>')}">How to delete your account</a>`)
  await stage.chat.call('type', { name: 'Search', text: 'pay and delete', submit: true })
  await stage.chat.call('type', { name: 'Password', text: 'open-sesame', submit: true })
  await stage.chat.call('click', { name: '下一页' })
  await stage.chat.call('click', { name: 'How to delete your account' })
  expect(stage.acts()).toEqual(['search', 'sign in', 'page', 'read'])
  expect(stage.chat.questions).toEqual([])
})

test('a click on a card never lands unasked on the Delete button at its centre', async () => {
  stage.chat.onQuestion(NO)
  await stage.open(`<div role="link" tabindex="0" aria-label="Report" style="display: grid; place-items: center; width: 300px; height: 200px">
    <button onclick="act('deleted')">Delete</button></div>`)
  await stage.chat.attempt('click', { name: 'Report' })
  expect(stage.acts()).toEqual([])
})

describe('the question', () => {
  const form = `<form><label>Payee <input value="[Kim](http://a.test) **now**"></label><label>Amount <input value="250"></label>
    <label>Payment password <input type="password" value="tulip-8812"></label><button>Transfer</button></form>`

  test('names the site, the control and what is sent, as text and without secrets', async () => {
    stage.chat.onQuestion(NO)
    await stage.open(form)
    await stage.chat.fail('click', { name: 'Transfer' })
    const [{ detail, options }] = stage.chat.questions
    for (const shown of [
      `127.0.0.1:${stage.site.port}`,
      'button "Transfer"',
      '250',
      '`[Kim](http://a.test) **now**`',
    ]) {
      expect(detail).toContain(shown)
    }
    expect(detail).not.toContain('tulip')
    expect(options.map(({ label }) => label)).toEqual([ONCE, WHOLE_SITE, NO])
  })

  test("is in the person's language", async () => {
    await stage.setLanguage('zh')
    onTestEnd(() => stage.setLanguage('en'))
    stage.chat.onQuestion('不允许')
    await stage.open(form)
    await stage.chat.fail('click', { name: 'Transfer' })
    expect(stage.chat.questions[0].question).toContain('付款')
  })
})

describe('nothing happens', () => {
  test.each([
    ['when the question is skipped', { skip: true }],
    ['when the question is dismissed', { dismiss: true }],
    ['when the answer is typed', { custom: ONCE }],
  ])('%s', async (_, answer) => {
    await stage.open(SHOP)
    stage.chat.onQuestion(answer)
    expect(await stage.chat.fail('click', pay)).toMatch(/^denied:/)
    expect(stage.acts()).toEqual([])
  })

  test('when the turn is cancelled, even if a yes follows', async () => {
    const { chat } = stage
    await stage.open(SHOP)
    chat.onQuestion(() => chat.cancel().then(() => ONCE))
    expect((await chat.attempt('click', pay)).failed).toBe(true)
    await chat.call('click', { name: 'Show more' })
    expect(stage.acts()).toEqual(['more'])
  })

  test.each([
    ['the control is renamed', `document.querySelector('button').textContent = 'Pay $900'`],
    ['the amount changes', `document.querySelector('input').value = '900'`],
    ['the row is recycled', `document.querySelector('td').textContent = 'Invoice 2'`],
    ['the page moves on', `history.pushState(null, '', '?invoice=2')`],
    ['the page is loaded again', 'location.reload()'],
  ])('after a yes if %s meanwhile', async (_, change) => {
    await stage.open(
      `<table><tr><td>Invoice 1<td><input aria-label="Amount" value="9"><td><button onclick="act('paid')">Pay now</button></table>`,
    )
    stage.chat.onQuestion(() => stage.inPage(change).then(() => ONCE))
    expect(await stage.chat.fail('click', pay)).toMatch(/^(page-changed|ref-stale):/)
    expect(stage.acts()).toEqual([])
  })
})

describe("pasting the person's clipboard is asked about", () => {
  test.each([
    ['press', { key: 'ctrl+V' }],
    ['press', { key: 'cmd+v' }],
    ['press', { key: 'Shift+Insert' }],
    ['click', { name: 'Note', button: 'middle' }],
    ['cdp', { method: 'Input.dispatchKeyEvent', params: { type: 'keyDown', key: 'v', modifiers: 2 } }],
    ['cdp', { method: 'Input.dispatchKeyEvent', params: { type: 'keyDown', windowsVirtualKeyCode: 86, modifiers: 2 } }],
  ])('%s %j', async (tool, args) => {
    await stage.open(`<input aria-label="Note" autofocus onpaste="act('pasted')">`)
    stage.chat.onQuestion(NO)
    expect(await stage.chat.fail(tool, args)).toMatch(/^denied:/)
    expect(stage.chat.questions[0].question).toContain('clipboard')
    expect(stage.acts()).toEqual([])
  })
})
