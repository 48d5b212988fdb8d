import { beforeAll, describe, expect, test } from 'vitest'
import { sendHtml, serve, startDemo, startDsh, tabsOf } from '../support/index.js'
import {
  buttonOf,
  centreInPicture,
  clickInPicture,
  colourOfLastFrame,
  focusFrames,
  onLastFrame,
  openPanel,
  openStream,
  panelOf,
  pictureColour,
  tabAt,
  visit,
} from './support.js'

const BIG =
  '<style>body > * { display: block; min-width: 300px; min-height: 50px; margin: 20px; font-size: 30px }</style>'

let dsh
let site
let chat
let ui

const openPanelAt = (deviceScaleFactor) =>
  openPanel(dsh, chat, { deviceScaleFactor, permissions: ['clipboard-read', 'clipboard-write'] })
const valueIn = (tab, selector) => () => tab.evaluate(`document.querySelector('${selector}').value`)

/** Shows a page in the panel that the last test left open, or in a new one for a test run alone. */
async function open(html) {
  ui ??= await openPanelAt(1)
  return visit(ui, chat, site.page(BIG + html))
}

/** Types as a Chinese input method does: pinyin is composed, then replaced by the characters. */
async function compose(page, pinyin, characters) {
  const input = await page.context().newCDPSession(page)
  for (let length = 1; length <= pinyin.length; length++) {
    await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Process', windowsVirtualKeyCode: 229 })
    await input.send('Input.imeSetComposition', {
      text: pinyin.slice(0, length),
      selectionStart: length,
      selectionEnd: length,
    })
  }
  await input.send('Input.insertText', { text: characters })
}

beforeAll(async () => {
  ;[dsh, site] = await Promise.all([startDsh(), serve({})])
  chat = await (await dsh.workspace()).chat()
})

test.each([2, 1])(
  'a person signs in and orders in Chinese through the picture alone, at density %i',
  async (density) => {
    await ui?.close()
    ui = await openPanelAt(density)
    const demo = await startDemo()
    const login = demo.url('/login?next=/orders/new')
    const tab = await visit(ui, chat, login)
    await clickInPicture(ui, tab, '[name=username]')
    await compose(ui, 'dianyuan', '店员')
    await ui.keyboard.press('Tab')
    await ui.keyboard.type(demo.password)
    await ui.keyboard.press('Enter')

    await tabAt(chat, demo.url('/orders/new'))
    await clickInPicture(ui, tab, '[name=customer]')
    await compose(ui, 'zhangsan', '张三')
    await ui.keyboard.insertText('，')
    await ui.keyboard.type('No. 7')
    await clickInPicture(ui, tab, 'select')
    await ui.getByRole('option', { name: '龙井茶' }).click()
    await clickInPicture(ui, tab, '[name=address]')
    await compose(ui, 'hangzhou', '杭州')
    await clickInPicture(ui, tab, '[type=date]')
    await ui.getByLabel('Value', { exact: true }).fill('2031-05-06')
    await buttonOf(ui, 'OK').click()
    await expect.poll(valueIn(tab, '[type=date]')).toBe('2031-05-06')
    await clickInPicture(ui, tab, 'main button')

    await expect
      .poll(() => demo.orders.at(-1))
      .toMatchObject({ createdBy: '店员', customer: '张三，No. 7', product: '龙井茶', address: '杭州' })
    const canvas = ui.locator('.wb-picture canvas')
    const ratio = () => canvas.evaluate((element) => element.width / element.getBoundingClientRect().width)
    await expect.poll(ratio).toBeCloseTo(density, 2)

    if (density === 1) return
    await buttonOf(ui, 'Enlarge the view').click()
    // More pixels than the browser's window has.
    await expect.poll(() => canvas.evaluate((element) => element.width)).toBeGreaterThan(2400)
    await clickInPicture(ui, tab, 'a[href="/orders/new"]')
    await tabAt(chat, demo.url('/orders/new'))
    const scrolled = await open('<div style="height: 3000px; background: linear-gradient(red 1400px, blue 0)"></div>')
    await scrolled.evaluate('scrollTo(0, 1000)')
    const detailed = async () => [
      await canvas.evaluate((element) => element.width > 2400),
      await pictureColour(ui, [0.5, 0.45]),
      await pictureColour(ui, [0.5, 0.6]),
    ]
    await expect.poll(detailed).toEqual([true, 'red', 'blue'])
    await buttonOf(ui, 'Restore the view').click()
    await expect.poll(() => canvas.evaluate((element) => element.width)).toBeLessThan(1280)
  },
)

