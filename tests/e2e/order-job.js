import { expect } from 'vitest'
import { refOf } from '../support/index.js'

export const PROMPT = '登录后给西湖茶庄下单：3 盒龙井茶，加急。'

/** Plays the model from the demo's sign-in page to a saved order, going only by what the tools return. */
export async function placeOrder(chat, demo) {
  const login = await chat.call('snapshot')
  expect(login).toContain('Use admin or clerk')
  await chat.call('type', { ref: refOf(login, '"Username"'), text: 'clerk' })
  await chat.call('type', { ref: refOf(login, '"Password"'), text: demo.password })
  const orders = await chat.call('click', { ref: refOf(login, 'button "Sign in"') })
  expect(orders).toMatch(/1039.*青松科技/)

  const form = await chat.call('click', { ref: refOf(orders, 'link "New order"') })
  const values = {
    Customer: '西湖茶庄',
    Product: '龙井茶',
    Quantity: '3',
    'Deliver by': '2030-05-01',
    'Express delivery': 'true',
  }
  for (const [label, text] of Object.entries(values)) await chat.call('type', { ref: refOf(form, `"${label}"`), text })
  const id = demo.orders.at(-1).id + 1
  expect(await chat.call('click', { ref: refOf(form, 'button "Save"') })).toContain(`Order ${id} created.`)

  const received = { customer: '西湖茶庄', product: '龙井茶', quantity: 3, deliverBy: '2030-05-01', express: true }
  expect(demo.orders.at(-1)).toMatchObject({ id, createdBy: 'clerk', ...received })
}
