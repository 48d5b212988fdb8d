import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { pageOf, refOf } from '../support/index.js'
import { setUpTraveller } from './traveller.js'

const you = setUpTraveller()

describe('Ant Design', () => {
  test('a form with every kind of field is refused empty, then filled and saved', async () => {
    await you.open('antd-form')
    expect(await you.call('click', { name: '保存' })).toContain('请输入供应商名称')

    await you.click('"地区"')
    for (const place of ['"浙江"', '"杭州"']) await you.click(place)
    expect(await you.click('"滨江"')).toContain('= "浙江 / 杭州 / 滨江"')
    you.writeFile('合同.txt', 'signed')
    expect(await you.call('upload', { ref: you.ref('"选择文件"'), paths: ['合同.txt'] })).toContain('合同.txt')
    const fields = {
      '"名称"': '西湖茶厂',
      '"密码"': 'correct-horse',
      '"类别"': '物流',
      '"负责人"': '员工 150',
      '"签约日期"': '2030-03-15',
      '"账期"': '45',
      'radio "乙"': 'true',
      '"启用"': 'true',
      '"资料已核对"': 'true',
    }
    const result = await you.fill(fields, '"保 存"')

    expect(result).toContain('供应商已保存')
    expect(result).toContain('= "员工 150"')
    expect(result).not.toContain('correct-horse')
    expect(you.corpus.last('upload')).toContain('signed')
    expect(you.corpus.last('supplier')).toEqual({
      name: '西湖茶厂',
      password: 'correct-horse',
      category: '物流',
      owner: '员工 150',
      region: ['浙江', '杭州', '滨江'],
      date: '2030-03-15',
      days: 45,
      grade: '乙',
      active: true,
      agreed: true,
      files: ['合同.txt'],
    })
  })

  test('text that a field will not keep is reported', async () => {
    await you.open('antd-form')
    expect(await you.type('"负责人"', '员工 15x')).toContain('may not stay')
    expect(await you.fail('type', { ref: you.ref('"签约日期"'), text: '2030-13-45' })).toMatch(/^value-mismatch:/)
  })

  test('a row on a later page is edited in a modal, and another is deleted through a pop-over', async () => {
    await you.open('antd-table')
    await you.click('"Page 3"')
    expect(await you.click('"Edit"', 'SO-1027')).toContain('dialog "Edit SO-1027"')
    expect(await you.fill({ 'spinbutton "Quantity"': '12' }, '"OK"')).toContain('| SO-1027 | Stark | 12 |')
    expect(you.corpus.last('order')).toEqual({ id: 'SO-1027', customer: 'Stark', quantity: 12 })

    expect(await you.click('"delete"', 'SO-1022')).toContain('Delete SO-1022?')
    await you.click('"OK"')
    expect(you.corpus.last('order-deleted')).toEqual({ id: 'SO-1022' })
    expect(JSON.stringify(you.chat.questions)).toContain('SO-1022')
  })

  test('a table is filtered and sorted from its header', async () => {
    await you.open('antd-table')
    await you.click('"filter"')
    await you.call('click', { name: 'Stark' })
    await you.click('"OK"')
    expect(await you.click('"Quantity"')).toContain('ascending')
    const rows = await (await pageOf(you.chat)).getByRole('row').allInnerTexts()
    const quantities = rows.slice(1).map((row) => Number(/Stark\s+(\d+)/.exec(row)[1]))
    expect(quantities).toEqual([6, 19, 30, 41, 52, 63, 74, 85])
  })
})