test('a still page is drawn once more for a large pane, and every frame gives the true viewport', async () => {
  const tab = await open('<body bgcolor="red">')
  const stream = await openStream(chat)
  const pixelsAcross = () => onLastFrame(stream, tab, 'bitmap.width').catch(String)
  stream.watch(2560, 2560)
  await expect.poll(pixelsAcross).toBe(2560)
  await tab.evaluate('document.body.bgColor = "blue"')
  await expect.poll(() => colourOfLastFrame(stream, tab)).toBe('001')
  await expect.poll(pixelsAcross).toBe(2560)
  expect(new Set(focusFrames(stream).map(({ width }) => width))).toEqual(new Set([1280]))
})

describe('the mouse', () => {
  test('a press made while a slow page loads does not land on that page', async () => {
    const asked = Promise.withResolvers()
    const next = site.page((_req, res) => asked.resolve(res))
    const tab = await open(`<a href="${next}">Next</a>`)
    const link = await centreInPicture(ui, tab, 'a')
    await ui.mouse.click(...link)
    const response = await asked.promise
    await ui.mouse.click(...link, { clickCount: 3 })
    // It follows the presses on the same socket, so the host has them once it has answered.
    await buttonOf(ui, 'Take over').click()
    await buttonOf(ui, 'Hand back').click()
    sendHtml(
      response,
      `${BIG}<p>Buy</p><h1>Other</h1><script>seen = []; onmousedown = (event) => seen.push(event.target.localName)</script>`,
    )
    await clickInPicture(ui, await tabAt(chat, next), 'h1')
    await expect.poll(() => tab.evaluate('seen')).toEqual(['h1'])
  })

  test('clicks, double-clicks, right-clicks and scrolls', async () => {
    const tab = await open(`<button>Go</button><div style="height: 3000px"></div><script>seen = []
      for (const type of ['click', 'dblclick', 'contextmenu']) addEventListener(type, (event) => {
        event.preventDefault(); seen.push(type + ' ' + event.target.localName + (event.isTrusted ? '' : ' fake')) })</script>`)
    await clickInPicture(ui, tab, 'button', { clickCount: 2 })
    await clickInPicture(ui, tab, 'button', { button: 'right' })
    await ui.mouse.wheel(0, 400)
    await expect.poll(() => tab.evaluate('scrollY')).toBe(400)
    expect(await tab.evaluate('seen')).toEqual([
      'click button',
      'click button',
      'dblclick button',
      'contextmenu button',
    ])
  })

  test('drags a slider, also past the edge of the picture, and drags and drops', async () => {
    const tab =
      await open(`<input type="range" value="50"><p draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</p>
      <div ondragover="return false" ondrop="dropped = event.dataTransfer.getData('text/plain')">Bin</div>`)
    const drag = async (from, to) => {
      await ui.mouse.move(...from)
      await ui.mouse.down()
      await ui.mouse.move(...to, { steps: 8 })
    }
    const thumb = await centreInPicture(ui, tab, 'input')
    await drag(thumb, [thumb[0] - 300, thumb[1]])
    await ui.mouse.up()
    await expect.poll(valueIn(tab, 'input')).toBe('0')

    await drag(await centreInPicture(ui, tab, 'p'), await centreInPicture(ui, tab, 'div'))
    await ui.mouse.up()
    await expect.poll(() => tab.evaluate('window.dropped')).toBe('card')
  })

  test('follows a pop-up that it opens, and returns when that closes', async () => {
    const popup = site.page('<body bgcolor="blue" onclick="window.close()" style="height: 100vh">')
    const tab = await open(`<body bgcolor="red"><button onclick="window.open('${popup}')">Open</button>`)
    await clickInPicture(ui, tab, 'button')
    await expect.poll(() => pictureColour(ui)).toBe('blue')
    await ui.locator('.wb-surface').click()
    await expect.poll(() => pictureColour(ui)).toBe('red')
  })
})

