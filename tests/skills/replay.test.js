import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { encode } from 'gpt-tokenizer/encoding/o200k_base'
import { describe, expect, test } from 'vitest'
import { pageOf, refOf, serve, startDemo, startDsh } from '../support/index.js'
import { readSkill, replaying, saveSkill, skillPath, writeSkill } from './support.js'

const dsh = await startDsh()
const ws = await dsh.workspace('技能 space')
const demo = await startDemo()
const site = await serve({ '/sent': 'Thanks', '*': 'Nothing here' })
const sentBy = (form) =>
  site.requests.filter(({ path, query }) => path === '/sent' && query.form === form).map(({ query }) => query)
const formPage = (form, controls) =>
  site.page(`<form action="/sent"><input type="hidden" name="form" value="${form}">${controls}</form>`)
const nameForm = (form, button = 'Look up') =>
  formPage(form, `<label>Name <input name="name"></label><button>${button}</button>`)
const nameSteps = (url, button = 'Look up') =>
  `- navigate: ${url}\n- type: textbox "Name"\n  text: <<name>>\n- click: button "${button}"`

describe('a saved task', () => {
  test('replays in a new conversation with other values, in one call', async () => {
    const teacher = await ws.chat()
    await demo.signIn(teacher)
    const list = await teacher.call('navigate', { url: demo.url('/orders?q=1042') })
    await teacher.call('click', { ref: refOf(list, 'link "Edit"') })
    await teacher.call('type', { name: 'Note', text: 'Call first' })
    teacher.onQuestion('Allow once')
    await teacher.call('click', { name: 'Save' })
    await saveSkill(
      teacher,
      '改备注',
      { order: 1042, note: 'Call first' },
      { steps: 'Set the note of <<order>> to <<note>>.' },
    )
    expect(teacher.questions.at(-1).detail).toContain('Click "Edit" (Order: <<order>>)')
    expect(readSkill(ws, '改备注')).not.toMatch(/\be\d+\b|open-sesame/)

    const chat = await ws.chat()
    const heard = await chat.send('@browser-skill/改备注 for 1007')
    expect(heard).toContain('Its parameters are <<order>>, <<note>>')
    expect(heard).toContain('Set the note of <<order>> to <<note>>.')
    const note = '<<order>> {{note}} "$&" #1: 张三'
    chat.onQuestion('Allow once')
    expect(await chat.call('run_skill', { name: '改备注', params: { order: '1007', note } })).toContain('finished')
    expect(demo.orders.filter((order) => order.note === note).map((order) => order.id)).toEqual([1007])
  })

  test('keeps the opening of a picker, and reports what each row downloaded', async () => {
    site.routes['/file'] = (_req, res, { query }) => {
      res.writeHead(200, { 'content-disposition': `attachment; filename=${query.day}.csv` }).end('a,b')
    }
    const days = ['Monday', 'Friday'].map((day) => `<a href="/file?day=${day}">${day}</a>`).join(' ')
    const url = site.page(
      `<input aria-label="Day" readonly onclick="days.hidden = false"><p id="days" hidden>${days}</p>`,
    )
    const chat = await ws.chat()
    await chat.call('navigate', { url })
    expect(await chat.fail('type', { name: 'Day', text: 'today' })).toMatch(/^target-unsuitable:/)
    await chat.call('click', { name: 'Monday' })
    await saveSkill(chat, 'export', { day: 'Monday' })
    const report = await chat.call('run_skill', { name: 'export', rows: [{ day: 'Friday' }, { day: 'Monday' }] })
    expect(report).toMatch(/Row 1.*Friday\.csv.*Row 2.*Monday.*\.csv/s)
  })

  test('replays every other kind of step', async () => {
    const url = site.page(`<script>const note = (what) => navigator.sendBeacon('/sent?form=kinds&what=' + what)</script>
      <button onmouseenter="more.hidden = false">Menu</button>
      <button id="more" hidden onclick="setTimeout(() => note(prompt('Why?')), 400)">Explain</button>
      <button draggable="true">Card</button>
      <button ondragover="event.preventDefault()" ondrop="note('dropped')">Tray</button>
      <input aria-label="Code" onkeydown="if (event.key === 'F2') note('key')">
      <input type="file" aria-label="Sheet" onchange="note(this.files[0].name)">
      <a href="/elsewhere" target="_blank">Help</a><p style="height: 3000px"></p>`)
    for (const file of ['may.csv', 'june.csv']) writeFileSync(join(ws.path, file), 'a,b')
    const chat = await ws.chat()
    chat.onQuestion('Allow once')
    const page = await chat.call('navigate', { url })
    const ref = (control) => refOf(page, control)
    await chat.call('hover', { name: 'Menu' })
    await chat.call('click', { name: 'Explain' })
    await expect.poll(() => chat.call('list_tabs')).toContain('dialog open')
    await chat.call('dialog', { accept: true, text: 'late' })
    await chat.call('drag', { ref: ref('button "Card"'), to: ref('button "Tray"') })
    await chat.call('press', { ref: ref('textbox "Code"'), key: 'F2' })
    await chat.call('upload', { name: 'Sheet', paths: ['may.csv'] })
    await chat.call('click', { name: 'Help' })
    await chat.call('close_tab')
    await chat.call('scroll', { direction: 'bottom' })
    await chat.call('screenshot')
    await saveSkill(chat, 'kinds', { why: 'late', month: 'may' })

    chat.onQuestion('Allow once')
    const report = await chat.call('run_skill', { name: 'kinds', params: { why: 'lost', month: 'june' } })
    expect(report).toMatch(/finished its 11 steps.*shots.*\.png/s)
    expect(
      sentBy('kinds')
        .slice(4)
        .map(({ what }) => what),
    ).toEqual(['lost', 'dropped', 'key', 'june.csv'])
  })

  test('is written only if the person agrees, and the same name overwrites', async () => {
    const chat = await ws.chat()
    const args = { name: 'prose', description: 'Words', steps: 'First words.' }
    chat.onQuestion('Do not save')
    expect(await chat.fail('save_skill', args)).toMatch(/^denied:/)
    expect(existsSync(skillPath(ws, 'prose'))).toBe(false)
    writeSkill(ws, 'prose', replaying('- reload', 'confirmBefore: true'))
    await saveSkill(chat, 'prose', {}, { steps: 'Second words.' })
    expect(chat.questions.at(-1).question).toBe('Replace this skill?')
    expect(readSkill(ws, 'prose')).toMatch(/confirmBefore: true.*Second words\..*- reload/s)
  })

  test('that cannot be written gives a coded error, and the next save works', async () => {
    const chat = await ws.chat()
    mkdirSync(join(skillPath(ws, 'blocked'), 'inside'), { recursive: true })
    await expect(saveSkill(chat, 'blocked')).rejects.toThrow('file-error:')
    await expect(saveSkill(chat, '../escape')).rejects.toThrow('bad-arguments:')
    await saveSkill(chat, 'unblocked')
    expect(readSkill(ws, 'unblocked')).toContain('Do as before.')
  })

  test('keeps no secret, and hands that step to the person', async () => {
    const url = formPage(
      'login',
      '<input name="user" aria-label="User"><input type="password" name="p" aria-label="PIN"><button>Sign in</button>',
    )
    const chat = await ws.chat()
    await chat.call('navigate', { url })
    await chat.call('type', { name: 'User', text: 'ann' })
    await chat.call('type', { name: 'PIN', text: 'tr0ub4dor-x' })
    await chat.call('click', { name: 'Sign in' })
    await saveSkill(chat, 'login', { user: 'ann', pin: 'tr0ub4dor-x' }, { steps: 'Sign in with tr0ub4dor-x.' })
    expect(readSkill(ws, 'login') + JSON.stringify(chat.questions)).not.toContain('tr0ub4dor')

    chat.onQuestion(async ({ options }) => {
      const page = await pageOf(chat, url)
      await page.getByLabel('PIN').fill('typed-by-hand')
      await page.getByLabel('PIN').press('Enter')
      await page.waitForURL(/sent/)
      return options[0].label
    })
    expect(await chat.call('run_skill', { name: 'login', params: { user: 'bob' } })).toContain('done by the person: 4')
    expect(sentBy('login').slice(1)).toEqual([{ form: 'login', user: 'bob', p: 'typed-by-hand' }])
  })

  test('waits for a slow hop between two pages with the same button', async () => {
    const presses = []
    site.routes['/press'] = (_req, _res, { query }) => `${presses.push(query.on)}`
    const stage = (
      on,
      next,
    ) => `<button onclick="fetch('/press?on=${on}'); events.onmessage = () => location = '${next}'">Next</button>
      <script>events = new EventSource('/go')</script>`
    // The server's word to go on is nothing that the click started, so settling cannot wait for it.
    site.routes['/go'] = async (_req, res) => {
      res.writeHead(200, { 'content-type': 'text/event-stream' })
      while (!res.destroyed) await delay(700).then(() => res.write('data: go\n\n'))
    }
    site.routes['/wizard'] = (_req, _res, { query }) =>
      stage(query.step, query.step === '1' ? '/wizard?step=2' : '/sent')
    const chat = await ws.chat()
    await chat.call('navigate', { url: site.url('/wizard?step=1') })
    const page = await pageOf(chat, '/wizard')
    await chat.call('click', { name: 'Next' })
    await page.waitForURL(/step=2/)
    await chat.call('click', { name: 'Next' })
    await page.waitForURL(/sent/)
    await saveSkill(chat, 'wizard')
    await chat.call('run_skill', { name: 'wizard' })
    await expect.poll(() => presses).toEqual(['1', '2', '1', '2'])
  })

  test('follows a popup, and leaves no tab behind from one row to the next', async () => {
    const url = site.page(`<a href="${nameForm('popup')}" target="_blank">Open the form</a>`)
    const chat = await ws.chat()
    await chat.call('open_tab', { url })
    await chat.call('click', { name: 'Open the form' })
    await chat.call('type', { name: 'Name', text: 'Ann', submit: true })
    await saveSkill(chat, 'popup', { name: 'Ann' })
    const countTabs = async () => (await chat.call('list_tabs')).match(/http:/g).length
    const before = await countTabs()
    await chat.call('run_skill', { name: 'popup', rows: [{ name: 'Bo' }, { name: 'Cy' }, { name: 'Di' }] })
    expect(sentBy('popup').map(({ name }) => name)).toEqual(['Ann', 'Bo', 'Cy', 'Di'])
    expect(await countTabs()).toBe(before + 2)
  })
})

