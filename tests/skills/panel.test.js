import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { toolEnv } from '../../scripts/setup/paths.mjs'
import { buttonOf, centreInPicture, clickInPicture, openPanel, panelOf, tabAt, visit } from '../panel/support.js'
import { serve, startDemo, startDsh, tempDir } from '../support/index.js'
import { readSkill, replaying, saveSkill, skillPath, writeSkill } from './support.js'

// A stand-in for the desktop's file manager, which notes what it was asked to show.
const desktop = tempDir('desktop')
writeFileSync(join(desktop, 'xdg-open'), `#!/bin/sh\nprintf %s "$1" > "${desktop}/shown"`, { mode: 0o755 })
const env = { PATH: desktop + delimiter + toolEnv().PATH, WAYLAND_DISPLAY: join(desktop, 'display') }
const dsh = await startDsh({ env })
const ws = await dsh.workspace()
const demo = await startDemo()
const site = await serve({ '*': 'Thanks' })
const chat = await ws.chat()
const ui = await openPanel(dsh, chat)

const list = panelOf(ui).getByRole('region', { name: 'Skills' })
const chips = () => list.locator('.wb-skill').allTextContents()
const form = ui.locator('.wb-modal')
const status = (text) => panelOf(ui).getByRole('status').getByText(text).waitFor()

async function choose(skill, item) {
  await buttonOf(list, skill).click({ button: 'right' })
  await ui.getByRole('menu').getByText(item, { exact: true }).click()
}

async function run(skill, values = {}) {
  await choose(skill, 'Run…')
  for (const [name, value] of Object.entries(values)) await form.getByRole('textbox', { name }).fill(value)
  await buttonOf(form, 'Run').click()
}

const answer = (label) => buttonOf(panelOf(ui).getByRole('alertdialog'), label).click()

test('the list follows the folder, shows why a file is broken, and deletes after asking', async () => {
  await list.getByText('No skills yet').waitFor()
  expect(existsSync(dirname(skillPath(ws, 'any')))).toBe(false)
  writeSkill(ws, '查订单', '\ufeff\r\n---\r\ndescription: <b>先</b>: 查\r\n---\r\nSearch.')
  writeSkill(ws, 'broken', replaying('- fly: away'))
  await expect.poll(chips).toEqual(['查订单', 'broken'])
  expect(await buttonOf(list, 'broken').getAttribute('title')).toContain('step 1: "fly" is not a step')

  await choose('查订单', 'View')
  await form.getByText('description: <b>先</b>: 查').waitFor()
  await buttonOf(form, 'Close').click()
  await choose('查订单', 'Add to chat')
  expect(await ui.composer.inputValue()).toContain('@browser-skill/查订单')
  await ui.composer.fill('')

  await choose('broken', 'Delete')
  await buttonOf(form, 'Delete').click()
  await expect.poll(chips).toEqual(['查订单'])
  expect(existsSync(skillPath(ws, 'broken'))).toBe(false)
  rmSync(skillPath(ws, '查订单'))
  await expect.poll(chips).toEqual([])
})

test.runIf(process.platform === 'linux')('a skill is shown in the file manager', async () => {
  writeSkill(ws, '$(here)', 'Words.')
  await choose('$(here)', 'Show in the file manager')
  await expect.poll(() => readFileSync(join(desktop, 'shown'), 'utf8')).toBe(dirname(skillPath(ws, 'any')))
})

