import { beforeAll, expect, test } from 'vitest'
import { openUi, startDemo, startDsh, tabsOf } from '../support/index.js'
import { PROMPT, placeOrder } from './order-job.js'
import { NOTICE_GREEN, SIGN_IN_BLUE, shareOfColour } from './picture.js'

let dsh
let demo

beforeAll(async () => {
  dsh = await startDsh()
  demo = await startDemo()
})

const chatIn = async (name) => (await dsh.workspace(name)).chat()
const visitOrders = (chat) => chat.call('navigate', { url: demo.url('/orders') })

test('the person starts the browser and gives a task, and watches the model sign in and place an order', async () => {
  const chat = await chatIn('我的 项目 (2)')
  const ui = await openUi(dsh, { chat, locale: 'zh' })
  await ui
    .locator('[data-slot="conversation.input.left"]')
    .getByRole('button', { name: /浏览器/ })
    .click()
  expect(await dsh.route(chat, 'GET /status')).toMatchObject({ state: 'stopped' })
  await ui.getByRole('menuitem', { name: '启动', exact: true }).click()
  await expect.poll(() => dsh.route(chat, 'GET /status')).toMatchObject({ state: 'running' })

  await ui.send(`/browser ${demo.url()} ${PROMPT}`)
  const heard = await chat.heard()
  expect(heard).toContain(PROMPT)
  expect(heard).toContain(demo.url())
  await expect.poll(() => shareOfColour(ui, SIGN_IN_BLUE)).toBeGreaterThan(0.005)
  expect(await shareOfColour(ui, NOTICE_GREEN)).toBeLessThan(0.001)

  await placeOrder(chat, demo)
  await expect.poll(() => shareOfColour(ui, NOTICE_GREEN)).toBeGreaterThan(0.015)
  await chat.finish('订单已创建。')
  await ui.getByText('订单已创建。').waitFor()
  await ui.close()
  await dsh.route(chat, 'POST /stop')
})

test('two workspaces have separate logins', async () => {
  const [first, second] = [await chatIn('shop'), await chatIn('shop')]
  await demo.signIn(first, 'admin')
  expect(await visitOrders(second)).toContain('button "Sign in"')
  await demo.signIn(second, 'clerk')
  expect(await visitOrders(first)).toContain('Signed in as admin')

  await dsh.route(first, 'POST /stop')
  expect(await visitOrders(second)).toContain('Signed in as clerk')
  await dsh.route(second, 'POST /stop')
})

test('two conversations in one workspace share the login, but not the current tab', async () => {
  const workspace = await dsh.workspace()
  const [first, second] = [await workspace.chat(), await workspace.chat()]
  await demo.signIn(first)
  expect(await second.call('navigate', { url: demo.url('/orders/1007/edit') })).toContain('Signed in as admin')
  await first.call('click', { name: 'Next' })

  expect(await second.call('snapshot')).toContain('Edit order 1007')
  const urls = (await tabsOf(first)).map(({ url }) => url)
  expect(urls).toEqual(expect.arrayContaining([demo.url('/orders?q=&page=2'), demo.url('/orders/1007/edit')]))
  await dsh.route(first, 'POST /stop')
})

test('a session cookie survives a stop and start of the browser', async () => {
  const chat = await chatIn('shop')
  await demo.signIn(chat)
  const before = await dsh.route(chat, 'GET /status')
  await dsh.route(chat, 'POST /stop')
  expect(await chat.fail('snapshot')).toMatch(/^browser-not-running:/)

  await dsh.route(chat, 'POST /launch')
  expect((await dsh.route(chat, 'GET /status')).pid).not.toBe(before.pid)
  expect(await visitOrders(chat)).toContain('Signed in as admin')
})