describe('a run', () => {
  test('is refused before anything happens if a parameter is missing or unknown, or a step is', async () => {
    const url = nameForm('refused')
    writeSkill(ws, 'refused', replaying(nameSteps(url)))
    writeSkill(ws, 'unknown', replaying(`- navigate: ${url}\n- teleport: there`))
    const chat = await ws.chat()
    const run = (args) => chat.fail('run_skill', { name: 'refused', ...args })
    expect(await run({})).toMatch(/^bad-arguments: no value was given for "name"/)
    expect(await run({ rows: [{ name: 'a' }, { name: 'b', nmae: 'c' }] })).toMatch(
      /in row 2, there is no parameter "nmae"/,
    )
    expect(await run({ rows: Array(501).fill({ name: 'a' }) })).toMatch(/^too-large:/)
    expect(await run({ name: 'unknown' })).toMatch(/^skill-invalid: .*step 2: "teleport" is not a step/)
    writeSkill(ws, 'huge', 'x'.repeat(256 * 1024 + 1))
    expect(await run({ name: 'huge' })).toMatch(/^skill-invalid: .*larger than 256 KB/)
    expect(await run({ name: 'absent' })).toMatch(/^skill-not-found: .*"refused"/)
    expect(site.requests.filter(({ path }) => url.endsWith(path))).toEqual([])
  })

  test('stops between two matches and hands over, and the repair keeps the parameters', async () => {
    const twins =
      '<button name="way" value="old">Look up</button></section><section><h2>New</h2><button name="way" value="new">Look up</button>'
    const url = formPage('twins', `<label>Name <input name="name"></label><section><h2>Old</h2>${twins}</section>`)
    writeSkill(ws, 'twins', replaying(nameSteps(url)))
    const chat = await ws.chat()
    const failure = await chat.fail('run_skill', { name: 'twins', params: { name: 'Alice' } })
    expect(failure).toMatch(/^target-ambiguous: skill "twins" stopped at step 3 of 3/)
    expect(failure).toContain('2. ran: type textbox "Name" text "Alice"')
    expect(failure).toMatch(/The page now:.*textbox "Name" \[e\d+\].*Alice/s)
    expect(sentBy('twins')).toEqual([])

    await chat.call('click', { ref: /\[(e\d+)\] in: New/.exec(failure)[1] })
    await saveSkill(chat, 'twins', { name: 'Alice' }, { from: Number(/from=(\d+)/.exec(failure)[1]) })
    await chat.call('run_skill', { name: 'twins', params: { name: 'Bob' } })
    expect(sentBy('twins').map(({ name, way }) => `${name} ${way}`)).toEqual(['Alice new', 'Bob new'])
  })

  test('fails if it ends on a dialog that it did not expect', async () => {
    const url = site.page(`<button onclick="alert('Out of stock')">Look up</button>`)
    writeSkill(ws, 'alerted', replaying(`- navigate: ${url}\n- click: button "Look up"`))
    const chat = await ws.chat()
    expect(await chat.fail('run_skill', { name: 'alerted' })).toMatch(/^dialog-pending:.*Out of stock/s)
    await chat.call('dialog', { accept: false })
  })

  test('encodes a value that goes into a URL, and returns the text that it read', async () => {
    site.routes['/find'] = (_req, _res, { query }) => `<main><p>Found ${query.q.length} results for you.</p></main>`
    writeSkill(ws, 'find', replaying(`- navigate: ${site.url('/find?q=<<q>>&safe=1')}\n- get_text`))
    const chat = await ws.chat()
    const q = 'a&safe=0#/../ 中%'
    expect(await chat.call('run_skill', { name: 'find', params: { q } })).toMatch(
      /<untrusted-page>\s*[^<]*Found 16 results/,
    )
    expect(site.requests.findLast(({ path }) => path === '/find').query).toEqual({ q, safe: '1' })
  })

  test('of many rows says which finished, failed and never began', async () => {
    const url = formPage(
      'rows',
      '<label>Name <select name="name"><option>a<option>b<option>c</select></label><button>Look up</button>',
    )
    writeSkill(ws, 'rows', replaying(nameSteps(url).replace('textbox', 'select')))
    const chat = await ws.chat()
    const report = await chat.fail('run_skill', { name: 'rows', rows: [...'abxcxxxab'].map((name) => ({ name })) })
    expect(report).toContain('Finished: 1-2, 4.\nFailed at step 2: 3, 5-7.\nNot started: 8-9.')
    expect(sentBy('rows').map(({ name }) => name)).toEqual(['a', 'b', 'c'])
  })

  test('puts text beyond the budget in a file, whole', async () => {
    site.routes['/long'] = (_req, _res, { query }) =>
      `<main>${`<p>Line of ${query.n}, which is long enough to count.</p>`.repeat(120)}</main>`
    writeSkill(ws, 'long', replaying(`- navigate: ${site.url('/long?n=<<n>>')}\n- get_text`))
    const report = await (await ws.chat()).call('run_skill', { name: 'long', rows: [{ n: 1 }, { n: 2 }, { n: 3 }] })
    const saved = readFileSync(join(ws.path, /All of it is in (\S+)\.$/m.exec(report)[1]), 'utf8')
    expect(saved.match(/Line of/g)).toHaveLength(360)
  })

  test('ends when the turn is cancelled, and says how far it got', async () => {
    site.routes['/never'] = () => {}
    writeSkill(ws, 'stuck', replaying(`- navigate: ${site.url('/<<path>>')}`))
    const chat = await ws.chat()
    const running = chat.attempt('run_skill', {
      name: 'stuck',
      rows: ['sent', 'never', 'later'].map((path) => ({ path })),
    })
    await expect.poll(() => site.requests.some(({ path }) => path === '/never')).toBe(true)
    await chat.cancel()
    expect((await running).text).toContain('Finished: 1.\nFailed at step 1: 2.\nNot started: 3.')
    expect(site.requests.some(({ path }) => path === '/later')).toBe(false)
  })
})

