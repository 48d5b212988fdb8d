import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { SETTING_KEYS } from '../../src/protocol/settings.ts'
import { fakeBrowser, onWindows, strangersBrowser } from '../browser/helpers.js'
import { chromePath, openUi, serve, sessionOn, startDsh, tabsOf } from '../support/index.js'
import { buttonOf, capsuleOf, chooseInCapsule, colourOf, panelOf, pictureColour, visit } from './support.js'

let dsh
let site
let workspace
let chat
let ui

const logged = []
const status = () => dsh.route(chat, 'GET /status')
const settings = () => dsh.route(chat, 'GET /settings')
const capsuleLabel = () => capsuleOf(ui).getAttribute('aria-label')
const clipboard = () => ui.evaluate(() => navigator.clipboard.readText())
const thumbnail = (title) => ui.locator('.wb-thumb', { hasText: title })

async function drag(divider, right, down) {
  const { x, y, width, height } = await ui.getByRole('separator', { name: divider }).boundingBox()
  await ui.mouse.move(x + width / 2, y + height / 2)
  await ui.mouse.down()
  await ui.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps: 3 })
  await ui.mouse.up()
}

beforeAll(async () => {
  ;[dsh, site] = await Promise.all([startDsh({ settings: { chromePath: '/no/such/chrome' } }), serve({})])
  workspace = await dsh.workspace()
  chat = await workspace.chat()
  ui = await openUi(dsh, { permissions: ['clipboard-read', 'clipboard-write'] })
  ui.on('console', (message) => logged.push(message.text()))
  await ui.addInitScript(() => {
    window.streams = []
    window.WebSocket = class extends WebSocket {
      constructor(...args) {
        super(...args)
        if (this.url.includes('workspace-browser')) window.streams.push(this)
      }
    }
  })
  await ui.show(chat)
})

describe('the capsule', () => {
  test('says why Chrome cannot start, and takes a path to it', async () => {
    await chooseInCapsule(ui, 'Start')
    await expect.poll(capsuleLabel).toContain('Failed')
    await capsuleOf(ui).click()
    const problem = ui.getByRole('dialog').getByRole('alert')
    await problem.getByText('Chrome was not found').waitFor()
    expect(await problem.getByRole('link', { name: 'Download' }).getAttribute('href')).toMatch(/^https:.*chrome/)
    await buttonOf(problem, 'Check again').click()
    await buttonOf(problem, 'Choose a path').click()
    await problem.getByRole('textbox').fill(chromePath())
    await ui.keyboard.press('Enter')
    await problem.waitFor({ state: 'detached' })
    await ui.keyboard.press('Escape')
    expect((await status()).pid).toBeNull()
  })

  test('starts the browser from the keyboard, opens the view and copies the endpoint', async () => {
    await capsuleOf(ui).press('Enter')
    await ui.getByRole('menu').waitFor()
    await ui.keyboard.press('Enter')
    await ui.locator('.wb-surface').waitFor()
    const { port } = await status()
    expect(await capsuleOf(ui).textContent()).toBe(`Running${port}`)
    await chooseInCapsule(ui, 'Copy the debug endpoint')
    expect(await clipboard()).toBe(`http://127.0.0.1:${port}`)
    await ui.keyboard.press('Escape')
  })

  test('warns before it turns cross-origin on, and restarts the browser', async () => {
    const before = await status()
    await chooseInCapsule(ui, 'Cross-origin mode')
    await buttonOf(ui, 'Cancel').click()
    expect((await settings()).chromeCrossOrigin).toBe(false)
    await chooseInCapsule(ui, 'Cross-origin mode')
    await buttonOf(ui, 'Turn on anyway').click()
    await expect.poll(status).toSatisfy(({ state, pid }) => state === 'running' && pid !== before.pid)
    const foreign = site.crossUrl(new URL(site.page('Theirs')).pathname)
    const tab = await visit(ui, chat, site.page(`<iframe src="${foreign}"></iframe>`))
    // With isolation on, a frame from another site is in another process, and not in this tree.
    const { frameTree } = await tab.send('Page.getFrameTree')
    expect(frameTree.childFrames.map(({ frame }) => frame.url)).toEqual([foreign])
  })
})

