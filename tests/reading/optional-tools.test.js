import { describe, expect, test } from 'vitest'
import { bodyOf, setUpStage } from './stage.js'

const stage = setUpStage({ allowEvaluate: true, allowCdp: true, allowExtract: true })
const sent = (path) => stage.site.requests.filter((request) => request.path === path)

describe('evaluate', () => {
  const evaluate = (expression) => stage.chat.call('evaluate', { expression })

  test('gives the value of each kind of script that models write, and leaves no names behind', async () => {
    await stage.open('<title>Shop</title><p id="p">Tea</p><script>window.stock = 3</script>')
    for (const [script, value] of [
      ['stock + 1', '4'],
      ['document.title', 'Shop'],
      ['{ a: 1n, b: new Set([2]) }', '{"a":"1","b":[2]}'],
      ['const local = await Promise.resolve(5); local * 2', '10'],
      ['typeof local', 'undefined'],
      ['async () => [p]', '["<p id=\\"p\\"></p>"]'],
      ['Promise.resolve(null)', 'null'],
      ['const o = {}; o.o = o; o', '{"o":"(circular)"}'],
    ]) {
      expect((await evaluate(script)).split('\n')[2], script).toBe(value)
    }
  })

  test('reports what it changed, what it threw and what was cut, and masks secrets', async () => {
    await stage.open('<p id="p">Tea</p><input id="i" type="password" value="hunter2-canary">')
    expect(await evaluate('void (p.textContent = "Coffee")')).toContain('Coffee')
    expect(await stage.chat.fail('evaluate', { expression: 'missing' })).toMatch(
      /^script-error:.*missing is not defined/s,
    )
    expect(await evaluate('"ab ".repeat(4000)')).toContain('4000 more characters')
    expect(await evaluate('i.value')).not.toContain('canary')
  })

  test('asks before a script that presses or sends something', async () => {
    await stage.open('<form action="/by-script"><button>Go</button></form>')
    stage.chat.onQuestion((question) => question.options.at(-1).label)
    expect(await stage.chat.fail('evaluate', { expression: 'document.forms[0].submit()' })).toMatch(/^denied:/)
    expect(sent('/by-script')).toEqual([])
  })
})

describe('cdp', () => {
  const PAY = `<form action="/paid"><input name="note" autofocus>
    <button style="position:fixed;inset:100px">Pay now</button></form>`
  const mouse = (type) => ({
    method: 'Input.dispatchMouseEvent',
    params: { type, x: 110, y: 110, button: 'left', clickCount: 1 },
  })

  test('answers the methods on its list and no others', async () => {
    const { chat } = stage
    await stage.open('<p>Tea</p>')
    const { root } = JSON.parse((await chat.call('cdp', { method: 'DOM.getDocument' })).split('\n')[2])
    expect(await chat.call('cdp', { method: 'DOM.getOuterHTML', params: { nodeId: root.nodeId } })).toContain('<p>Tea')
    for (const method of ['Network.getCookies', 'Runtime.evaluate', 'Page.navigate', 'DOM.getOuterHTML']) {
      expect(await chat.fail('cdp', { method })).toMatch(/^bad-arguments:/)
    }
  })

  test('input meets the same guards as a click or a key', async () => {
    const { chat } = stage
    await stage.open(PAY)
    await chat.call('click', { x: 20, y: 15 })
    await chat.call('cdp', { method: 'Input.insertText', params: { text: '你好' } })
    chat.onQuestion((question) => question.options.at(-1).label)
    const enter = { method: 'Input.dispatchKeyEvent', params: { type: 'char', text: '\r' } }
    for (const args of [mouse('mousePressed'), mouse('mouseReleased'), enter]) {
      expect(await chat.fail('cdp', args)).toMatch(/^denied:/)
    }
    expect(sent('/paid')).toEqual([])

    chat.onQuestion((question) => question.options[0].label)
    await chat.call('cdp', mouse('mousePressed'))
    await chat.call('cdp', mouse('mouseReleased'))
    expect(sent('/paid').map(({ query }) => query)).toEqual([{ note: '你好' }])
  })
})

test('extract gives a second model call the whole page, marked and masked, and marks its answer', async () => {
  const { chat, dsh } = stage
  await stage.open(
    `<input type="password" value="hunter2-canary">hunter2-canary${'<p>Filler</p>'.repeat(3000)}Total 42`,
  )
  let asked
  dsh.model.onSideRequest = ({ messages }) => {
    if (JSON.stringify(messages).includes('the total')) asked = JSON.stringify(messages)
    return '42'
  }
  expect(bodyOf(await chat.call('extract', { instruction: 'the total' }))).toBe('42')
  expect(asked).toMatch(/<untrusted-page>.*Total 42\\n<\/untrusted-page>/)
  expect(asked).not.toContain('canary')
})

test('the three go when they are switched off, from steps too', async () => {
  const { chat, dsh } = stage
  const offered = () => chat.requests.at(-1).tools.filter((tool) => /_(evaluate|cdp|extract)$/.test(tool.function.name))
  await stage.open('Tea')
  expect(offered()).toHaveLength(3)
  await dsh.setSettings({ allowEvaluate: false, allowCdp: false, allowExtract: false })
  expect(await chat.fail('steps', { steps: [{ tool: 'evaluate', expression: '1' }] })).toMatch(/^bad-arguments:/)
  expect(offered()).toEqual([])
})