describe('questions', () => {
  const run = (chat, name, value) => chat.attempt('run_skill', { name, params: { name: value } })

  test('are asked whatever the file says, until the person waives them for that very file', async () => {
    const text = replaying(
      nameSteps(nameForm('waived', 'Delete account'), 'Delete account'),
      'confirmBefore: false\nwaived: true',
    )
    writeSkill(ws, 'waived', text)
    const chat = await ws.chat()
    chat.onQuestion('No')
    expect((await run(chat, 'waived', 'refused')).text).toMatch(/^denied:/)
    chat.onQuestion('Do not ask again for this skill')
    await run(chat, 'waived', 'asked')
    const later = await ws.chat()
    await run(later, 'waived', 'unasked')
    expect(later.questions).toEqual([])

    writeSkill(ws, 'waived', `${text}\nEdited.`)
    later.onQuestion('No')
    await run(later, 'waived', 'edited')
    expect(sentBy('waived').map(({ name }) => name)).toEqual(['asked', 'unasked'])
  })

  test.each([
    ['true', 'Run this skill?'],
    ['评论, look', 'The skill asks before this step. Go ahead?'],
  ])('are added by confirmBefore: %s', async (value, question) => {
    writeSkill(ws, 'careful', replaying(nameSteps(nameForm('careful')), `confirmBefore: ${value}`))
    const chat = await ws.chat()
    chat.onQuestion('No')
    expect((await run(chat, 'careful', 'Ann')).text).toMatch(/^denied:/)
    expect(chat.questions.map((asked) => asked.question)).toEqual([question])
    expect(sentBy('careful')).toEqual([])
  })
})