describe('the panel', () => {
  const MARKUP = '<img src=x onerror=alert(1)>红'

  test('shows each tab as a marked thumbnail, with markup in its title as text', async () => {
    await visit(ui, chat, site.page(`<title>${MARKUP}</title><body bgcolor="red">`))
    const other = await workspace.chat()
    await other.call('open_tab', { url: site.page('<title>Blue</title><body bgcolor="blue">Blue') })
    await expect.poll(() => colourOf(thumbnail('Blue').locator('canvas'))).toBe('blue')
    await expect.poll(() => colourOf(thumbnail(MARKUP).locator('canvas'))).toBe('red')
    expect(await panelOf(ui).locator('img').count()).toBe(0)
    const marksOf = (title) => thumbnail(title).getByRole('button').first().getAttribute('title')
    await expect.poll(() => marksOf(MARKUP)).toMatch(/Shown in the picture.*\nThe front tab.*\nNo model/)
    await expect.poll(() => marksOf('Blue')).toMatch(/page-\d+\nA model works in this tab$/)
  })

  test('a click on a thumbnail changes only what is shown', async () => {
    await thumbnail('Blue').click()
    await expect.poll(() => pictureColour(ui)).toBe('blue')
    const { targetInfos } = await (await sessionOn(chat, 'page-')).send('Target.getTargets', {
      filter: [{ type: 'tab' }],
    })
    expect(targetInfos.find(({ title }) => title === 'Blue').embedderData.tabActive).toBe(false)
  })

  test('follows the front tab only when told to', async () => {
    await thumbnail(MARKUP).click()
    const bringToFront = async (title) => {
      const { url } = (await tabsOf(chat)).find((tab) => tab.title.includes(title))
      await (await sessionOn(chat, url)).send('Page.bringToFront')
      await thumbnail(title).locator('[data-mark=front][data-on=true]').waitFor()
    }
    await bringToFront('Blue')
    expect(await pictureColour(ui)).toBe('red')
    await bringToFront('红')
    await dsh.route(chat, 'POST /settings', { panelFollowFrontTab: true })
    await bringToFront('Blue')
    await expect.poll(() => pictureColour(ui)).toBe('blue')
  })

  test('a thumbnail’s menu copies its URL, adds it to the chat and closes it', async () => {
    const choose = async (name) => {
      await thumbnail('Blue').click({ button: 'right' })
      await ui.getByRole('menuitem', { name }).click()
    }
    await choose('Copy URL')
    expect(await clipboard()).toBe((await tabsOf(chat)).find(({ title }) => title === 'Blue').url)
    await choose('Add to chat')
    const chip = (await ui.composer.inputValue()).trim()
    expect(chip).toMatch(/^@browser-tab\/t\d+$/)
    await ui.composer.fill('')
    await ui.composer.pressSequentially('@Blue')
    await ui.getByRole('option', { name: /Blue/ }).click()
    await expect.poll(() => ui.composer.inputValue()).toContain(chip)
    await choose('Close tab')
    await expect.poll(() => pictureColour(ui)).toBe('red')
    await expect.poll(() => tabsOf(chat)).toHaveLength(1)
  })

  test('reconnects by itself', async () => {
    await ui.evaluate(() => window.streams.at(-1).close())
    await (await sessionOn(chat, 'page-')).evaluate('document.body.bgColor = "lime"')
    await expect.poll(() => pictureColour(ui)).toBe('green')
    await expect
      .poll(() => ui.evaluate(() => window.streams.slice(-2).map(({ readyState }) => readyState)))
      .toEqual([3, 1])
  })

  test('lets a background tab sleep again once the panel is closed', async () => {
    await ui.locator('.wb-toolbar').getByRole('button', { name: 'New tab' }).click()
    await expect.poll(() => ui.getByRole('textbox', { name: 'Address' }).inputValue()).toBe('')
    const tab = await visit(ui, chat, site.page('Background'))
    expect(await tab.evaluate('document.visibilityState')).toBe('visible')
    await buttonOf(ui, 'Close the view').click()
    await expect.poll(() => tab.evaluate('document.visibilityState')).toBe('hidden')
    await chooseInCapsule(ui, 'Open the view')
  })

  test('remembers its dividers, and makes room for itself', async () => {
    await drag('Resize the picture', 0, 100)
    await expect.poll(async () => (await settings()).panelTileSplit).toBeGreaterThan(0.63)
    await drag('Resize the panel', -100, 0)
    const before = await ui.locator('.wb-pane').boundingBox()
    const composer = await ui.composer.boundingBox()
    expect(composer.x + composer.width).toBeLessThan(before.x)

    await ui.reload()
    await chooseInCapsule(ui, 'Open the view')
    const after = await ui.locator('.wb-pane').boundingBox()
    expect(after.width).toBe(before.width)
    expect(Math.abs(after.height - before.height)).toBeLessThan(2)
  })

  test('stopping is confirmed, and leaves a way to start again', async () => {
    await chooseInCapsule(ui, 'Stop')
    expect((await status()).state).toBe('running')
    await buttonOf(ui.getByRole('dialog'), 'Stop').click()
    await expect.poll(capsuleLabel).toContain('Stopped')
    await buttonOf(panelOf(ui), 'Start').click()
    await ui.locator('.wb-surface').waitFor()
  })
})

