import { build } from 'esbuild'
import { beforeAll, describe, expect, test } from 'vitest'
import { installCorpus } from '../corpus/install.js'
import { refOf, refsOf } from '../support/index.js'
import { repeat, setUpStage } from './stage.js'

const stage = setUpStage()
const { open, call, fail, attempt, hits, read } = stage

const type = (text, more) => call('type', { name: 'Field', text, ...more })
const value = () => read('field.value')
const input = (attributes = '') => `<input id="field" aria-label="Field" ${attributes}>`

describe('a React field', () => {
  beforeAll(async () => {
    const contents = `import React from 'react'; import { createRoot } from 'react-dom/client'
      window.mount = (tag, initial, change, props, ...children) => {
        function Field() {
          const [state, setState] = React.useState(initial)
          window.state = state
          const key = typeof initial === 'boolean' ? 'checked' : 'value'
          const onChange = (event) => change(event.target[key], setState)
          return React.createElement(tag, { 'aria-label': 'Field', [key]: state, onChange, ...props }, ...children)
        }
        createRoot(document.querySelector('main')).render(React.createElement(Field))
      }
      window.option = (label) => React.createElement('option', null, label)`
    const built = await build({
      stdin: { contents, resolveDir: installCorpus() },
      bundle: true,
      minify: true,
      write: false,
    })
    stage.site.routes['/react.js'] = (_req, res) => res.end(built.outputFiles[0].text)
  })
  const mount = (args) => open(`<main></main><script src="/react.js"></script><script>mount(${args})</script>`)
  const accept = '(value, set) => set(value)'
  const options = `{}, option('Tea'), option('Rice')`

  test.each([
    ['an input', `'input', 'old', ${accept}`, 'new', 'new'],
    ['an input that is emptied', `'input', 'old', ${accept}`, '', ''],
    ['a textarea', `'textarea', 'old', ${accept}`, 'one\ntwo', 'one\ntwo'],
    ['a select', `'select', 'Tea', ${accept}, ${options}`, 'Rice', 'Rice'],
    ['a checkbox', `'input', false, ${accept}, { type: 'checkbox' }`, 'true', true],
    ['a date', `'input', '', ${accept}, { type: 'date' }`, '2026-03-09', '2026-03-09'],
    ['a range', `'input', '0', ${accept}, { type: 'range' }`, '70', '70'],
  ])('gets the value into its state: %s', async (_, args, text, state) => {
    await mount(args)
    await type(text)
    expect(await read('state')).toBe(state)
  })

  test.each([
    ['an input that rejects it', `'input', 'kept', () => {}`, 'new', 'kept'],
    [
      'an input that takes it back a moment later',
      `'input', 'kept', (value, set) => { set(value); setTimeout(set, 60, 'kept') }`,
      'new',
      'kept',
    ],
    ['a select that rejects it', `'select', 'Tea', () => {}, ${options}`, 'Rice', 'Tea'],
    ['a checkbox that rejects it', `'input', false, () => {}, { type: 'checkbox' }`, 'true', ''],
  ])('is not reported as set: %s', async (_, args, text, held) => {
    await mount(args)
    const error = await fail('type', { name: 'Field', text })
    expect(error).toMatch(/^value-mismatch:/)
    expect(error).toContain(held)
  })
})

describe('a rich editor', () => {
  const editor = '<div id="field" contenteditable role="textbox" aria-label="Field"><p>Old <b>text</b></p></div>'

  test('has its text replaced, line breaks included', async () => {
    await open(editor)
    await type('第一行\nSecond line')
    expect(await read('field.innerText.trim()')).toMatch(/^第一行\n+Second line$/)
  })

  test('that takes only trusted beforeinput events gets the text into its model', async () => {
    await open(`${editor}<script>var model = 'Old text'
      const draw = () => { if (field.textContent !== model) { field.textContent = model; getSelection().collapse(field, field.childNodes.length) } }
      new MutationObserver(draw).observe(field, { subtree: true, childList: true, characterData: true })
      field.onbeforeinput = (event) => {
        event.preventDefault()
        if (event.isTrusted) model = (getSelection().isCollapsed ? model : '') + (event.data ?? '')
        draw()
      }</script>`)
    await type('New words')
    expect(await read('model')).toBe('New words')
  })

  test('that is the body of a frame is typed into', async () => {
    const text = await open(
      `<iframe title="Field"></iframe><script>frames[0].document.body.contentEditable = true</script>`,
    )
    await call('type', { ref: refOf(text, 'textbox'), text: 'In a frame' })
    expect(await read('frames[0].document.body.innerText')).toBe('In a frame')
  })

  test('that takes nothing is not reported as set', async () => {
    await open(`${editor}<script>field.onbeforeinput = (event) => event.preventDefault()</script>`)
    expect(await fail('type', { name: 'Field', text: 'New words' })).toMatch(/^value-mismatch:/)
  })
})