describe('AdminLTE', () => {
  test('a DataTable is reached through the sidebar, filtered and exported', async () => {
    expect(await you.open('dashboard')).not.toContain('Count Dracula')
    await you.click('link "Tables"')
    const page = await you.click('link "DataTables"')
    expect(await you.click('link "Next"')).toContain('Showing 11 to 20 of 57')
    const filter = refOf(page.slice(page.indexOf('default features')), 'searchbox')
    expect(await you.call('type', { ref: filter, text: 'Konqureror' })).toContain('filtered from 57')

    const [file] = /\.workspace-browser.downloads.*?\.csv/.exec(await you.click('"CSV"'))
    const lines = readFileSync(you.workspacePath(file), 'utf8').trim().split('\n')
    expect(lines.filter((line) => line.includes('Konqureror'))).toHaveLength(3)
    expect(lines.join()).not.toContain('Firefox')
  })

  test('Select2 fields are known by their labels, and a masked field is filled', async () => {
    await you.open('/admin-lte/pages/forms/advanced.html')
    await you.type('combobox "Minimal"', 'Texas')
    for (const state of ['Delaware', 'Alaska']) await you.type('combobox "Multiple"', state)
    expect(await you.type('"US phone mask"', '2025550143')).toContain('(202) 555-0143')
    const chosen = await (await pageOf(you.chat)).evaluate(() => [0, 2].map((index) => $('select').eq(index).val()))
    expect(chosen).toEqual(['Texas', ['Alaska', 'Delaware']])
  })

  test('an editor that takes keys through a hidden textarea is read and rewritten', async () => {
    const markup = '<ul>\n  <li>12</li>\n</ul>'
    expect(await you.open('/admin-lte/pages/forms/editors.html')).toContain('>\\n  <span class=')
    expect(await you.type('textbox "CodeMirror"', markup)).not.toContain('its own way')
    const page = await pageOf(you.chat)
    expect(await page.evaluate(() => document.querySelector('.CodeMirror').CodeMirror.getValue())).toBe(markup)
  })
})

test('Swagger UI: an operation out of view is found, opened and sent', async () => {
  await you.open('swagger')
  await you.call('snapshot', { find: 'Get category|Get changelogs' })
  expect(you.seen[0]).toContain('GET /changelogs')
  await you.click('button "GET /categories/{slug} Get category"')
  await you.click('"Try it out"')
  const result = await you.fill({ 'textbox "slug"': 'getting-started' }, '"Execute"')
  expect(result).toContain('"ok": true')
  expect(you.corpus.received.at(-1)).toMatchObject({ method: 'GET', name: 'categories/getting-started' })
})

test('TodoMVC: todos are added, completed, edited and removed', async () => {
  await you.open('todo')
  for (const title of ['Buy milk', '写报告 🎉', 'Call the bank']) await you.type('textbox', title, true)
  expect(await you.click('checkbox "Buy milk"')).toContain('2 items left')
  await you.call('click', { name: '写报告 🎉', count: 2 })
  await you.type('textbox', '写周报', true)
  await you.call('hover', { name: 'Call the bank' })
  await you.click('button')

  const stored = await (await pageOf(you.chat)).evaluate(() => JSON.parse(localStorage['react-todos']))
  expect(stored).toMatchObject([
    { title: 'Buy milk', completed: true },
    { title: '写周报', completed: false },
  ])
})

test('Quill: the text is replaced, made a heading from the toolbar and saved', async () => {
  expect(await you.open('quill')).toContain('= "Old draft"')
  await you.type('textbox', 'Version 2\n修复登录')
  await you.click('"Normal"')
  await you.click('"Heading 2"')
  await you.click('"Save"')
  expect(you.corpus.last('note')).toEqual([
    { insert: 'Version 2\n修复登录' },
    { insert: '\n', attributes: { header: 2 } },
  ])
})

test('CodeMirror: code arrives as written, with no brackets or indentation added', async () => {
  const code = 'function handle(event) {\n  if (event.ok) {\n    return [1, "a"]\n  }\n}'
  expect(await you.open('codemirror')).toContain('{\\n  return null\\n}')
  await you.fill({ textbox: code }, '"Save"')
  expect(you.corpus.last('script')).toEqual({ code })

  const long = Array.from({ length: 200 }, (_, line) => `const line${line} = ${line}`).join('\n')
  expect(await you.fill({ textbox: long }, '"Save"')).toContain('only its end was read back')
  expect(you.corpus.last('script')).toEqual({ code: long })
})

test('flatpickr: a day is picked in another month, and a second date is typed under the open calendar', async () => {
  await you.open('flatpickr')
  expect(await you.type('"Arrival"', '2030-03-15')).toContain('= "2030-03-15"')
  await you.click('"Arrival"')
  await you.click(/^clickable $/, 'next month')
  await you.click('"April 2, 2030"')
  await you.click('"Arrival"')
  await you.fill({ '"Invoice date"': '2030-04-09' }, '"Save"')
  expect(you.corpus.last('booking')).toEqual({ arrival: '2030-04-02', invoice: '2030-04-09' })
})

