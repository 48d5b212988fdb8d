import { beforeAll, expect, test } from 'vitest'
import { replaying, writeSkill } from '../skills/support.js'
import { openUi, refOf, serve, startDemo, startDsh } from '../support/index.js'
import {
  buttonOf,
  capsuleOf,
  centreInPicture,
  chooseInCapsule,
  clickInPicture,
  openPanel,
  openStream,
  panelOf,
  pictureColour,
  tabAt,
} from './support.js'

const STYLE = '<style>button { position: fixed; top: 100px; left: 200px; width: 300px; height: 80px }</style>'
const COUNTER = `${STYLE}<script>clicks = 0</script><button onclick="clicks++">Count</button>`
const unanswered = () => new Promise(() => {})

let dsh
let site
let workspace
let chat
let ui

async function navigate(html, caller = chat) {
  const url = site.page(html)
  const text = await caller.call('navigate', { url })
  return { ...(await tabAt(caller, url)), text }
}

beforeAll(async () => {
  ;[dsh, site] = await Promise.all([startDsh(), serve({})])
  workspace = await dsh.workspace()
  chat = await workspace.chat()
  ui = await openPanel(dsh, chat)
})

test('the view follows its own conversation’s model, and no other', async () => {
  await navigate('<body bgcolor="red">Mine')
  await expect.poll(() => pictureColour(ui)).toBe('red')
  await navigate('<title>Theirs</title><body bgcolor="blue">Theirs', await workspace.chat())
  await buttonOf(panelOf(ui), 'Theirs').waitFor()
  expect(await pictureColour(ui)).toBe('red')

  await buttonOf(panelOf(ui), 'Theirs').click()
  await expect.poll(() => pictureColour(ui)).toBe('blue')
  expect(await chat.call('snapshot')).toContain('Mine')
  await chat.call('open_tab', { url: site.page('<body bgcolor="lime">New') })
  await expect.poll(() => pictureColour(ui)).toBe('green')
})

test('the element that the person is asked about is marked until they answer', async () => {
  const tab = await navigate(`${STYLE}<button>Delete account</button>`)
  const mark = ui.locator('.wb-mark[data-asking=true]')
  let box
  chat.onQuestion(async ({ options }) => {
    box = await mark.boundingBox()
    return options[0].label
  })
  const { messages } = await openStream(chat)
  await chat.call('click', { name: 'Delete account' })
  const [x, y] = await centreInPicture(ui, tab, 'button')
  expect(box.x + box.width / 2).toBeCloseTo(x, 0)
  expect(box.y + box.height / 2).toBeCloseTo(y, 0)
  await mark.waitFor({ state: 'detached' })
  await expect
    .poll(() => messages.flatMap(({ changes }) => changes?.mark?.asking ?? []).slice(-2))
    .toEqual([true, false])
})

test('the picture takes input only after "Take over" while the model works, and at once when it is idle', async () => {
  const tab = await navigate(COUNTER)
  await panelOf(ui).getByText('The model is using the browser').waitFor()
  await clickInPicture(ui, tab, 'button')
  await ui.getByText('Take over first.').waitFor()

  await buttonOf(ui, 'Take over').click()
  await capsuleOf(ui).and(ui.getByLabel('You have control')).waitFor()
  expect(await chat.fail('click', { name: 'Count' })).toMatch(/^user-in-control:/)
  expect(await chat.fail('snapshot')).toMatch(/^user-in-control:/)
  const tabs = await chat.call('list_tabs')
  expect(await chat.fail('open_tab', { url: site.page('Another') })).toMatch(/^user-in-control:/)
  expect(await chat.call('list_tabs')).toBe(tabs)
  await clickInPicture(ui, tab, 'button')
  await expect.poll(() => tab.evaluate('clicks')).toBe(1)

  await buttonOf(ui, 'Hand back').click()
  await buttonOf(ui, 'Take over').waitFor()
  await chat.call('click', { name: 'Count' })
  await chat.finish()
  await ui.locator('.wb-control[data-who=nobody]').waitFor()
  await clickInPicture(ui, tab, 'button')
  await expect.poll(() => tab.evaluate('clicks')).toBe(3)
})

test('the capsule hands the browser back while the panel is closed', async () => {
  const tab = await navigate(COUNTER)
  await buttonOf(ui, 'Take over').click()
  await buttonOf(ui, 'Hand back').waitFor()
  await buttonOf(ui, 'Close the view').click()
  expect(await chat.fail('click', { name: 'Count' })).toMatch(/^user-in-control:/)
  await chooseInCapsule(ui, 'Hand back')
  await capsuleOf(ui).and(ui.getByLabel('You have control')).waitFor({ state: 'detached' })
  await chat.call('click', { name: 'Count' })
  expect(await tab.evaluate('clicks')).toBe(1)
  await chat.finish()
  await chooseInCapsule(ui, 'Open the view')
})