describe('text', () => {
  test.each([
    ['Chinese with digits', '北京市朝阳区88号'],
    ['emoji and accents', '👩‍👩‍👧 café 𠮷'],
    ['spaces, quotes and markup', '  "a" <b>&amp; \\n  '],
    ['10,000 characters', '长文 text. '.repeat(1200).slice(0, 10_000)],
  ])('arrives whole: %s', async (_, text) => {
    await open('<textarea id="field" aria-label="Field">old</textarea>')
    expect((await type(text)).length).toBeLessThan(1500)
    expect(await value()).toBe(text)
  })

  test.each([
    ['cut by maxlength', input('maxlength="5"'), 'abcdefgh'],
    ['refused by a number field', input('type="number"'), 'twelve'],
    ['stripped of its Chinese', input(`oninput="value = value.replace(/[^ -~]/g, '')"`), '朝阳区88号'],
    ['stripped of its decimal point', input(`oninput="value = value.replace(/\\D/g, '')"`), '12.50'],
  ])('is reported, and not submitted, when %s', async (_, field, text) => {
    await open(`<form onsubmit="hit('submitted'); return false">${field}</form>`)
    expect(await fail('type', { name: 'Field', text, submit: true })).toMatch(/^value-mismatch:/)
    expect(await hits()).toEqual([])
  })

  test('with a line break does not submit a one-line field', async () => {
    await open(`<form onsubmit="hit('submitted'); return false">${input()}</form>`)
    await attempt('type', { name: 'Field', text: 'one\ntwo' })
    expect(await hits()).toEqual([])
  })

  test('does not go into another field that takes the focus', async () => {
    await open(`${input('onfocus="other.focus()"')}<input id="other" aria-label="Other" value="mine">`)
    await fail('type', { name: 'Field', text: 'stray' })
    expect(await read('other.value')).toBe('mine')
  })

  test('is refused by what is no field', async () => {
    const text = await open(`<button onclick="hit('clicked')">Field</button><input aria-label="Locked" disabled>`)
    expect(await fail('type', { ref: refOf(text, 'button'), text: 'a b' })).toMatch(/^target-unsuitable:/)
    expect(await fail('type', { name: 'Locked', text: 'a' })).toMatch(/^target-disabled:/)
    expect(await hits()).toEqual([])
  })

  test('reaches a page that listens only for keyup, or only for change', async () => {
    await open(`${input('onkeyup="window.keyed = value" onchange="window.changed = value"')}<button>Next</button>`)
    await type('tea')
    expect(await read('window.keyed')).toBe('tea')
    await call('click', { name: 'Next' })
    expect(await read('window.changed')).toBe('tea')
  })
})

describe('a masked or split field', () => {
  const format = `const format = (digits) => digits.replace(/^(\\d{3})(\\d{1,4})?(\\d{1,4})?.*/, (_, ...parts) => parts.slice(0, 3).filter(Boolean).join('-'))`

  test.each([
    ['formats on input', `field.oninput = () => { field.value = format(field.value.replace(/\\D/g, '')) }`],
    [
      'is built from key presses alone',
      `let digits = ''
      field.onbeforeinput = (event) => event.preventDefault()
      field.onkeydown = ({ key }) => { if (/^\\d$/.test(key)) field.value = format(digits += key) }`,
    ],
  ])('takes a phone number when it %s', async (_, script) => {
    await open(`${input()}<script>${format}\n${script}</script>`)
    expect(await type('13800138000')).toContain('138-0013-8000')
    expect(await value()).toBe('138-0013-8000')
  })

  test.each([
    ['one character', 6, 1, '493817'],
    ['four characters', 3, 4, 'AB12CD34EF56'],
  ])('is filled across boxes of %s', async (_, boxes, size, text) => {
    const box = (n) =>
      `<input aria-label="Part ${n}" maxlength="${size}" oninput="value.length === ${size} && this.nextElementSibling?.focus()">`
    await open(`<div>${repeat(boxes, box)}</div>`)
    await call('type', { name: 'Part 1', text })
    expect(await read(`[...document.querySelectorAll('input')].map((box) => box.value).join('')`)).toBe(text)
  })
})

