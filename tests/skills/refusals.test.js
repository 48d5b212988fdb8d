// A skill on a site that stays on one address: only what the page says tells a refusal from a success.
import { describe, expect, test } from 'vitest'
import { startCorpus } from '../corpus/index.js'
import { onCleanUp, serve, sessionOn, startDsh } from '../support/index.js'
import { sendHtml } from '../support/site.js'
import { replaying, saveSkill, writeSkill } from './support.js'

const corpus = await startCorpus()
onCleanUp(corpus.close)
const saved = []
const site = await serve({
  '/save'(_req, res, { body }) {
    if (body !== 'bad') saved.push(body)
    res.writeHead(body === 'bad' ? 422 : 200).end()
  },
  '/login': '<h1>Sign in</h1>',
})
const ws = await (await startDsh({ settings: { confirm: 'never' } })).workspace()
const chat = await ws.chat()

const FORM = '<label>Name <input id="field" name="name" value="x"></label><button>Save</button>'
const SAVE = '- type: textbox "Name"\n  text: <<name>>\n- click: button "Save"'
const TOAST = `const toast = (text, kind = '') => document.body.insertAdjacentHTML('beforeend',
  '<div class="msg ' + kind + '" style="position: fixed; top: 90px">' + text + '</div>')`
const onSave = (script, more = '') =>
  `<form onsubmit="event.preventDefault(); const bad = field.value === 'bad'; ${script}">${FORM}</form>${more}<script>${TOAST}</script>`

function run(url, names, steps = SAVE) {
  writeSkill(ws, 'save', replaying(`- navigate: ${url}\n${steps}`))
  return chat.attempt('run_skill', { name: 'save', rows: names.map((name) => ({ name })) }).then(({ text }) => text)
}

describe('the row that a site refuses fails, and only that one', () => {
  const MIDDLE_ROW_FAILED = /^site-refused: .*Finished: 1, 3\.\nFailed at step 3: 2\./s

  test.each([
    ['antd-form', 'textbox "名称"', 'button "保 存"', '请输入供应商名称'],
    ['element-plus', 'textbox "事由"', 'button "保存"', '请填写事由'],
    ['layui', 'textbox "设备名"', 'button "保存"', '必填项不能为空'],
    ['vant', 'textbox "联系人"', 'button "保存"', '请填写联系人'],
  ])('%s', async (app, field, button, said) => {
    const before = corpus.received.length
    const steps = `- type: ${field}\n  text: <<name>>\n- click: ${button}`
    const report = await run(`${corpus.url(app)}#/new`, ['甲', '', '乙'], steps)
    expect(report).toMatch(MIDDLE_ROW_FAILED)
    expect(report).toContain(`site-refused: ${said}`)
    expect(corpus.received).toHaveLength(before + 2)
  })

  const rendered = (_req, _res, { form }) =>
    `<p class="alert alert-danger">Your trial has failed to renew</p><form method="post">${FORM}
    ${form.name === 'bad' ? '<ul class="errorlist"><li>Taken</li></ul>' : ''}</form>`
  test.each([
    ['a toast', onSave("toast(bad ? '该名称已存在' : '好了')"), '该名称已存在'],
    ['a toast of any wording that is marked', onSave("bad && toast('Nein', 'is-error')"), 'Nein'],
    [
      'a notification',
      onSave("bad && toast('<div role=alert><i class=icon-error></i><b class=msg>Hm</b> No</div>')"),
      'Hm No',
    ],
    ['the browser', onSave('').replace('value="x"', 'pattern="[A-Z].*"'), 'Name: '],
    ['a failed request', onSave("fetch('/save', { method: 'POST', body: field.value })"), '/save 422'],
    [
      'a failed request that follows a good one to the same address',
      onSave(
        "const post = (body) => fetch('/save', { method: 'POST', body }); post('look-up').then(() => post(field.value))",
      ),
      '/save 422',
    ],
    ['a page that comes back', rendered, 'Taken'],
    [
      'a field, before the press',
      onSave('').replace('</label>', '</label><p class="field-error" id="why" hidden>Too plain</p>') +
        `<script>field.oninput = () => why.hidden = field.value !== 'bad'</script>`,
      'Too plain',
    ],
    ['a frame', `<iframe src="${site.page(onSave("bad && toast('Saving failed')"))}"></iframe>`, 'Saving failed'],
  ])('by %s', async (_way, page, said) => {
    const report = await run(site.page(page), ['Ann', 'bad', 'Cy'])
    expect(report).toMatch(MIDDLE_ROW_FAILED)
    expect(report).toMatch(new RegExp(`row 2, .*${said}`))
  })
})