test('the divider is remembered', async () => {
  await panelOf(ui).getByRole('separator', { name: 'Resize the skill list' }).press('ArrowUp')
  await expect.poll(() => readFileSync(`${dsh.home}/settings.yaml`, 'utf8')).toMatch(/panelSkillHeight"?: 88/)
})

test("the demo's sample hands the sign-in to the person, and then does not need to", async () => {
  const sample = readFileSync(new URL('../../demo/skills/new-order.md', import.meta.url), 'utf8')
  writeSkill(ws, 'new-order', sample.replaceAll('http://127.0.0.1:3081/', demo.url('/')))
  await run('new-order', { customer: '李四' })
  await buttonOf(panelOf(ui), 'Hand back').waitFor()
  const tab = await tabAt(chat, demo.url('/login?next=%2Forders%2Fnew'))
  await clickInPicture(ui, tab, '[name=username]')
  await ui.keyboard.type('admin')
  await ui.keyboard.press('Tab')
  await ui.keyboard.type(`${demo.password}\n`)
  await tabAt(chat, demo.url('/orders/new'))
  await buttonOf(panelOf(ui), 'Hand back').click()
  await status('"new-order" finished')
  expect(demo.orders.at(-1)).toMatchObject({ id: 1043, customer: '李四', product: '龙井茶', quantity: 3 })

  await choose('new-order', 'Run…')
  await buttonOf(form, 'Many rows').click()
  await form.getByRole('textbox').fill('Ann\tMonitor\t1\nBob\tSofa\t2\nCy\tKeyboard\t3\n')
  await buttonOf(form, 'Run rows: 3').click()
  await panelOf(ui).getByText('Rows finished: 1, 3').waitFor()
  await panelOf(ui).getByText('Row 2, step 4').waitFor()
  expect(demo.orders.slice(-3).map((order) => order.customer)).toEqual(['李四', 'Ann', 'Cy'])
})

test('a task recorded in the panel replays with other values and no model', async () => {
  const tab = await visit(ui, chat, demo.url('/orders'))
  await buttonOf(list, 'Record').click()
  await status('Steps: 0')
  await clickInPicture(ui, tab, '[name=q]')
  await ui.keyboard.type('10499')
  await ui.keyboard.press('Backspace')
  await ui.keyboard.press('Backspace')
  await ui.keyboard.type('0\n')
  await tabAt(chat, demo.url('/orders?q=1040'))
  await clickInPicture(ui, tab, 'tbody a')
  await tabAt(chat, demo.url('/orders/1040/edit'))
  await clickInPicture(ui, tab, '#note')
  await ui.keyboard.type('Ring\n')
  await ui.keyboard.insertText('两次')
  await clickInPicture(ui, tab, '#status')
  await ui.locator('.wb-popover').getByText('Shipped').click()
  await ui.locator('.wb-popover').waitFor({ state: 'detached' })
  await clickInPicture(ui, tab, '[name=express]')
  await clickInPicture(ui, tab, '.primary')
  await expect.poll(() => tab.evaluate('location.pathname')).toBe('/orders')

  await buttonOf(panelOf(ui), 'Finish').click()
  await form.getByLabel('Name', { exact: true }).fill('ship')
  await form.getByLabel('Parameter name for "1040"').fill('order')
  await form.getByRole('checkbox', { name: 'Ring 两次', exact: true }).check()
  await buttonOf(form, 'Save').click()
  await buttonOf(list, 'ship').waitFor()
  expect(readSkill(ws, 'ship')).toContain('note: "Ring\\n两次"')

  const { express } = demo.orders.find(({ id }) => id === 1040)
  await run('ship', { order: '1033', note: 'By\nnoon' })
  await status('"ship" finished')
  expect(demo.orders.find(({ id }) => id === 1033)).toMatchObject({ note: 'By\r\nnoon', status: 'Shipped', express })
  expect(chat.requests).toEqual([])
})

test('a recording keeps a dialog, and leaves a password out', async () => {
  const page = `<button onclick="document.title = confirm('Go on?')">Begin</button>
    <form><input type="password" name="p" aria-label="PIN"></form>`
  const tab = await visit(ui, chat, site.page(page))
  await buttonOf(list, 'Record').click()
  await status('Steps: 0')
  await clickInPicture(ui, tab, 'button')
  await buttonOf(panelOf(ui), 'OK').click()
  await expect.poll(() => tab.evaluate('document.title')).toBe('true')
  await buttonOf(panelOf(ui), 'OK').waitFor({ state: 'detached' })
  await clickInPicture(ui, tab, 'input')
  await ui.keyboard.type('s3cret-pin\n')
  await expect.poll(() => tab.evaluate('location.search')).toContain('s3cret')
  await buttonOf(panelOf(ui), 'Finish').click()
  await form.getByLabel('Name', { exact: true }).fill('pin')
  expect(await form.textContent()).not.toContain('s3c')
  await buttonOf(form, 'Save').click()
  await buttonOf(list, 'pin').waitFor()
  expect(readSkill(ws, 'pin')).toMatch(
    /- click: button "Begin".*- dialog: true.*- handoff: Fill in "PIN". Then press Enter./s,
  )
  expect(readSkill(ws, 'pin')).not.toContain('s3c')
})

test('a recording keeps a drag, a move to another tab and back, and leaves files to the person', async () => {
  const told = (what) => `navigator.sendBeacon('/told?what=${what}')`
  const heard = () => site.requests.filter(({ path }) => path === '/told').map(({ query }) => query.what)
  const help = site.page(`<title>Help desk</title><button onclick="${told('read')}">Got it</button>`)
  const url = site.page(`<title>Board</title><style>body > * { display: block; margin: 40px; font-size: 30px }</style>
    <button id="card" onmousedown="window.held = true">Card</button>
    <button id="tray" onmouseup="window.held && ${told('dropped')}">Tray</button>
    <a href="${help}" target="_blank">Help</a>
    <input type="file" aria-label="Sheet" onchange="${told('chosen')}">`)
  const tab = await visit(ui, chat, url)
  const show = async (title) => {
    await panelOf(ui).locator('.wb-thumb', { hasText: title }).click()
    await expect
      .poll(() => panelOf(ui).getByRole('textbox', { name: 'Address' }).inputValue())
      .toBe(title === 'Board' ? url : help)
  }
  await buttonOf(list, 'Record').click()
  await status('Steps: 0')
  await ui.mouse.move(...(await centreInPicture(ui, tab, '#card')))
  await ui.mouse.down()
  await ui.mouse.move(...(await centreInPicture(ui, tab, '#tray')), { steps: 3 })
  await ui.mouse.up()
  await clickInPicture(ui, tab, 'a')
  const popup = await tabAt(chat, help)
  await show('Help desk')
  await clickInPicture(ui, popup, 'button')
  await expect.poll(heard).toEqual(['dropped', 'read'])
  await show('Board')
  await clickInPicture(ui, tab, 'input')
  await panelOf(ui)
    .locator('input[type=file]')
    .setInputFiles({ name: 'may.csv', mimeType: 'text/csv', buffer: Buffer.from('a,b') })
  await expect.poll(heard).toContain('chosen')
  await buttonOf(panelOf(ui), 'Finish').click()
  await form.getByLabel('Name', { exact: true }).fill('board')
  await buttonOf(form, 'Save').click()
  await buttonOf(list, 'board').waitFor()
  expect(readSkill(ws, 'board')).not.toContain('may.csv')

  await run('board')
  await panelOf(ui).getByText('Over to you: Choose the files to upload.', { exact: true }).waitFor()
  expect(await panelOf(ui).getByRole('textbox', { name: 'Address' }).inputValue()).toBe(url)
  await buttonOf(panelOf(ui), 'Hand back').click()
  await status('"board" finished')
  expect(heard().slice(3)).toEqual(['dropped', 'read'])
})

test('a run asks in the panel before a risky step, can be stopped, and its questions can be waived', async () => {
  const url = site.page('<form method="post" action="/deleted"><button>Delete account</button></form>')
  const deletions = () => site.requests.filter(({ path }) => path === '/deleted').length
  writeSkill(ws, 'risky', replaying(`- navigate: ${url}\n- click: button "Delete account"`))
  await run('risky')
  await answer('No')
  await panelOf(ui).getByText('Step 2: you did not agree').waitFor()

  writeSkill(ws, 'slow', replaying('- reload\n- wait: never\n  ms: 60000\n- click: button "Delete account"'))
  await run('slow')
  await panelOf(ui).locator('[aria-current=step]').getByText('2. Wait for never').waitFor()
  await buttonOf(panelOf(ui), 'Enlarge the view').click()
  await list.waitFor({ state: 'detached' })
  await buttonOf(panelOf(ui).getByRole('region', { name: 'slow' }), 'Stop').click()
  await panelOf(ui).getByText('Step 2: stopped').waitFor()
  await buttonOf(panelOf(ui), 'Restore the view').click()
  expect(deletions()).toBe(0)

  await choose('risky', 'Do not ask again for this skill')
  await ui.getByRole('menuitemcheckbox', { checked: true }).press('Escape')
  await run('risky')
  await status('"risky" finished')
  expect(deletions()).toBe(1)
})

test('a run in a read-only conversation asks before an ordinary click', async () => {
  const url = site.page('<form action="/looked"><button>Show more</button></form>')
  writeSkill(ws, 'look', replaying(`- navigate: ${url}\n- click: button "Show more"`))
  await chat.command('/permission read-only')
  await run('look')
  await panelOf(ui).getByRole('alertdialog').getByText('read-only').waitFor()
  await answer('No')
  await panelOf(ui).locator('.wb-run-outcome .wb-error').waitFor()
  expect(site.requests.map(({ path }) => path)).not.toContain('/looked')
  await chat.command('/permission workspace-write')
})

test("a model's skill appears in the list, and a new conversation picks it with @ among 500", async () => {
  const teacher = await ws.chat()
  await teacher.call('navigate', { url: demo.url('/orders/new') })
  const fill = (name, text) => ({ tool: 'type', name, text })
  await teacher.call('steps', {
    steps: [
      fill('Customer', 'Alice'),
      fill('Product', 'Monitor'),
      fill('Quantity', '2'),
      { tool: 'click', name: 'Save' },
    ],
  })
  await saveSkill(teacher, '下单', { customer: 'Alice', quantity: '2' })
  await buttonOf(list, '下单').waitFor()
  const before = (await chips()).length
  for (let index = before; index < 500; index++) writeSkill(ws, `skill ${index}`, replaying('- reload'))
  await expect.poll(async () => (await chips()).length).toBe(500)
  await list.getByRole('searchbox').fill('skill 499')
  await expect.poll(chips).toEqual(['skill 499'])

  const fresh = await ws.chat()
  await ui.show(fresh)
  await ui.composer.pressSequentially('@下')
  await ui.getByRole('option', { name: '下单' }).click()
  await ui.composer.press('Enter')
  expect(await fresh.heard()).toContain('Its parameters are <<customer>>, <<quantity>>')
  await fresh.call('run_skill', { name: '下单', params: { customer: 'Bob', quantity: 7 } })
  expect(demo.orders.at(-1)).toMatchObject({ customer: 'Bob', product: 'Monitor', quantity: 7 })
})