test('a skill can be stopped while its question is open', async () => {
  const url = site.page('<button onclick="deleted = true">Delete account</button>')
  writeSkill(workspace, 'risky', replaying(`- navigate: ${url}\n- click: button "Delete account"`))
  await buttonOf(panelOf(ui), 'risky').click({ button: 'right' })
  await ui.getByRole('menuitem', { name: 'Run…' }).click()
  await buttonOf(ui.locator('.wb-modal'), 'Run').click()
  const question = panelOf(ui).getByRole('alertdialog')
  await question.waitFor()
  const run = panelOf(ui).getByRole('region', { name: 'risky' })
  await buttonOf(run, 'Stop').click()
  await question.waitFor({ state: 'detached' })
  await run.getByText('Step 2: stopped').waitFor()
  expect(await (await tabAt(chat, url)).evaluate('window.deleted')).toBeUndefined()
  await buttonOf(run, 'Close').click()
})

test('handoff opens the panel with its reason, and returns the page as the person left it', async () => {
  const demo = await startDemo()
  await chat.call('navigate', { url: demo.url('/login') })
  const tab = await tabAt(chat, demo.url('/login'))
  await buttonOf(ui, 'Close the view').click()
  chat.onQuestion(unanswered)
  const result = chat.call('handoff', { reason: 'Sign in to <b>the shop</b>' })

  await panelOf(ui).getByText('Over to you: Sign in to <b>the shop</b>').waitFor()
  await clickInPicture(ui, tab, '[name=username]')
  await ui.keyboard.type('admin')
  await ui.keyboard.press('Tab')
  await ui.keyboard.type(`${demo.password}\n`)
  await tabAt(chat, demo.url('/orders'))
  await buttonOf(panelOf(ui), 'Hand back').click()
  expect(await result).toMatch(/handed the browser back.*Search orders/s)
  expect(await result).not.toContain(demo.password)
  await ui.composer.waitFor()
})

test('a handoff can be finished or declined in the chat, and a cancelled one frees the browser', async () => {
  const other = await workspace.chat()
  await navigate('<h1>Captcha</h1>', other)
  other.onQuestion('Done, hand back')
  expect(await other.call('handoff', { reason: 'Solve it' })).toContain('Captcha')
  other.onQuestion('I cannot')
  expect(await other.fail('handoff', { reason: 'Solve it' })).toMatch(/^denied:/)

  other.onQuestion(unanswered)
  const cancelled = other.attempt('handoff', { reason: 'Solve it' })
  await expect.poll(() => other.questions.length).toBe(3)
  await other.cancel()
  await cancelled
  expect(await other.call('snapshot')).toContain('Captcha')
})

test('an element that the person points at reaches the model as a ref that works', async () => {
  const rows = ['Ann', 'Bob'].map(
    (name) => `<tr><td>${name}<td><button style="font-size: 40px" id="${name}" onclick="opened.push(id)">Open</button>`,
  )
  const tab = await navigate(`<script>opened = []</script><table>${rows.join('')}</table>`)
  await chat.finish()
  await buttonOf(ui, 'Point at an element').click()
  await ui.mouse.move(...(await centreInPicture(ui, tab, '#Bob')))
  await ui.locator('.wb-mark', { hasText: 'Open' }).waitFor()
  await clickInPicture(ui, tab, '#Bob')
  await expect.poll(() => ui.composer.inputValue()).toContain('browser-element/')
  expect(await tab.evaluate('opened')).toEqual([])

  await ui.composer.press('Enter')
  await chat.call('click', { ref: refOf((await chat.heard()).split('pointed at').at(-1), 'button "Open"') })
  expect(await tab.evaluate('opened')).toEqual(['Bob'])
})

test('each call is a readable line in the chat, with the picture for a screenshot', async () => {
  const own = await workspace.chat()
  const page = await openUi(dsh, { chat: own })
  const host = new URL(site.url('/')).host
  await navigate('<button>&lt;img src=x> Save</button><input type="password" aria-label="PIN">', own)
  await own.call('click', { name: '<img src=x> Save' })
  await own.call('type', { name: 'PIN', text: 'hunter2-secret' })
  await own.fail('click', { name: 'Missing' })
  await own.call('screenshot')

  const lines = page.locator('.wb-call-line')
  await expect
    .poll(() => lines.allTextContents())
    .toEqual([
      expect.stringContaining(`Opened ${host}/`),
      `Clicked “<img src=x> Save” on ${host}`,
      `Filled in “PIN” on ${host}`,
      'Click “Missing”: failed (target-not-found)',
      `Took a screenshot on ${host}`,
    ])
  await expect.poll(() => page.getByAltText('Screenshot').evaluate((image) => image.naturalWidth)).toBe(1280)
  await lines.nth(3).click()
  expect(await page.locator('.wb-call pre').textContent()).toContain('target-not-found:')
  expect(await panelOf(page).count()).toBe(0)
})