describe('a choice', () => {
  const select = `<select id="field" aria-label="Field" onchange="hit(value)"><option value="">None<option value="sz">Shenzhen North
    <option value="s">Shenzhen<optgroup label="East"><option value="hz">杭州</optgroup><option disabled>Lhasa</select>`

  test('in a select goes by the exact label, and lists the labels when there is no such option', async () => {
    await open(select)
    await type('Shenzhen')
    await type('杭州')
    expect(await fail('type', { name: 'Field', text: 'Paris' })).toContain('Shenzhen North')
    await fail('type', { name: 'Field', text: 'Lhasa' })
    expect(await hits()).toEqual(['s', 'hz'])
  })

  test.each([
    ['a checkbox', input('type="checkbox" onchange="hit(checked)"')],
    [
      'an ARIA switch',
      `<div role="switch" aria-checked="false" onclick="hit(ariaChecked === 'false'); ariaChecked = hits.at(-1)">Field</div>`,
    ],
  ])('in %s is set rather than toggled', async (_, html) => {
    await open(html)
    for (const text of ['false', 'true', 'true', 'false']) await type(text)
    expect(await hits()).toEqual([true, false])
  })
})

describe('a date', () => {
  test.each([
    ['date', '2026-03-09'],
    ['time', '14:30'],
    ['datetime-local', '2026-03-09T14:30'],
    ['month', '2026-03'],
  ])('goes into a native %s field in ISO form', async (kind, text) => {
    await open(input(`type="${kind}" onchange="hit(value)"`))
    await type(text)
    expect((await hits()).at(-1)).toBe(text)
  })

  test('in a form that could be read two ways is refused, and the old one kept', async () => {
    await open(input('type="date" value="2025-01-01"'))
    expect(await fail('type', { name: 'Field', text: '03/09/2026' })).toMatch(/YYYY-MM-DD|\d{4}-\d\d-\d\d/i)
    expect(await value()).toBe('2025-01-01')
  })

  test('is not typed into a read-only picker: the model is told, and shown the calendar', async () => {
    await open(`${input('readonly onclick="calendar.hidden = false"')}
      <div id="calendar" hidden>${repeat(28, (n) => `<button onclick="field.value = '2026-02-${n}'">${n}</button>`)}</div>`)
    const { text } = await attempt('type', { name: 'Field', text: '2026-02-14' })
    expect(text).toMatch(/read-?only/)
    expect(await value()).toBe('')
    await call('click', { ref: refOf(text, 'button "14"') })
    expect(await value()).toBe('2026-02-14')
  })
})

describe('suggestions', () => {
  const suggest = (event, lookUp) => `${input()}<script>let timer, list
    const show = () => {
      list = document.body.appendChild(document.createElement('ul'))
      list.innerHTML = ['北京南站', '北京西站'].map((name) => '<li style="cursor:pointer">' + name).join('')
      list.onmousedown = ({ target }) => hit(target.textContent)
    }
    field.addEventListener('${event}', () => { clearTimeout(timer); timer = ${lookUp} })
    field.onblur = () => { clearTimeout(timer); list?.remove() }</script>`

  test.each([
    ['600 ms after the last input', suggest('input', 'setTimeout(show, 600)')],
    ['after a debounce and a request', suggest('input', `setTimeout(() => fetch('/slow?ms=200').then(show), 250)`)],
    ['after a key is released', suggest('keyup', 'setTimeout(show, 100)')],
  ])('that come %s are in the result, and can be picked', async (_, html) => {
    await open(html)
    const [ref] = refsOf(await type('北京'), '北京西站')
    await call('click', { ref })
    expect(await hits()).toEqual(['北京西站'])
  })
})

test('press sends keys and chords to the field that is named, or else to the focus', async () => {
  const ref = refOf(
    await open(
      `<input autofocus>${input(`onkeydown="event.key === 'Shift' || hit((event.shiftKey ? 'Shift+' : '') + event.key)"`)}`,
    ),
    '"Field"',
  )
  await call('press', { key: 'ArrowDown', ref })
  await call('press', { key: 'Shift+Enter' })
  expect(await hits()).toEqual(['ArrowDown', 'Shift+Enter'])
  expect(await fail('press', { key: 'NoSuchKey' })).toMatch(/^bad-arguments:/)
})

test('Control and Command both edit, on any system', async () => {
  await open(input('autofocus value="draft"'))
  const seen = []
  for (const key of ['cmd+a', 'Backspace', 'ctrl+z', 'ctrl+y', 'cmd+z']) {
    await call('press', { key })
    seen.push(await value())
  }
  expect(seen).toEqual(['draft', '', 'draft', '', 'draft'])
})

test('steps stop before submitting when a later choice has reset an earlier field', async () => {
  await open(`<input id="field" aria-label="Field"><select aria-label="Kind" onchange="field.value = ''"><option>A<option>B</select>
    <button onclick="hit(field.value)">Go</button>`)
  const steps = [
    { tool: 'type', name: 'Field', text: 'abc' },
    { tool: 'type', name: 'Kind', text: 'B' },
    { tool: 'click', name: 'Go' },
  ]
  expect(await fail('steps', { steps })).toMatch(/^value-mismatch: step 2: .*reset/)
  expect(await stage.hits()).toEqual([])
})