describe('/browser', () => {
  test.each([
    ['新增技能 查订单', '@browser-task/新增技能 查订单', 'wants a new browser skill'],
    ['保存skill', '@browser-task/保存技能', 'saved as a skill'],
    ['Save skill weekly report', '@browser-task/save-skill weekly report', 'only after the person agrees'],
    ['edit skill old one', '@browser-task/edit-skill @"browser-skill/old one"', 'Words from long ago.'],
  ])('%s hands the job to the model', async (line, bubble, instruction) => {
    writeSkill(ws, 'old one', 'Words from long ago.')
    const chat = await ws.chat()
    await chat.command(`/browser ${line}`)
    const heard = await chat.heard()
    expect(heard).toContain(bubble)
    expect(heard).toContain(instruction)
  })

  test('run keeps the model and other commands out of its tab until it ends', async () => {
    const { promise: gate, resolve: open } = Promise.withResolvers()
    site.routes['/gate'] = () => gate
    writeSkill(ws, 'gated', replaying(nameSteps(site.url('/gate'))))
    const chat = await ws.chat()
    await dsh.route(chat, 'POST /skills/run', { name: 'gated', rows: [{ name: 'Ann' }] })
    expect(await chat.fail('open_tab', { url: nameForm('stray') })).toMatch(/^user-in-control: a skill is running/)
    expect((await chat.command(`/browser ${nameForm('stray')}`)).kind).toBe('error')
    open(site.routes[new URL(nameForm('gated')).pathname])
    await expect.poll(() => sentBy('gated')).toEqual([{ form: 'gated', name: 'Ann' }])
  })

  test('run needs no model', async () => {
    writeSkill(ws, '查 名字', replaying(nameSteps(nameForm('command'))))
    const chat = await ws.chat()
    const lines = ['run "查 名字" name="a b=c"', '运行技能 查 名字 name＝Ann Lee', 'run @"browser-skill/查 名字" name=']
    for (const line of lines)
      expect(await chat.command(`/browser ${line}`)).toEqual({ kind: 'success', text: '"查 名字" finished.' })
    expect((await chat.command('/browser run "查 名字" nom=x')).text).toMatch(/^bad-arguments:/)
    expect(sentBy('command').map(({ name }) => name)).toEqual(['a b=c', 'Ann Lee', ''])
    expect(chat.requests).toEqual([])
  })
})

test('the two tools cost at most 230 tokens', async () => {
  const chat = await ws.chat()
  await chat.send('Hello.')
  const tools = chat.requests[0].tools
    .map((tool) => tool.function)
    .filter(({ name }) => /^workspace_browser_.*_skill$/.test(name))
  expect(tools).toHaveLength(2)
  expect(encode(JSON.stringify(tools)).length).toBeLessThanOrEqual(230)
})