describe('the keyboard', () => {
  test('selects, copies, cuts, pastes and undoes, and never copies a password', async () => {
    const clipboard = () => ui.evaluate(() => navigator.clipboard.readText())
    const tab = await open(
      '<input id="a" value="你好 world"><textarea></textarea><input type="password" value="hunter2">',
    )
    await clickInPicture(ui, tab, '#a')
    await ui.keyboard.press('ControlOrMeta+a')
    await ui.keyboard.press('ControlOrMeta+x')
    await expect.poll(clipboard).toBe('你好 world')
    expect(await valueIn(tab, '#a')()).toBe('')
    await ui.keyboard.press('ControlOrMeta+z')
    await expect.poll(valueIn(tab, '#a')).toBe('你好 world')

    await clickInPicture(ui, tab, '[type=password]')
    await ui.keyboard.press('ControlOrMeta+a')
    await ui.keyboard.press('ControlOrMeta+c')
    await ui.keyboard.press('Backspace')
    await expect.poll(valueIn(tab, '[type=password]')).toBe('')
    await ui.keyboard.press('Shift+Tab')
    await ui.keyboard.press('ControlOrMeta+v')
    await ui.keyboard.press('Enter')
    await expect.poll(valueIn(tab, 'textarea')).toBe('你好 world\n')
    await ui.keyboard.type('x')
    await ui.keyboard.press('Shift+Home')
    await ui.keyboard.press('ControlOrMeta+c')
    await expect.poll(clipboard).toBe('x')
  })

  test('F5 reloads the page in the picture', async () => {
    const tab = await open('<body bgcolor="red">')
    await tab.evaluate('document.body.bgColor = "blue"')
    await expect.poll(() => pictureColour(ui)).toBe('blue')
    await ui.locator('.wb-surface').click()
    await ui.keyboard.press('F5')
    await expect.poll(() => pictureColour(ui)).toBe('red')
  })

  test.skipIf(process.platform === 'darwin')('Alt+Left goes back, and Alt+Right forward', async () => {
    await open('<body bgcolor="red">')
    await open('<body bgcolor="blue">')
    await expect.poll(() => pictureColour(ui)).toBe('blue')
    await ui.locator('.wb-surface').click()
    await ui.keyboard.press('Alt+ArrowLeft')
    await expect.poll(() => pictureColour(ui)).toBe('red')
    await ui.keyboard.press('Alt+ArrowRight')
    await expect.poll(() => pictureColour(ui)).toBe('blue')
  })

  test('refuses a paste past the limit, and F6 leaves the picture', async () => {
    const tab = await open('<textarea></textarea>')
    await clickInPicture(ui, tab, 'textarea')
    await ui.evaluate(() => navigator.clipboard.writeText('x'.repeat(150_001)))
    await ui.keyboard.press('ControlOrMeta+v')
    await ui.getByText('At most 150000 characters').waitFor()
    await ui.keyboard.press('F6')
    expect(await ui.evaluate(() => document.activeElement.ariaLabel)).toBe('Address')
    expect(await valueIn(tab, 'textarea')()).toBe('')
  })
})

