// Markup from older or unusual sites, which must be read and worked like any other.
import { describe, expect, test } from 'vitest'
import { refOf, refsOf } from '../support/index.js'
import { repeat, setUpStage } from './stage.js'

const stage = setUpStage()
const { open, call, fail, hits, read, page } = stage

const go = `<button type="button" onclick="hit('Go')">Go</button>`
const PIXEL = `data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>`

test.each([
  ['an object', () => `<object data="${page(go)}"></object>`],
  ['an embed', () => `<embed type="text/html" src="${page(go)}">`],
  ["an object's fallback", () => `<object>${go}</object>`],
  ['hundreds of unclosed tags', () => repeat(600, () => '<div>') + go],
  [
    'an image map',
    () => `<img usemap="#map" width="300" height="100" src="${PIXEL}" style="margin-top:2000px"><map name="map">
    <area shape="circle" coords="260,30,20" href="#" alt="Go" onclick="hit('Go')"><area shape="default" href="#" alt="Home" onclick="hit('Home')"></map>`,
  ],
])('a control in %s is listed once and clicked', async (_, html) => {
  await open(html())
  await call('click', { ref: refOf(await call('snapshot'), '"Go"') })
  await expect.poll(hits).toEqual(['Go'])
})

test('a form is read and filled though its fields are named like properties of the DOM', async () => {
  const names = ['parentNode', 'nodeType', 'localName', 'firstChild', 'children', 'id', 'action', 'elements']
  await open(
    `<form><p>Tree node</p>${names.map((name) => `<label>${name} <input name="${name}"></label>`).join('')}${go}</form>`,
  )
  expect(await call('snapshot')).toContain('Tree node')
  expect(await call('get_text')).toContain('Tree node')
  await call('type', { name: 'parentNode', text: 'root' })
  await call('click', { name: 'Go' })
  expect([await read(`$('input').value`), await hits()]).toEqual(['root', ['Go']])
})

test.each(['opacity: 0', 'visibility: hidden'])(
  "a row's buttons behind %s are hinted at, and reached by hovering",
  async (hiding) => {
    const row = (who) => `<li>${who} <button onclick="hit('${who}')">Edit</button> <button>Copy</button>`
    const text = await open(
      `<style>li:not(:hover) button { ${hiding} }</style><ul style="margin-top:500px">${row('Tea')}${row('Rice')}</ul>`,
    )
    expect(text.match(/hover/g)).toHaveLength(2)
    expect(refsOf(text, '')).toEqual([])
    await call('click', { ref: refOf(await call('hover', { name: 'Rice' }), '"Edit"') })
    expect(await hits()).toEqual(['Rice'])
  },
)

test.each([
  ['is read-only until it is entered', `<input aria-label="Field" readonly onfocus="readOnly = false">`],
  [
    'is rendered anew when it is entered',
    `<p><input aria-label="Field" onfocus="onfocus = null; parentNode.innerHTML = '<input aria-label=Field>'; $('input').focus()"></p>`,
  ],
])('a field that %s is typed into', async (_, html) => {
  await open(html)
  await call('type', { name: 'Field', text: 'clerk' })
  expect(await read(`$('input').value`)).toBe('clerk')
})

describe('a slider that the page draws itself', () => {
  const slider = `<div id="field" role="slider" tabindex="0" aria-label="Volume" aria-valuenow="20" style="height:20px"></div><script>
    field.onkeydown = ({ key }) => requestAnimationFrame(() => {
      field.ariaValueNow = Math.min(50, Number(field.ariaValueNow) + (key === 'ArrowRight' ? 5 : -5))
    })</script>`

  test('is moved either way', async () => {
    await open(slider)
    for (const text of ['45', '10']) {
      await call('type', { name: 'Volume', text })
      expect(await read('field.ariaValueNow')).toBe(text)
    }
  })

  test.each(['32', '80'])('is not reported as set to %s, which it cannot hold', async (text) => {
    await open(slider)
    expect(await fail('type', { name: 'Volume', text })).toMatch(/^value-mismatch:/)
  })
})

test('frames nested past the limit are named and left alone, so their failures cannot end the host', async () => {
  const stuck = stage.crossPage('<script>onmessage = () => { for (;;); }</script>')
  let html = `<iframe src="${stuck}" onload="contentWindow.postMessage(0, '*'); hit('loaded')"></iframe>`
  for (let depth = 0; depth < 8; depth++) html = `<iframe src="${page(html)}"></iframe>`
  await open(html)
  await expect.poll(hits).toEqual(['loaded'])
  expect(await call('snapshot')).toContain('nested too deep')
  await call('close_tab')
  expect(await open(go)).toContain('"Go"')
})

test('half of a surrogate pair in a failure does not reach the model', async () => {
  await open(`<select id="list" aria-label="Size"></select><script>list.add(new Option('Large \\ud83d'))</script>`)
  const failure = await fail('type', { name: 'Size', text: 'Small' })
  expect(failure).toContain('Large')
  expect(failure.isWellFormed()).toBe(true)
})