describe('another browser', () => {
  test('one that the plugin did not start is disconnected, and stays open', async () => {
    const [stranger] = await Promise.all([strangersBrowser(), dsh.route(chat, 'POST /stop')])
    await dsh.setSettings({ debugPort: stranger.port })
    await chooseInCapsule(ui, 'Start')
    await expect.poll(() => capsuleOf(ui).textContent()).toBe(`Running${stranger.port}`)
    await chooseInCapsule(ui, 'Disconnect')
    await buttonOf(ui.getByRole('dialog', { name: 'Disconnect from the browser?' }), 'Disconnect').click()
    await expect.poll(capsuleLabel).toContain('Stopped')
    expect(await stranger.tabs()).toHaveLength(1)
    await dsh.setSettings({ debugPort: 0 })
  })

  test.skipIf(onWindows)('one that is too old is named, and can be replaced', async () => {
    await dsh.setSettings({ chromePath: fakeBrowser('echo Chromium 96.0.4664.45') })
    await chooseInCapsule(ui, 'Start')
    await expect.poll(capsuleLabel).toContain('Failed')
    await capsuleOf(ui).click()
    const problem = ui.getByRole('dialog').getByRole('alert')
    expect(await problem.textContent()).toMatch(/This Chrome is too old.*96\.0\.4664\.45.*version \d+ or later/)
    expect(await problem.locator('a, button').allTextContents()).toEqual(['Download', 'Choose a path', 'Check again'])
    await buttonOf(problem, 'Choose a path').click()
    await problem.getByRole('textbox').fill(chromePath())
    await ui.keyboard.press('Enter')
    await expect.poll(async () => (await settings()).chromePath).toBe(chromePath())
    await ui.getByRole('menuitem', { name: /^(Retry|Start)$/ }).click()
    await ui.locator('.wb-surface').waitFor()
  })
})

describe('the settings card', () => {
  const field = (key) => ui.locator(`.wb-card [name=${key}]`)

  beforeAll(async () => {
    await dsh.setSettings({ chromePath: chromePath() })
    await dsh.route(chat, 'POST /launch')
  })

  test('has every key, refuses bad values and saves good ones', async () => {
    await buttonOf(ui, 'Settings').click()
    await ui.getByText('Plugins', { exact: true }).click()
    await ui.locator('.wb-card-head').click()
    await field('debugPort').waitFor()
    expect(logged).toContain('[workspace-browser] settings card registered')
    expect(await ui.locator('.wb-card [name]').evaluateAll((all) => all.map(({ name }) => name))).toEqual(SETTING_KEYS)
    const save = buttonOf(ui.locator('.wb-card'), 'Save')

    await field('streamFocusQuality').fill('101')
    await field('blockedDomains').fill('a.example，b.example/path')
    await ui.getByText('Enter a whole number from 1 to 100.').waitFor()
    await ui.getByText('“b.example/path” is not a domain.').waitFor()
    expect(await save.isDisabled()).toBe(true)

    await field('streamFocusQuality').fill('８０')
    await field('blockedDomains').fill('a.example，b.example')
    await field('capsuleShowPort').click()
    await field('chromeCrossOrigin').click()
    await field('confirm').selectOption('Always')
    await save.click()
    await ui.getByText('It applies the next time the browser starts.').waitFor()
    expect(await settings()).toMatchObject({
      streamFocusQuality: 80,
      blockedDomains: ['a.example', 'b.example'],
      confirm: 'always',
    })
    expect(readFileSync(join(dsh.home, 'settings.yaml'), 'utf8')).toContain('streamFocusQuality: 80')
    await expect.poll(() => capsuleOf(ui).textContent()).toBe('Running')
    await field('capsuleEnabled').click()
    await save.click()
    await capsuleOf(ui).waitFor({ state: 'detached' })
  })

  test('deletes the workspace’s browser data after naming the workspace', async () => {
    const data = join(dsh.home, 'workspace-browser')
    const profile = join(data, readdirSync(data)[0], 'chrome-profile')
    await buttonOf(ui, 'Delete this workspace’s browser data').click()
    const question = ui.getByRole('dialog', { name: 'Delete the browser data?' })
    expect(await question.textContent()).toContain(workspace.path)
    expect(existsSync(profile)).toBe(true)
    await buttonOf(question, 'Delete').click()
    await ui.getByText('The browser data has been deleted.').waitFor()
    expect(existsSync(profile)).toBe(false)
    expect((await status()).state).toBe('stopped')
  })
})

test('in Chinese, the capsule offers 启动, and says in Chinese why a start failed', async () => {
  await dsh.route(chat, 'POST /settings', { capsuleEnabled: true })
  const chinese = await openUi(dsh, { chat, locale: 'zh' })
  await expect.poll(() => capsuleOf(chinese).textContent()).toBe('未启动')
  await capsuleOf(chinese).click()
  expect(await chinese.getByRole('menuitem').allTextContents()).toEqual(['启动', '打开画面'])
  await dsh.setSettings({ debugPort: site.port })
  await chinese.getByRole('menuitem', { name: '打开画面' }).click()
  await buttonOf(panelOf(chinese), '启动').click()
  await panelOf(chinese).getByText(`端口 ${site.port} 被别的程序占用了`).waitFor()
})