describe('what Chrome leaves out of the picture', () => {
  test('a list in a frame from another site is answered in the panel, by keyboard too', async () => {
    const framed = new URL(
      site.page(`<body style="margin: 0"><select style="width: 400px; height: 200px" onchange="parent.postMessage(this.value, '*')">
      <option>One</option><option hidden>Gone</option><option disabled>Two</option><optgroup label="More"><option value="3">&lt;b>Three</option><option value="4">Four</option></select>
      <script>onload = () => requestAnimationFrame(() => parent.postMessage('ready', '*'))</script>`),
    )
    const tab = await open(`<script>got = []; onmessage = (event) => got.push(event.data)</script>
      <iframe style="margin: 200px; width: 400px; height: 200px" src="${site.crossUrl(framed.pathname)}"></iframe>`)
    await expect.poll(() => tab.evaluate('got')).toEqual(['ready'])
    await clickInPicture(ui, tab, 'iframe')
    await expect.poll(() => ui.getByRole('option').allTextContents()).toEqual(['One', 'Two', '<b>Three', 'Four'])
    await ui.keyboard.press('ArrowDown')
    await ui.keyboard.press('Enter')
    await ui.getByRole('listbox').waitFor({ state: 'detached' })
    await ui.keyboard.press('Space')
    await ui.getByRole('option', { name: 'Four' }).click()
    await expect.poll(() => tab.evaluate('got')).toEqual(['ready', '3', '4'])
  })

  test.skipIf(process.platform === 'win32')(
    'a click right after a choice reaches the page, however late the host’s word comes',
    async () => {
      const tab = await open(
        '<select><option>One<option>Two</select><button onclick="chosen = document.querySelector(\'select\').value">Go</button>',
      )
      const button = await centreInPicture(ui, tab, 'button')
      await clickInPicture(ui, tab, 'select')
      const option = ui.getByRole('option', { name: 'Two' })
      await option.waitFor()
      process.kill(dsh.pid, 'SIGSTOP')
      try {
        await option.click()
        await ui.mouse.click(button[0] + 60, button[1])
      } finally {
        process.kill(dsh.pid, 'SIGCONT')
      }
      await expect.poll(() => tab.evaluate('window.chosen')).toBe('Two')
    },
  )

  test('a long list is filtered, and gives the page the option that was chosen', async () => {
    const options = Array.from({ length: 30 }, (_, index) => `<option value="${index}">City ${index}`)
    const tab = await open(`<select>${options.join('')}</select>`)
    const listed = () => ui.getByRole('option').allTextContents()
    await clickInPicture(ui, tab, 'select')
    await ui.getByRole('textbox', { name: 'Filter' }).fill('Town')
    await ui.getByText('No options').waitFor()
    await ui.getByRole('textbox', { name: 'Filter' }).fill('city 27')
    await expect.poll(listed).toEqual(['City 27'])
    await ui.keyboard.press('ArrowDown')
    await ui.keyboard.press('Enter')
    await expect.poll(valueIn(tab, 'select')).toBe('27')
  })

  test.each([
    ['time', '08:00', '17:45'],
    ['color', '#ff0000', '#12ab34'],
  ])('a %s field is set in the panel', async (type, before, after) => {
    const tab = await open(`<input type="${type}" value="${before}" onchange="changed = value">`)
    await clickInPicture(ui, tab, 'input')
    const field = ui.getByLabel('Value', { exact: true })
    expect([await field.getAttribute('type'), await field.inputValue()]).toEqual([type, before])
    await field.fill(after)
    await buttonOf(ui, 'OK').click()
    await expect.poll(() => tab.evaluate('window.changed')).toBe(after)
  })

  test('dialogs are answered in the panel', async () => {
    const tab = await open(`<button onclick="answers = [confirm('<i>Sure?</i>'), prompt('Name?', 'x')]">Ask</button>`)
    await clickInPicture(ui, tab, 'button')
    const dialog = panelOf(ui).getByRole('alertdialog')
    await dialog.getByText('<i>Sure?</i>').waitFor()
    await buttonOf(dialog, 'Cancel').click()
    await dialog.getByRole('textbox').fill('李四')
    await buttonOf(dialog, 'OK').click()
    await expect.poll(() => tab.evaluate('window.answers')).toEqual([false, '李四'])
  })

  test('a file chosen on the viewer’s machine reaches the server', async () => {
    const tab = await open(`<form method="post" action="/upload" enctype="multipart/form-data">
      <input type="file" name="file" accept=".txt" hidden onchange="form.submit()"></form><button onclick="document.forms[0].file.click()">Attach</button>`)
    await clickInPicture(ui, tab, 'button')
    const [chooser] = await Promise.all([ui.waitForEvent('filechooser'), buttonOf(ui, 'Choose a file').click()])
    expect(await chooser.element().getAttribute('accept')).toBe('.txt')
    await chooser.setFiles({ name: '报价 单.txt', mimeType: 'text/plain', buffer: Buffer.from('四十二') })
    await expect
      .poll(() => site.requests.find(({ path }) => path === '/upload')?.body)
      .toMatch(/filename="报价 单.txt".*四十二/s)
  })
})