test.each([
  ['repeats the value', "toast('Noted: ' + field.value)"],
  ['counts no failure', "toast('导入完成，失败 0 条')"],
  ['empties its form', "toast('保存成功'); this.insertAdjacentHTML('beforeend', '<p class=error>请输入名称</p>')"],
  ['lists failed records', "list.innerHTML = '<table><tr><td class=error>Build failed</table>'"],
  ['asks a question', "toast('<p class=tip>This cannot be undone</p><button>Yes</button><button>No</button>')"],
  ['opens a prompt', "toast('<p class=tip>请输入原因</p><input>')"],
  [
    'is refused once and tries again',
    "const post = (body) => fetch('/save', { method: 'POST', body }); post('bad').then(() => post('fresh'))",
  ],
  ['loses its statistics', `fetch('${site.crossUrl('/save')}', { method: 'POST', body: 'bad', mode: 'no-cors' })`],
])('a page that %s has not refused', async (_what, script) => {
  expect(await run(site.page(onSave(script, '<div id="list"></div>')), ['invalid login'])).toContain('finished its 3')
})

test('a wait for the answer overrules a message that only looks like an error', async () => {
  const url = site.page(onSave("toast('Preview failed'); bad || toast('Filed')"))
  const report = await run(url, ['Ann', 'bad'], `${SAVE}\n- wait: Filed`)
  expect(report).toMatch(/^site-refused: .*Finished: 1\.\nFailed at step 3: 2\./s)
})

test('a short value does not hide the words that it is a part of', async () => {
  const report = await run(site.page(onSave("toast('Something went wrong')")), ['en'])
  expect(report).toMatch(/^site-refused: .*Something went wrong/s)
})

test('a row is not left until a slow server has answered, also where the person has saved by hand', async () => {
  site.routes['/slow'] = ''
  const url = site.page(onSave("fetch('/slow', { method: 'POST' })"))
  await chat.call('navigate', { url })
  const byHand = { expression: 'document.forms[0].requestSubmit()', userGesture: true }
  await (await sessionOn(chat, url)).send('Runtime.evaluate', byHand)
  await expect.poll(() => site.requests.at(-1).path).toBe('/slow')

  site.routes['/slow'] = (_req, res) => void setTimeout(() => res.writeHead(500).end(), 5500)
  expect(await run(url, ['Ann'])).toMatch(/^site-refused: .*\/slow 500/s)
})

test('the request by which a page listens for news is not awaited', async () => {
  let listener
  site.routes['/news'] = (_req, res) => {
    listener = res
  }
  site.routes['/note'] = (_req, res) => void listener.end(() => setTimeout(() => res.end(), 200))
  const listen = "<script>(async () => { for (;;) await fetch('/news', { method: 'POST' }) })()</script>"
  const url = site.page(onSave("fetch('/note', { method: 'POST' })", listen))
  expect(await run(url, ['Ann'])).toContain('finished its 3')
})

describe('a press that opens a dialog is judged together with the answer', () => {
  const POST = "fetch('/save', { method: 'POST', body: field.value })"
  const steps = `${SAVE}\n- dialog: true`

  test('so a banner that was there before is no refusal', async () => {
    const banner =
      '<main><section><div><p class="alert alert-danger">Your trial has failed to renew</p></div></section></main>'
    const report = await run(site.page(onSave(`confirm('Sure?') && ${POST}`, banner)), ['Ann', 'bad'], steps)
    expect(report).toMatch(/^site-refused: .*Finished: 1\.\nFailed at step 4: 2\..*\/save 422/s)
  })

  test('so a request that failed before the dialog is one', async () => {
    const report = await run(site.page(onSave(`${POST}.then(() => alert('Done'))`)), ['Ann', 'bad'], steps)
    expect(report).toMatch(/^site-refused: .*Finished: 1\.\nFailed at step 4: 2\..*\/save 422/s)
  })
})

test('an alert is accepted as in the recording, unless it tells of a failure', async () => {
  const url = site.page(onSave("alert(bad ? '保存失败' : '保存成功')"))
  const report = await run(url, ['Ann', 'bad'], `${SAVE}\n- dialog: true`)
  expect(report).toMatch(/^dialog-pending: .*Finished: 1\.\nFailed at step 4: 2\./s)
  await chat.call('dialog', { accept: true })
})

test('a slip in the recording is replayed, and a sign-in that has run out is noticed', async () => {
  const form = `<form method="post">${FORM}<input name="city" aria-label="City" required></form>`
  const url = site.page((_req, res, request) => {
    if (request.form.name === 'late') return void res.writeHead(303, { location: '/login' }).end()
    if (request.form.name) saved.push(request.form.name)
    sendHtml(res, form)
  })
  await chat.call('navigate', { url })
  await chat.call('type', { name: 'Name', text: 'Dee' })
  await chat.call('click', { name: 'Save' })
  await chat.call('type', { name: 'City', text: 'Oslo' })
  await chat.call('click', { name: 'Save' })
  await saveSkill(chat, 'slip', { name: 'Dee' })
  await chat.call('run_skill', { name: 'slip', params: { name: 'Eve' } })
  expect(saved.slice(-2)).toEqual(['Dee', 'Eve'])
  expect(await chat.fail('run_skill', { name: 'slip', params: { name: 'late' } })).toMatch(/^page-changed:/)
})