test('SortableJS: cards are dragged to another list and within one', async () => {
  await you.open('sortable')
  await you.call('drag', { ref: you.ref('"Fix login"'), to: you.ref('"Plan sprint"') })
  await you.call('drag', { ref: you.ref('"Update logo"'), to: you.ref('"Write spec"') })
  expect(you.corpus.last('board')).toEqual({
    Backlog: ['Update logo', 'Write spec'],
    Done: ['Fix login', 'Plan sprint'],
  })
})

test('AG Grid: rows come with scrolling, a row that has gone is refused, and a filtered one is edited', async () => {
  await you.open('grid')
  const gone = you.ref('"53"', 'SKU-10001')
  expect(await you.call('scroll', { direction: 'down', amount: 42_000 })).toContain('SKU-11000')
  expect(await you.fail('click', { ref: gone, count: 2 })).toMatch(/^ref-stale:/)

  await you.type('"Sku Filter Input"', 'SKU-13000')
  await you.call('click', { ref: you.ref('"200"', 'SKU-13000'), count: 2 })
  await you.type('spinbutton', '7', true)
  expect(you.corpus.last('stock')).toEqual({ sku: 'SKU-13000', warehouse: 'Berlin', stock: 7 })
})

test('Element Plus: a form is saved, and a row on another tab is withdrawn through a message box', async () => {
  await you.open('element-plus')
  const fields = { '"事由"': '探亲', '"类型"': '调休', '"开始日期"': '2030-03-15', '"天数"': '3' }
  const toggles = { '"上午"': 'true', '"人事"': 'true', '"加急"': 'true' }
  expect(await you.fill({ ...fields, ...toggles }, '"保存"')).toContain('申请已保存')
  expect(you.corpus.last('leave')).toEqual({
    reason: '探亲',
    kind: '调休',
    start: '2030-03-15',
    days: 3,
    part: '上午',
    notify: ['人事'],
    urgent: true,
  })

  await you.click('tab "历史记录"')
  expect(await you.click('"撤回"', 'QJ-2')).toContain('撤回 QJ-2 吗')
  await you.click('"确定"')
  expect(you.corpus.last('withdrawn')).toEqual({ id: 'QJ-2' })
})

test('Layui: fields drawn over hidden inputs are set, and a row on page 2 is reported through a prompt', async () => {
  expect(await you.open('layui')).toMatch(/radio "自有" \[e\d+\] checked/)
  const fields = { '"设备名"': '交换机', 'textbox "机房"': '上海', '"购入日期"': '2030-03-15' }
  const toggles = { '"生产"': 'true', '"租赁"': 'true', '"联网"': 'true' }
  expect(await you.fill({ ...fields, ...toggles }, '"保存"')).toContain('登记成功')
  expect(you.corpus.last('device')).toEqual({
    name: '交换机',
    room: '上海',
    bought: '2030-03-15',
    live: 'on',
    owner: '租赁',
    online: 'on',
  })

  await you.click('clickable "2"')
  await you.click('"报修"', 'SB-7')
  await you.fill({ 'textbox "SB-7': '风扇异响' }, '"确定"')
  expect(you.corpus.last('repair')).toEqual({ id: 'SB-7', fault: '风扇异响' })
})

test('Vant: a wheel picker, a stepper and a rating are set', async () => {
  await you.open('vant')
  await you.click('textbox "城市"')
  expect(await you.click('"温州"')).toMatch(/"温州" \[e\d+\] selected/)
  await you.click('"确认"')
  await you.click('button', 'plus')
  await you.click('radio', '4 of 5')
  expect(await you.fill({ '"联系人"': '小王', switch: 'true', '"下午"': 'true' }, '"保存"')).toContain('预约成功')
  expect(you.corpus.last('pickup')).toEqual({
    name: '小王',
    city: '温州',
    count: 2,
    insured: true,
    time: '下午',
    stars: 4,
  })
})