describe('the address bar', () => {
  test('goes back and forward, reloads and opens a tab', async () => {
    await open('<body bgcolor="red">')
    const second = site.page('<body bgcolor="blue">')
    await visit(ui, chat, second)
    await buttonOf(ui, 'Back').click()
    await expect.poll(() => pictureColour(ui)).toBe('red')
    await buttonOf(ui, 'Forward').click()
    await expect.poll(() => pictureColour(ui)).toBe('blue')
    await expect.poll(() => buttonOf(ui, 'Forward').isDisabled()).toBe(true)
    const loads = () => site.requests.filter(({ path }) => second.endsWith(path)).length
    const before = loads()
    await buttonOf(ui, 'Reload').click()
    await expect.poll(loads).toBe(before + 1)

    await ui.locator('.wb-toolbar').getByRole('button', { name: 'New tab' }).click()
    await expect.poll(() => ui.getByRole('textbox', { name: 'Address' }).inputValue()).toBe('')
    await ui.keyboard.type(site.page('<body bgcolor="lime">').replace('http://', ''))
    await ui.keyboard.press('Enter')
    await expect.poll(() => pictureColour(ui)).toBe('green')
    expect((await tabsOf(chat)).map(({ url }) => url)).toContain(second)
  })

  test('asks before leaving a page that wants it, and its Enter does not reach the page', async () => {
    const tab = await open('<textarea></textarea><script>onbeforeunload = () => true</script>')
    await clickInPicture(ui, tab, 'textarea')
    await ui.keyboard.type('draft')
    await expect.poll(valueIn(tab, 'textarea')).toBe('draft')
    const next = site.page('Next')
    for (const answer of ['Cancel', 'Leave']) {
      await ui.getByRole('textbox', { name: 'Address' }).fill(next)
      await ui.keyboard.press('Enter')
      const dialog = ui.getByRole('alertdialog', { name: 'Leave this page?' })
      await buttonOf(dialog, answer).click()
      await dialog.waitFor({ state: 'detached' })
      if (answer === 'Cancel') expect(await valueIn(tab, 'textarea')()).toBe('draft')
    }
    await tabAt(chat, next)
  })

  test('brings a crashed tab back', async () => {
    const tab = await open('<body bgcolor="red">')
    await tab.evaluate('document.body.bgColor = "blue"')
    await expect.poll(() => pictureColour(ui)).toBe('blue')
    tab.send('Page.crash').catch(() => {})
    await buttonOf(ui.locator('.wb-empty', { hasText: 'This tab has crashed' }), 'Reload').click()
    await expect.poll(() => pictureColour(ui)).toBe('red')
  })

  test('takes only web addresses', async () => {
    const tab = await open('<title>Still here</title>')
    const address = ui.getByRole('textbox', { name: 'Address' })
    await address.fill('javascript:void(document.title = "ran")')
    await address.press('Enter')
    await ui.getByText('Enter an http or https address.').waitFor()
    expect(await tab.evaluate('document.title')).toBe('Still here')
  })
})
