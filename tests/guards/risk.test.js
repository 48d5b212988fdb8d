import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { riskOf } from '../../src/host/guards/risk/intent-risk.ts'
import { heldOut, tuning } from './controls/index.js'
import { button, click, intent, keyIn, keyOn, link } from './controls/notation.js'

const asked = (intents) => `${intents.filter(riskOf).length} of ${intents.length}`

describe('on the model-labelled controls', () => {
  test.each([
    ['tuning', tuning, '640 of 643', '6 of 646'],
    ['held-out', heldOut, '95 of 100', '2 of 100'],
  ])('the %s set gives the figures in docs/security.md', (_, { risky, ordinary }, caught, needless) => {
    expect([asked(risky), asked(ordinary)]).toEqual([caught, needless])
  })

  test('a button is judged alike whether it is clicked or gets Enter or Space', () => {
    const buttons = [...tuning.risky, ...tuning.ordinary].filter(
      ({ tool, control }) => tool === 'click' && control.role === 'button',
    )
    for (const clicked of buttons) {
      for (const key of ['Enter', 'Space', ' ', 'NumpadEnter']) {
        expect(riskOf({ ...clicked, tool: 'press', args: { key } }), clicked.control.name).toBe(riskOf(clicked))
      }
    }
  })
})

test.each(['删 除', '刪除', '删\u200b除', 'ＤＥＬＥＴＥ', '🗑 Delete (3)', ' delete… ', '\ue900删除'])(
  'reads %j as a deletion',
  (name) => expect(riskOf(button(name))).toBe('delete'),
)

test("a blog's own Delete link is asked about, and a manual's page on deleting is not", () => {
  expect(riskOf(link('Delete', '/articles/7'))).toBe('delete')
  expect(riskOf(link('Delete', '/docs/sql-delete.html'))).toBeUndefined()
})

test('a right click only opens a menu', () => {
  expect(riskOf({ ...button('Delete'), args: { button: 'right' } })).toBeUndefined()
})

test.each([
  ['confirm', true, 'confirm'],
  ['prompt', true, 'confirm'],
  ['confirm', false, undefined],
  ['alert', true, undefined],
  ['beforeunload', true, undefined],
])('a native %s with accept=%s is %s', (type, accept, risk) => {
  expect(riskOf(intent('dialog', { accept }, undefined, { dialog: { type, message: 'Sure?' } }))).toBe(risk)
})

test.each([
  ['document.title', undefined],
  ['[...document.querySelectorAll(".post a")].map((a) => a.href)', undefined],
  ['document.querySelector("button[type=submit]").disabled', undefined],
  ['document.querySelector("#pay").click()', 'script'],
  ['document.forms[0].requestSubmit()', 'script'],
  ['fetch("/orders/7", { method: "DELETE" })', 'script'],
  ['document.body["cli" + "ck"]()', 'script'],
  ['HTMLElement.prototype.click.call(document.body)', 'script'],
])('the script %s is %s', (expression, risk) => expect(riskOf(intent('evaluate', { expression }))).toBe(risk))

test.each([
  ['Input.dispatchMouseEvent', { type: 'mousePressed' }, 'pay'],
  ['Input.dispatchMouseEvent', { type: 'mouseMoved' }, undefined],
  ['Input.dispatchKeyEvent', { type: 'keyDown', key: 'Enter' }, 'pay'],
  ['Input.dispatchKeyEvent', { type: 'char', text: '\r' }, 'pay'],
  ['Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'a', windowsVirtualKeyCode: 32 }, 'pay'],
  ['Input.dispatchKeyEvent', { type: 'keyDown', key: 'Tab' }, undefined],
])('%s %j on a pay button is %s', (method, params, risk) => {
  expect(riskOf(intent('cdp', { method, params }, button('Pay now').control))).toBe(risk)
})

test('no text from a page makes the check throw', async () => {
  const text = fc.string({ unit: 'binary', maxLength: 60 })
  await fc.assert(
    fc.property(text, text, text, (name, dialog, key) => {
      const context = { dialog, section: key, hint: name, submit: dialog, fields: [name] }
      const steps = [click('link', name, context), keyOn(key, 'button', name, context), keyIn('Enter', name, context)]
      for (const step of steps) expect([undefined, 'pay', 'delete', 'send', 'publish']).toContain(riskOf(step))
    }),
    { seed: 5 },
  )
})
